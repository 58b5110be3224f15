import { canonicalJson } from '../../json/canonical';
import { type JsonValue, valueAt } from '../../json/value';
import { scalarText } from '../documents';
import { mayVary, skeletonOf } from './pieces';

const IDENTITY_KEYS = ['uri', 'uriTemplate', 'id', 'name', 'title', 'key'];

export interface Alignment {
  /** For each item before, its index after. */
  partners: Array<number | undefined>;
  isReordered: boolean;
}

/** The field that names an item, and its value. */
export function identityOf(item: JsonValue | undefined, allowVarying = false): [string, string] | undefined {
  for (const key of IDENTITY_KEYS) {
    const text = scalarText(valueAt(item, key));
    if (text !== undefined && (allowVarying || !mayVary(text))) return [key, text];
  }
  return undefined;
}

/** Gives each item the first free one that has its key. */
export class Queues<Item> {
  readonly #queues = new Map<string, { items: Item[]; next: number }>();

  add(key: string, item: Item): void {
    const queue = this.#queues.get(key);
    if (queue) queue.items.push(item);
    else this.#queues.set(key, { items: [item], next: 0 });
  }

  take(key: string): Item | undefined {
    const queue = this.#queues.get(key);
    return queue?.items[queue.next++];
  }
}

/**
 * Pairs the items of two lists by what they are, so that one insertion is one difference. It takes linear time.
 * In a list of definitions, items with different names are never paired.
 */
export function alignItems(before: JsonValue[], after: JsonValue[], areDefinitions: boolean): Alignment {
  if (!areDefinitions && before.length === 1 && after.length === 1)
    return { partners: [0], isReordered: false };
  const partners: Array<number | undefined> = before.map(() => undefined);
  const taken = new Set<number>();
  const pair = (from: number, to: number): void => {
    partners[from] = to;
    taken.add(to);
  };
  const pairBy = (keyOf: (item: JsonValue, text: string) => string | undefined): void => {
    const queues = new Queues<number>();
    for (const [index, item] of after.entries()) {
      const key = taken.has(index) ? undefined : keyOf(item, afterTexts[index] ?? '');
      if (key !== undefined) queues.add(key, index);
    }
    for (const [index, item] of before.entries()) {
      const key = partners[index] === undefined ? keyOf(item, beforeTexts[index] ?? '') : undefined;
      const partner = key === undefined ? undefined : queues.take(key);
      if (partner !== undefined) pair(index, partner);
    }
  };
  const beforeTexts = before.map((item) => canonicalJson(item));
  const afterTexts = after.map((item) => canonicalJson(item));

  // Equal items that stayed in place go first, so that a repeated value does not look moved.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  for (; head < shorter && beforeTexts[head] === afterTexts[head]; head++) pair(head, head);
  for (let back = 1; back <= shorter - head; back++) {
    if (beforeTexts.at(-back) === afterTexts.at(-back)) pair(before.length - back, after.length - back);
    else if (before.length !== after.length) break;
  }
  pairBy((_item, text) => text);
  pairBy((_item, text) => skeletonOf(text));
  pairBy((item) => identityOf(item)?.join());

  const order = partners.filter((partner) => partner !== undefined);
  const isReordered = order.some((partner, index) => partner < (order[index - 1] ?? 0));
  pairBy((item) => (areDefinitions && identityOf(item) ? undefined : ''));
  return { partners, isReordered };
}
