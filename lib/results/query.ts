import { exec } from 'jsonpath-rfc9535';
import { LoupeError, messageOf } from '../errors';
import { stringifyJson } from '../json/exact';
import { childPointer, valueAtPointer } from '../json/pointer';
import { summarise } from '../json/rows';
import type { JsonValue } from '../json/value';
import { type Answer, MAX_BLOCKS } from './answer';
import { type Hits, jsonPathOf, type Keys, MAX_HITS } from './hits';

export interface Match {
  pointer: string;
  keys: Keys;
  value: JsonValue;
}

/** The library escapes keys as a normalised path spells them. */
function unescaped(key: string | number): string | number {
  if (typeof key === 'number' || !key.includes('\\')) return key;
  return JSON.parse(`"${key.replace(/\\.|"/g, (found) => ({ "\\'": "'", '"': '\\"' })[found] ?? found)}"`);
}

function matchesIn(answer: Answer, pointer: string, path: string): Match[] {
  const exact = answer.jsonAt(pointer) ?? null;
  const matches: Match[] = [];
  try {
    // Filters compare doubles; the values that they select are taken from the exact JSON.
    exec(JSON.parse(JSON.stringify(exact)), path, (_rounded, escapedKeys) => {
      const keys = escapedKeys.map(unescaped);
      matches.push({
        pointer,
        keys,
        value: valueAtPointer(exact, keys.reduce<string>(childPointer, '')) ?? null,
      });
    });
  } catch (error) {
    throw new LoupeError(
      'invalid-input',
      `This is not a JSONPath query: ${messageOf(error)}`,
      'Try $.items[0], $..name or $[?@.price > 10].',
    );
  }
  return matches;
}

/** Runs an RFC 9535 query on each JSON block, or on the whole answer if none of them has a match. */
export function matchAnswer(answer: Answer, path: string, wholeOnly: boolean): Match[] {
  const blocks = wholeOnly ? [] : answer.blocks.slice(0, MAX_BLOCKS);
  const inBlocks = blocks.flatMap((block) =>
    block.kind === 'text' && block.form === 'json' ? matchesIn(answer, block.pointer, path) : [],
  );
  return inBlocks.length > 0 ? inBlocks : matchesIn(answer, answer.wholePointer, path);
}

export function hitsOf(matches: Match[]): Hits {
  const hits = matches.slice(0, MAX_HITS).map(({ pointer, keys, value }) => ({
    pointer,
    place: keys.reduce<string>(childPointer, ''),
    where: jsonPathOf(keys),
    text: summarise(value),
  }));
  return { total: matches.length, hits };
}

export function valuesOf(matches: Match[]): string {
  return stringifyJson(
    matches.map((match) => match.value),
    2,
  );
}
