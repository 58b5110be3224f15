import { resultContent } from '../cost/result-content';
import { stringifyJson } from '../json/exact';
import { isJsonObject, type JsonValue } from '../json/value';
import { textOfResult } from '../protocol/messages';
import { valueOfResult } from '../scripts/result-value';
import type { Step } from './steps';

/** Anything shorter is an id or a phrase, which costs next to nothing to pass on. */
export const MIN_RELAY_CHARS = 80;
/** Lists and objects deeper than this are matched by the strings in them, and not as wholes. */
export const MAX_WHOLE_DEPTH = 3;

export type Path = Array<string | number>;

/** A part of a result that a later call might repeat. */
export interface Piece {
  step: Step;
  /** Where a script finds it in the call's value. Absent for what a script is not given. */
  path?: Path;
  /** `data` is a list or an object, and `printed` is the server's own JSON text of the whole value. */
  form: 'string' | 'data' | 'printed';
  text: string;
  /** Whether an inexact copy is looked for too. */
  isSearched: boolean;
}

export function childrenOf(value: JsonValue | undefined): Array<[string | number, JsonValue | undefined]> {
  if (Array.isArray(value)) return [...value.entries()];
  return isJsonObject(value) ? Object.entries(value) : [];
}

/** Every value inside this one, parents first. */
export function* walk(
  value: JsonValue | undefined,
  path: Path = [],
): Generator<[Path, JsonValue | undefined]> {
  yield [path, value];
  for (const [key, child] of childrenOf(value)) yield* walk(child, [...path, key]);
}

function longestString(value: JsonValue | undefined): string {
  if (typeof value === 'string') return value;
  return childrenOf(value)
    .map(([, child]) => longestString(child))
    .reduce((longest, text) => (text.length > longest.length ? text : longest), '');
}

/** Whether this JSON is mostly one string in a wrapper. That string is then what gets copied. */
export function isWrapper(value: JsonValue | undefined, json: string): boolean {
  return 2 * JSON.stringify(longestString(value)).length > json.length;
}

function piecesOfValue(step: Step, value: JsonValue): Piece[] {
  const pieces: Piece[] = [];
  for (const [path, part] of walk(value)) {
    if (typeof part === 'string') pieces.push({ step, path, form: 'string', text: part, isSearched: true });
    else if (path.length <= MAX_WHOLE_DEPTH && childrenOf(part).length > 0) {
      const text = stringifyJson(part);
      const isOutermostList = Array.isArray(part) && path.every((key) => typeof key === 'string');
      pieces.push({ step, path, form: 'data', text, isSearched: isOutermostList && !isWrapper(part, text) });
    }
  }
  return pieces;
}

/** What a server says back of the call's own arguments came from the model in the first place. */
function withoutEchoes(pieces: Piece[], step: Step): Piece[] {
  const given = new Set(piecesOfValue(step, step.args).map(({ text }) => text));
  const longest = longestString(step.args);
  const isEcho = (text: string): boolean =>
    given.has(text) || (longest.length > 0.8 * text.length && text.includes(longest));
  return pieces.filter(({ text }) => !isEcho(text));
}

export function piecesOfResult(step: Step): Piece[] {
  const value = valueOfResult(step.result);
  const isToolCall = step.call.method === 'tools/call';
  const pieces = isToolCall ? piecesOfValue(step, value) : [];
  const known = new Set(pieces.flatMap(({ text, isSearched }) => (isSearched ? [text] : [])));
  const printed = textOfResult(step.result);
  const isPrinted =
    typeof value !== 'string' && printed.replace(/\s/g, '') === stringifyJson(value).replace(/\s/g, '');
  if (isPrinted && !known.has(printed))
    pieces.unshift({
      step,
      path: [],
      form: 'printed',
      text: printed,
      isSearched: !isWrapper(value, printed),
    });

  // Resources, prompts, and the blocks that a script would not be given.
  const blocks = resultContent({ ...(step.result as object), structuredContent: undefined }).texts;
  const others = blocks
    .filter((text) => !known.has(text) && !((isPrinted || value === printed) && printed.includes(text)))
    .map((text): Piece => ({ step, form: 'string', text, isSearched: true }));
  return withoutEchoes(
    [...others, ...pieces].filter(({ text }) => text.length >= MIN_RELAY_CHARS),
    step,
  );
}
