import { excerpt, plural } from '../../format';
import { asObject, valueAt } from '../../json/value';
import { type BoundServer, type BoundTool, callPath } from '../bindings/catalog';
import { describeTool } from '../bindings/declarations';
import { keysOf } from '../bindings/names';
import type { Detail } from './definitions';

const PAGE_SIZES: Record<Detail, number> = { names: 200, summaries: 20, types: 5 };
const SUMMARY_CHARS = 140;
/** A page ends early past this, though it always holds one tool. */
const PAGE_CHARS = 20_000;
const MAX_QUERY_WORDS = 30;

export interface SearchRequest {
  query?: string;
  server?: string;
  detail?: Detail;
  offset?: number;
}

interface Entry {
  server: BoundServer;
  tool: BoundTool;
}

/** Lower-case words, with camel case split and a plural's ending dropped. */
function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) => word.replace(/(?<=..)ies$/, 'y').replace(/(?<=..[^s])s$/, ''));
}

function isNamedIn(terms: string[], { server, tool }: Entry): boolean {
  const spellings = keysOf(tool).flatMap((key) => [
    key,
    ...keysOf(server).flatMap((name) => [`${name}.${key}`, `${name}/${key}`]),
  ]);
  return [...spellings, callPath(server, tool)].some((spelling) => terms.includes(spelling));
}

/** Scripts that have no spaces between their words are matched anywhere. */
function hasWord(words: string[], wanted: string): boolean {
  if (!/^[a-z\d]+$/.test(wanted)) return words.some((word) => word.includes(wanted));
  return words.some((word) => word === wanted || (wanted.length > 3 && word.startsWith(wanted)));
}

/** Best first. A word counts for more in a name than in a description, and for more the rarer it is. */
function rank(entries: Entry[], query: string): Entry[] {
  const terms = query.trim().split(/[\s,]+/);
  const named = entries.filter((entry) => isNamedIn([query.trim(), ...terms], entry));
  // One plain word, such as "search", may be a tool's name and still be meant as a keyword.
  const isListOfNames = terms.every((term) => /[_./-]|\p{Ll}\p{Lu}/u.test(term));
  if (named.length > 0 && isListOfNames) return named;

  const scored = entries.map((entry) => {
    const parameters = Object.keys(asObject(valueAt(entry.tool.inputSchema, 'properties')) ?? {});
    return {
      entry,
      name: wordsOf(entry.tool.name),
      server: wordsOf(entry.server.name),
      text: wordsOf([entry.tool.description ?? '', ...parameters].join(' ')),
      score: 0,
    };
  });
  for (const word of [...new Set(wordsOf(query))].slice(0, MAX_QUERY_WORDS)) {
    const hits = scored.flatMap((item) => {
      const inName = hasWord(item.name, word) ? 2 + 3 / item.name.length : 0;
      const weight = inName + 2 * Number(hasWord(item.server, word)) + Number(hasWord(item.text, word));
      return weight > 0 ? { item, weight } : [];
    });
    for (const { item, weight } of hits) item.score += weight * Math.log(1 + scored.length / hits.length);
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry);
}

function show({ server, tool }: Entry, detail: Detail, isAllowed: boolean): string {
  if (detail === 'types')
    return (isAllowed ? '' : '// Not allowed by the user.\n') + describeTool(server, tool);
  const path = callPath(server, tool) + (isAllowed ? '' : ' (not allowed)');
  return detail === 'names' || !tool.description
    ? path
    : `${path}: ${excerpt(tool.description, SUMMARY_CHARS)}`;
}

/** One page of the tools that match, as text for a model. */
export function searchTools(
  servers: BoundServer[],
  { query = '', server: wanted, detail = 'summaries', offset = 0 }: SearchRequest,
  isAllowed: (server: BoundServer, tool: BoundTool) => boolean,
): string {
  const chosen = servers.filter((server) => !wanted || keysOf(server).includes(wanted));
  const entries = chosen.flatMap((server) => server.tools.map((tool) => ({ server, tool })));
  const found = wordsOf(query).length === 0 ? entries : rank(entries, query);
  if (offset >= found.length) {
    const sizes = servers.map(({ key, tools }) => `${key} (${plural(tools.length, 'tool')})`);
    return `No ${offset > 0 ? 'more tools match' : 'tool matches'}. Servers: ${sizes.join(', ') || 'none'}.`;
  }
  const page: string[] = [];
  let chars = 0;
  for (const entry of found.slice(offset, offset + PAGE_SIZES[detail])) {
    const text = show(entry, detail, isAllowed(entry.server, entry.tool));
    chars += text.length;
    if (page.length > 0 && chars > PAGE_CHARS) break;
    page.push(text);
  }
  const next = offset + page.length;
  if (next < found.length)
    page.push(`${found.length - next} more: narrow the query, or pass offset ${next}.`);
  return page.join(detail === 'types' ? '\n\n' : '\n');
}
