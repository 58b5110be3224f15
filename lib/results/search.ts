import { childPointer } from '../json/pointer';
import { isContainer, summarise } from '../json/rows';
import type { JsonValue } from '../json/value';
import { type Answer, MAX_BLOCKS } from './answer';
import { type Hit, type Hits, jsonPathOf, type Keys, MAX_HITS } from './hits';

const BEFORE = 40;
const AFTER = 160;

/** The part of its line that stands around a match. */
function around(text: string, offset: number): string {
  const before =
    text
      .slice(Math.max(0, offset - BEFORE), offset)
      .split('\n')
      .at(-1) ?? '';
  const [after] = text.slice(offset, offset + AFTER).split('\n');
  return `${before.length === BEFORE ? '…' : ''}${before}${after}`;
}

class Search implements Hits {
  total = 0;
  readonly hits: Hit[] = [];
  readonly #pattern: RegExp;

  constructor(term: string) {
    this.#pattern = new RegExp(RegExp.escape(term), 'gi');
  }

  inText(text: string, pointer: string): void {
    let line = 1;
    let lineEnd = text.indexOf('\n');
    for (const { index } of text.matchAll(this.#pattern)) {
      if (++this.total > MAX_HITS) continue;
      for (; lineEnd !== -1 && lineEnd < index; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
      this.hits.push({ pointer, place: index, where: `line ${line}`, text: around(text, index) });
    }
  }

  inJson(value: JsonValue, pointer: string, keys: Keys = []): void {
    const key = keys.at(-1);
    const text = isContainer(value) ? '' : String(value);
    const offset = text.search(this.#pattern);
    const isFound = offset !== -1 || (typeof key === 'string' && key.search(this.#pattern) !== -1);
    if (isFound && ++this.total <= MAX_HITS) {
      const shown = offset === -1 ? summarise(value) : around(text, offset);
      this.hits.push({
        pointer,
        place: keys.reduce<string>(childPointer, ''),
        where: jsonPathOf(keys),
        text: shown,
      });
    }
    if (!isContainer(value)) return;
    for (const [name, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      keys.push(name);
      this.inJson(member ?? null, pointer, keys);
      keys.pop();
    }
  }
}

/** Finds a text, in any case, in the blocks that are shown, or else anywhere in the answer. */
export function searchAnswer(answer: Answer, term: string, wholeOnly: boolean): Hits {
  const search = new Search(term);
  for (const block of wholeOnly ? [] : answer.blocks.slice(0, MAX_BLOCKS)) {
    if (block.kind !== 'text') continue;
    const before = search.total;
    if (block.form === 'json') search.inJson(answer.jsonAt(block.pointer) ?? null, block.pointer);
    // A term such as `"id":7` spans a key and its value, so it is found only in the text.
    if (search.total === before && block.pointer.endsWith('/text'))
      search.inText(answer.textAt(block.pointer), block.pointer);
  }
  if (search.total === 0) search.inJson(answer.jsonAt(answer.wholePointer) ?? null, answer.wholePointer);
  return { total: search.total, hits: search.hits };
}
