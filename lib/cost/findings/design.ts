import { asObject, asString, isJsonObject, type JsonObject, valueAt } from '../../json/value';
import type { PricedTool } from '../price';
import { pathOf, type SchemaNode, UNION_KEYWORDS } from '../schema-nodes';
import { eachTool, listSome, wordsOf } from './check';

function descriptionOf({ tool }: PricedTool): string {
  return asString(tool.description)?.trim() ?? '';
}

function parametersOf({ nodes }: PricedTool): SchemaNode[] {
  return nodes.filter(({ parent, keyword }) => parent === nodes[0] && keyword === 'properties');
}

export const missingDescription = eachTool((tool) => {
  const description = descriptionOf(tool);
  const { name } = tool.cost;
  if (name === '' || (description !== '' && description !== name)) return undefined;
  return {
    path: ['description'],
    message: description ? 'Its description is only its name.' : 'It has no description.',
  };
});

/** A schema that shows its own meaning, by its values, its form or its parts. */
function explainsItself(schema: JsonObject): boolean {
  const keywords = ['description', 'enum', 'const', 'format', 'pattern', 'examples', 'properties', '$ref'];
  if (schema.type === 'boolean' || keywords.some((keyword) => schema[keyword])) return true;
  const inner = ['items', ...UNION_KEYWORDS].flatMap((keyword) => schema[keyword] ?? []);
  return inner.filter(isJsonObject).some(explainsItself);
}

/** Names that mean the same on every server. */
const PLAIN_NAME =
  /^(page|per_?page|page_?size|limit|offset|\w*cursor|database|namespace|path|url|title|name|body|content|query|owner|repo)$/i;

export const undescribedParameters = eachTool((tool) => {
  const bare = parametersOf(tool).filter(
    ({ schema, key = '' }) => !explainsItself(schema) && !PLAIN_NAME.test(key),
  );
  if (bare.length === 0) return undefined;
  const mentioned = new Set(wordsOf(descriptionOf(tool)));
  const unexplained = bare.filter(({ key = '' }) => !wordsOf(key).every((word) => mentioned.has(word)));
  if (!unexplained[0]) return undefined;
  const names = listSome(
    unexplained.map(({ key = '' }) => key),
    5,
  );
  return { path: pathOf(unexplained[0]), message: `Nothing describes ${names}.` };
});

/** A filter or a document is open by nature. Under one of these names, it takes a long description to say what goes in. */
const VAGUE_NAME = /^(options|opts|params|parameters|args|arguments|data|payload|config|settings|extra)$/i;
const EXPLAINED_CHARS = 80;

function isExplained({ schema, key = '' }: SchemaNode): boolean {
  return (asString(schema.description)?.length ?? 0) >= (VAGUE_NAME.test(key) ? EXPLAINED_CHARS : 1);
}

function isWideOpen({ schema, parent }: SchemaNode): boolean {
  if (schema.type !== 'object' || Object.keys(asObject(schema.properties) ?? {}).length > 0) return false;
  const rest = schema.additionalProperties;
  if (rest === false || Object.keys(asObject(rest) ?? {}).length > 0) return false;
  if (['patternProperties', '$ref', ...UNION_KEYWORDS].some((keyword) => schema[keyword])) return false;
  // At the root, a bare object is how many servers say "no arguments".
  return parent !== undefined || rest === true;
}

/** The parameter that a schema is, or is the items or a branch of. */
function parameterOf(node: SchemaNode): SchemaNode {
  const isPart = node.keyword === 'items' || UNION_KEYWORDS.includes(node.keyword ?? '');
  return isPart && node.parent ? parameterOf(node.parent) : node;
}

export const openObject = eachTool(({ nodes }) => {
  const open = nodes.filter((node) => {
    if (!isWideOpen(node) || isExplained(node)) return false;
    const parameter = parameterOf(node);
    return (
      parameter.parent === undefined ||
      (parameter.parent === nodes[0] && parameter.keyword === 'properties' && !isExplained(parameter))
    );
  });
  if (!open[0]) return undefined;
  const names = [...new Set(open.map((node) => parameterOf(node).key ?? 'its arguments'))];
  return {
    path: pathOf(open[0]),
    message: `Any object is accepted for ${listSome(names)}, with no word on its keys.`,
  };
});

/** Lists of these are short by nature. */
const SHORT_LIST =
  /\b(allowed|available|supported|active|current|open|configured|running|connected|types)\b/i;
const PRESENTATION = /format|verbose|sort|order|pretty|detail/i;

export const unboundedList = eachTool((tool) => {
  if (!/list|all/i.test(tool.cost.name)) return undefined;
  const name = wordsOf(tool.cost.name).join(' ');
  if (!/^(\w+ )?(list |(get|fetch|read) all\b)|s list$/.test(name)) return undefined;
  const narrows = ({ schema, key = '' }: SchemaNode): boolean =>
    schema.type !== 'boolean' && !PRESENTATION.test(key);
  const hasUnion = UNION_KEYWORDS.some((keyword) => valueAt(tool.tool, 'inputSchema', keyword));
  if (hasUnion || parametersOf(tool).some(narrows)) return undefined;
  if (SHORT_LIST.test(`${name} ${descriptionOf(tool).slice(0, 120)}`)) return undefined;
  return { path: ['inputSchema'], message: 'It returns the whole list: no parameter pages or narrows it.' };
});
