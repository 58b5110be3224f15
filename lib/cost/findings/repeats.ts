import { plural } from '../../format';
import { asObject, type JsonObject } from '../../json/value';
import type { PricedTool } from '../price';
import { pathOf, type SchemaNode, schemaNodes } from '../schema-nodes';
import {
  type Check,
  type Description,
  type Draft,
  descriptionPath,
  descriptionsOf,
  listSome,
  quote,
} from './check';
import type { Edit } from './edits';
import { groupBy } from './finding';

const SENTENCE_CHARS = 50;
/** A line break alone may only wrap a sentence, unless a list item follows. */
const SENTENCE_END = /(?<=[.!?]\s|。)|(?<=\n)(?= {0,40}[-*•\d\n])/;
const SCHEMA_CHARS = 300;
/** A repeat counts from this many tools, and this many repeated characters. */
const REPEATED_IN_TOOLS = 3;
const REPEATED_CHARS = 400;
const REPORTED_PER_SERVER = 8;

/** Each long sentence, with the descriptions that hold it. */
function sentenceHolders(tools: PricedTool[]): Map<string, Description[][]> {
  const long = tools.flatMap(descriptionsOf).filter(({ text }) => text.length >= SENTENCE_CHARS);
  const holders = new Map<string, Description[][]>();
  for (const [text, copies] of groupBy(long, (description) => description.text))
    for (const sentence of new Set(text.split(SENTENCE_END).map((part) => part.trim()))) {
      if (sentence.length < SENTENCE_CHARS) continue;
      if (!holders.has(sentence)) holders.set(sentence, []);
      holders.get(sentence)?.push(copies);
    }
  return holders;
}

interface Passage {
  sentences: string[];
  holders: Description[];
}

function repeatedChars({ sentences, holders }: Passage): number {
  return sentences.join('').length * (holders.length - 1);
}

/** Sentences that always stand in the same descriptions make one passage. */
function repeatedPassages(tools: PricedTool[]): Passage[] {
  const ids = new Map<Description[], number>();
  const idOf = (copies: Description[]): number => ids.get(copies) ?? ids.set(copies, ids.size).size - 1;
  const repeated = [...sentenceHolders(tools)].filter(([, holders]) => holders.length > 1 || holders[0]?.[1]);
  return [...groupBy(repeated, ([, holders]) => holders.map(idOf).join()).values()]
    .map((entries) => ({
      sentences: entries.map(([sentence]) => sentence),
      holders: entries[0]?.[1].flat() ?? [],
    }))
    .filter((passage) => repeatedChars(passage) >= REPEATED_CHARS)
    .filter(({ holders }) => new Set(holders.map(({ owner }) => owner)).size >= REPEATED_IN_TOOLS)
    .sort((a, b) => repeatedChars(b) - repeatedChars(a));
}

function withoutSentences(text: string, sentences: Set<string>): string | undefined {
  const kept = text.split(SENTENCE_END).filter((part) => !sentences.has(part.trim()));
  return kept.join('').trim() || undefined;
}

export const repeatedText: Check = ({ tools }) =>
  repeatedPassages(tools)
    .slice(0, REPORTED_PER_SERVER)
    .map(({ sentences, holders }) => {
      const removed = new Set(sentences);
      const texts = new Set(holders.map(({ text }) => text));
      const shortened = new Map([...texts].map((text) => [text, withoutSentences(text, removed)]));
      const editsByTool = new Map<PricedTool, Edit[]>();
      for (const [owner, descriptions] of groupBy(holders, (holder) => holder.owner))
        editsByTool.set(
          owner,
          descriptions.map((each) => ({
            path: descriptionPath(each),
            value: shortened.get(each.text),
          })),
        );
      const movedText = sentences.join(' ');
      const names = [...editsByTool.keys()].map(({ cost }) => cost.name);
      return {
        at: holders[0]?.owner,
        path: holders[0] && descriptionPath(holders[0]),
        message: `${quote(movedText)} stands in ${plural(names.length, 'tool')}: ${listSome(names)}.`,
        editsByTool,
        movedText,
      };
    });

interface Copy {
  owner: PricedTool;
  node: SchemaNode;
  json: string;
}

/** A nullable string with a long description is repeated text, not a repeated schema. */
function isMostlyStructure(schema: JsonObject): boolean {
  return schemaNodes(schema).some((node) => node.schema.properties || node.schema.enum);
}

/** The structured parameters that are large enough to matter. Definitions have a rule of their own. */
function largeSchemas(owner: PricedTool): Copy[] {
  const copies: Copy[] = [];
  const skipped = new Set<SchemaNode | undefined>();
  for (const node of owner.nodes) {
    const { schema, parent, keyword } = node;
    if (skipped.has(parent) || keyword === '$defs' || keyword === 'definitions') skipped.add(node);
    else if (parent && (schema.properties || schema.anyOf || schema.oneOf || schema.enum)) {
      // The same shape is often described differently at each place.
      const json = JSON.stringify({ ...schema, description: undefined });
      if (json.length >= SCHEMA_CHARS && isMostlyStructure(schema)) copies.push({ owner, node, json });
      else skipped.add(node);
    }
  }
  return copies;
}

/** The sets of equal schemas that pass the test, leaving out those inside a larger repeated one. */
function outermostRepeats(copies: Copy[], isRepeat: (equal: Copy[]) => boolean): Copy[][] {
  const repeats = [...groupBy(copies, ({ json }) => json).values()].filter(isRepeat);
  const repeated = new Set(repeats.flat().map(({ node }) => node));
  const isInside = ({ parent }: SchemaNode): boolean =>
    parent !== undefined && (repeated.has(parent) || isInside(parent));
  return repeats.map((equal) => equal.filter(({ node }) => !isInside(node))).filter(isRepeat);
}

function nameOf({ keyword, key, parent }: SchemaNode): string {
  return keyword === 'properties' || !parent ? (key ?? 'a parameter') : nameOf(parent);
}

function withinTool(at: PricedTool, copies: Copy[]): Draft[] {
  const repeats = outermostRepeats(copies, (equal) => equal.length > 1);
  const first = repeats[0]?.[0];
  if (!first) return [];
  const $defs = { ...asObject(at.nodes[0]?.schema.$defs) };
  const edits = repeats.flatMap((equal, index) => {
    const name = `Shared${index + 1}`;
    $defs[name] = JSON.parse(equal[0]?.json ?? '{}');
    return equal.map(({ node }) => ({
      path: pathOf(node),
      value: { $ref: `#/$defs/${name}`, description: node.schema.description },
    }));
  });
  const places = listSome([...new Set(repeats.flat().map(({ node }) => nameOf(node)))]);
  const message = `The same schema is written out more than once, under ${places}.`;
  return [
    {
      at,
      path: pathOf(first.node),
      message,
      edits: [...edits, { path: ['inputSchema', '$defs'], value: $defs }],
    },
  ];
}

function acrossTools([first, ...others]: Copy[]): Draft[] {
  if (!first) return [];
  const editsByTool = new Map<PricedTool, Edit[]>();
  const value = { type: first.node.schema.type, description: `As in ${first.owner.cost.name}.` };
  for (const [owner, copies] of groupBy(others, (copy) => copy.owner))
    if (owner !== first.owner)
      editsByTool.set(
        owner,
        copies.map(({ node }) => ({ path: pathOf(node), value })),
      );
  const names = listSome([...editsByTool.keys()].map(({ cost }) => cost.name));
  const message = `The schema of ${nameOf(first.node)} is repeated in ${names}.`;
  return [{ at: first.owner, path: pathOf(first.node), message, editsByTool }];
}

export const repeatedSchema: Check = ({ tools }) => {
  const copies = tools.flatMap(largeSchemas);
  const isWidespread = (equal: Copy[]): boolean =>
    new Set(equal.map(({ owner }) => owner)).size >= REPEATED_IN_TOOLS;
  const size = (equal: Copy[]): number => equal.length * (equal[0]?.json.length ?? 0);
  const widespread = outermostRepeats(copies, isWidespread).sort((a, b) => size(b) - size(a));
  return [
    ...[...groupBy(copies, ({ owner }) => owner)].flatMap(([tool, own]) => withinTool(tool, own)),
    ...widespread.slice(0, REPORTED_PER_SERVER).flatMap(acrossTools),
  ];
};
