import { asString } from '../../json/value';
import type { PricedTool } from '../price';
import { type Check, type Draft, quote, type Subject, wordsOf } from './check';
import { groupBy } from './finding';

/** Pairs each of a server's tools with the first earlier tool, of any server, that has the same key. */
function* twins(
  { server, allTools }: Subject,
  keyOf: (tool: PricedTool) => string,
): Generator<[later: PricedTool, first: PricedTool]> {
  const firsts = new Map<string, PricedTool>();
  for (const tool of allTools) {
    const key = keyOf(tool);
    const first = firsts.get(key);
    if (key !== '' && !first) firsts.set(key, tool);
    if (first && tool.cost.server === server.name) yield [tool, first];
  }
}

function nameOf({ cost }: PricedTool, from: PricedTool): string {
  return cost.server === from.cost.server ? cost.name : `${cost.name} of ${cost.server}`;
}

export const nameCollision: Check = (subject) => {
  const drafts = new Map<PricedTool, Draft>();
  for (const [at, first] of twins(subject, ({ cost }) => cost.name)) {
    const isOwn = first.cost.server === at.cost.server;
    const message = isOwn
      ? 'The server lists this name more than once.'
      : `${first.cost.server} has a tool of the same name.`;
    drafts.set(at, { at, path: ['name'], message });
  }
  for (const [at, first] of twins(subject, ({ cost }) => cost.name && cost.modelName)) {
    const message =
      drafts.get(at)?.message ?? `It and ${nameOf(first, at)} both become ${quote(at.cost.modelName)}.`;
    drafts.set(at, {
      at,
      path: ['name'],
      severity: 'error',
      message: `${message} A model API needs unique names.`,
    });
  }
  return drafts.values();
};

const SYNONYMS = new Map(
  [
    'get read fetch retrieve',
    'search find query lookup',
    'create add new make',
    'update edit modify patch',
    'delete remove',
    'run execute exec',
    'directory dir folder',
  ].flatMap((line) => line.split(' ').map((word, _, [first = word]) => [word, first] as const)),
);

function stems(text: string): string[] {
  return wordsOf(text).map((word) => SYNONYMS.get(word) ?? word.replace(/(?<=...)s$/, ''));
}

const FILLER = new Set('the and for from with that this into its are use you your all can tool'.split(' '));
/** A word that more tools than this share says nothing about any two of them. */
const TELLING_TOOLS = 30;

function descriptionOf({ tool }: PricedTool): string {
  return asString(tool.description)?.trim() ?? '';
}

interface Gist {
  tool: PricedTool;
  /** The same for `fetch_orders`, and for `shop_order_get` on the server `shop`. */
  name: string;
  words: Set<string>;
}

function gistOf(tool: PricedTool): Gist {
  const own = new Set(stems(tool.cost.server));
  const name = stems(tool.cost.name).filter((word) => !own.has(word));
  const opening = descriptionOf(tool).slice(0, 200).split(/\.\s/)[0] ?? '';
  const words = new Set(stems(opening).filter((word) => word.length > 2 && !FILLER.has(word)));
  return { tool, name: name.sort().join(' '), words };
}

function doSameJob(a: Gist, b: Gist): boolean {
  if (a.tool.cost.name === b.tool.cost.name) return false;
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  if (a.name === b.name) return shared >= 2 && shared / Math.min(a.words.size, b.words.size) >= 0.6;
  const [[verb], [otherVerb]] = [a.words, b.words];
  return verb === otherVerb && shared >= 4 && shared / (a.words.size + b.words.size - shared) >= 0.85;
}

/** Pairs a server's tools with those of earlier servers whose names or opening sentences say the same. */
function* lookalikes({ tools, allTools }: Subject): Generator<[later: PricedTool, first: PricedTool]> {
  const earlier = allTools.slice(0, Math.max(0, allTools.indexOf(tools[0] as PricedTool)));
  if (earlier.length === 0) return;
  const entries = earlier
    .map(gistOf)
    .flatMap((gist) => [gist.name, ...gist.words].map((key) => ({ key, gist })));
  const index = groupBy(entries, ({ key }) => key);
  for (const gist of tools.map(gistOf)) {
    const lists = [gist.name, ...gist.words].map((key) => index.get(key) ?? []);
    const candidates = lists.filter((list) => list.length <= TELLING_TOOLS).flat();
    const match = candidates.find((candidate) => doSameJob(gist, candidate.gist));
    if (match) yield [gist.tool, match.gist.tool];
  }
}

export const overlappingTools: Check = (subject) => {
  const drafts = new Map<PricedTool, Draft>();
  for (const [at, first] of lookalikes(subject))
    drafts.set(at, { at, message: `It seems to do what ${nameOf(first, at)} does.` });

  const copies = new Map<PricedTool, PricedTool[]>();
  for (const [tool, first] of twins(subject, descriptionOf)) {
    if (tool.cost.name === first.cost.name) continue;
    if (!copies.has(first)) copies.set(first, []);
    copies.get(first)?.push(tool);
  }
  for (const [first, [at, ...more]] of copies) {
    if (!at) continue;
    const others = more.length > 0 ? `, and so do ${more.length} more` : '';
    drafts.set(at, {
      at,
      path: ['description'],
      message: `It has the same description as ${nameOf(first, at)}${others}.`,
    });
  }
  return drafts.values();
};
