import { LoupeError } from '../errors';
import { isNumberText } from '../forms/decimal';
import { type JsonValue, numberFromDigits } from '../json/value';
import { mapLeaves, scalarText } from './documents';

/** Rewrites a recorded value, such as a folder, into the one that the live server needs. */
export interface Mapping {
  from: string;
  to: string;
}

export function parseMapping(text: string): Mapping {
  const split = text.indexOf('=');
  if (split < 1)
    throw new LoupeError(
      'usage',
      `"${text}" is not a mapping.`,
      'Write it as OLD=NEW, such as /old/dir=/new/dir.',
    );
  return { from: text.slice(0, split), to: text.slice(split + 1) };
}

/** `/tmp/a` is not found in `/tmp/abc` or `/tmp/a-2`. An escape such as `\n`, in JSON held in text, is a boundary. */
function patternFor(from: string): string {
  const opening = /^[\p{L}\p{N}_]/u.test(from) ? String.raw`(?:(?<![\p{L}\p{N}_])|(?<=\\[nrt]))` : '';
  const closing = /[\p{L}\p{N}_]$/u.test(from) ? String.raw`(?![\p{L}\p{N}_-])` : '';
  return opening + RegExp.escape(from) + closing;
}

/** Applies all mappings in one pass, the longest first, so that none rewrites the output of another. */
export class Mapper {
  readonly #targets = new Map<string, string>();
  readonly #pattern: RegExp | undefined;

  constructor(readonly mappings: Mapping[]) {
    const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
    for (const { from, to } of mappings) this.#targets.set(escaped(from), escaped(to)).set(from, to);
    const longestFirst = [...this.#targets.keys()].sort((a, b) => b.length - a.length);
    if (mappings.length > 0) this.#pattern = new RegExp(longestFirst.map(patternFor).join('|'), 'gu');
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (found) => this.#targets.get(found) ?? found) : text;
  }

  value<Value extends JsonValue>(value: Value): Value {
    if (!this.#pattern) return value;
    return mapLeaves(
      value,
      (leaf) => this.#leaf(leaf),
      (key) => this.text(key),
    ) as Value;
  }

  #leaf(leaf: JsonValue): JsonValue {
    if (typeof leaf === 'string') return this.text(leaf);
    const target = this.#targets.get(scalarText(leaf) ?? '');
    return target !== undefined && isNumberText(target) ? numberFromDigits(target) : leaf;
  }
}
