import { formatCount, plural } from '../../format';
import { asArray } from '../../json/value';
import { LONG_DESCRIPTION_CHARS } from '../hosts/profiles';
import { DEFINITION_KEYWORDS, pathOf, type SchemaNode, unusedDefinitions } from '../schema-nodes';
import { descriptionPath, descriptionsOf, eachTool, listSome } from './check';
import type { Edit } from './edits';

const HUGE_ENUM_VALUES = 50;
/** Less padding than this is not worth a finding. */
const PADDING_CHARS = 100;

export const unusedDefs = eachTool(({ nodes }) => {
  const unused = unusedDefinitions(nodes);
  if (!unused[0]) return undefined;
  const edits: Edit[] = unused.map((node) => ({ path: pathOf(node) }));
  for (const keyword of DEFINITION_KEYWORDS) {
    const removed = unused.filter((node) => node.keyword === keyword).length;
    if (removed === Object.keys(nodes[0]?.schema[keyword] ?? {}).length)
      edits.push({ path: ['inputSchema', keyword] });
  }
  const names = listSome(unused.map(({ key = '' }) => key));
  return {
    path: pathOf(unused[0]).slice(0, -1),
    message: `Nothing refers to ${formatCount(unused.length)} of its ${unused[0].keyword}: ${names}.`,
    edits,
  };
});

function squeeze(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, '');
}

function hasGeneratedTitle(
  { schema: { title }, parent, keyword = '', key = '' }: SchemaNode,
  tool: string,
): boolean {
  if (typeof title !== 'string') return false;
  if (!parent) return /^\w+Arguments$/.test(title) || squeeze(title) === squeeze(tool);
  return ['properties', ...DEFINITION_KEYWORDS].includes(keyword) && squeeze(title) === squeeze(key);
}

export const generatedTitles = eachTool(({ nodes, cost }) => {
  const titled = nodes.filter((node) => hasGeneratedTitle(node, cost.name));
  if (titled.length === 0) return undefined;
  return {
    path: ['inputSchema'],
    message: `${plural(titled.length, 'title only repeats', 'titles only repeat')} a name.`,
    edits: titled.map((node) => ({ path: pathOf(node, 'title') })),
  };
});

/**
 * Removes the margin of a docstring or template literal. Its sign is a text that opens or closes with
 * a line break, or has a blank line; otherwise the indented lines may be a list under the first.
 */
function dedent(text: string): string {
  if (!text.includes('\n  ') || !/^\r?\n|\n[ \t]*(\r?\n|$)/.test(text)) return text;
  const [first = '', ...rest] = text.split('\n').map((line) => line.trimEnd());
  const indents = rest.filter(Boolean).map((line) => line.length - line.trimStart().length);
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  if (margin < 4 || first.endsWith(':')) return text;
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

export const paddedDescription = eachTool((tool) => {
  const edits: Edit[] = [];
  let padding = 0;
  for (const description of descriptionsOf(tool)) {
    const value = dedent(description.text);
    if (value === description.text) continue;
    edits.push({ path: descriptionPath(description), value });
    padding += description.text.length - value.length;
  }
  if (padding < PADDING_CHARS) return undefined;
  return { path: edits[0]?.path, message: `${formatCount(padding)} characters are indentation.`, edits };
});

export const longDescription = eachTool((tool) =>
  descriptionsOf(tool)
    .filter(({ text }) => text.length > LONG_DESCRIPTION_CHARS)
    .map((description) => {
      const { text, node } = description;
      const path = descriptionPath(description);
      const subject = node ? `The description of ${node.key ?? 'its schema'}` : 'Its description';
      return {
        path,
        message: `${subject} is ${formatCount(text.length)} characters long, over ${formatCount(LONG_DESCRIPTION_CHARS)}.`,
        edits: [{ path, value: text.slice(0, LONG_DESCRIPTION_CHARS) }],
      };
    }),
);

export const hugeEnum = eachTool(({ nodes }) => {
  const sizeOf = ({ schema }: SchemaNode): number => asArray(schema.enum)?.length ?? 0;
  const huge = nodes.filter((node) => sizeOf(node) > HUGE_ENUM_VALUES);
  if (!huge[0]) return undefined;
  const enums = huge.map(
    (node) => `${node.key ?? node.parent?.key ?? 'an enum'} (${formatCount(sizeOf(node))})`,
  );
  return {
    path: pathOf(huge[0], 'enum'),
    message: `Over ${HUGE_ENUM_VALUES} values are listed for ${listSome(enums)}.`,
    edits: huge.map((node) => ({ path: pathOf(node, 'enum') })),
  };
});
