import { plural } from '../format';
import { rowStarts, rowText } from '../text-rows';
import { childPointer, pointerKeys, valueAtPointer } from './pointer';
import { isJsonObject, type JsonObject, type JsonValue } from './value';

const OPEN_ROW_BUDGET = 400;
const MAX_INLINE_STRING = 72;
const MAX_KEY_LENGTH = 200;

type Container = JsonObject | JsonValue[];

/** What the user opened or closed, by JSON Pointer. */
export type Folds = Record<string, boolean>;

/** One row of a JSON tree, as plain data. */
export interface JsonRow {
  pointer: string;
  depth: number;
  /** Absent on the rows that hold an opened string's text. */
  key?: string | number;
  text: string;
  kind: 'summary' | 'string' | 'number' | 'literal';
  /** Absent where there is nothing to open. */
  open?: boolean;
}

interface Member {
  parent?: Member;
  key: string | number;
  value: JsonValue;
  depth: number;
  open: boolean;
  line?: string;
}

export function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || isJsonObject(value);
}

function keysOf(container: Container): Array<string | number> {
  return Array.isArray(container) ? [...container.keys()] : Object.keys(container);
}

function memberOf(container: Container, key: string | number): JsonValue | undefined {
  return (container as JsonObject)[key];
}

export function canOpen(value: JsonValue): boolean {
  if (typeof value === 'string') return value.length > MAX_INLINE_STRING || value.includes('\n');
  return isContainer(value) && (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}

function glimpse(value: JsonValue | undefined, length: number): string {
  if (Array.isArray(value)) return value.length ? `[${plural(value.length, 'item')}]` : '[]';
  if (isContainer(value)) return canOpen(value) ? '{…}' : '{}';
  if (typeof value !== 'string') return String(value).slice(0, 1000);
  return value.length > length
    ? `${JSON.stringify(value.slice(0, length)).slice(0, -1)}…`
    : JSON.stringify(value);
}

/** A value of any size, in one line. */
export function summarise(value: JsonValue): string {
  if (!isJsonObject(value) || !canOpen(value)) return glimpse(value, MAX_INLINE_STRING);
  const keys = Object.keys(value);
  const members = keys
    .slice(0, 4)
    .map((key) => `${key.slice(0, MAX_KEY_LENGTH)}: ${glimpse(value[key], 28)}`);
  return `{${members.join(', ')}${keys.length > 4 ? ', …' : ''}}`;
}

/** Opens level after level, for as long as the tree stays easy to take in. */
function openByDefault(root: Container): Set<unknown> {
  const open = new Set([root]);
  let rows = 0;
  for (const container of open) {
    const keys = keysOf(container);
    rows += keys.length;
    if (rows > OPEN_ROW_BUDGET && container !== root) open.delete(container);
    else
      for (const key of keys.slice(0, OPEN_ROW_BUDGET)) {
        const member = memberOf(container, key);
        if (isContainer(member)) open.add(member);
      }
  }
  return open;
}

function pointerOf(member: Member | undefined): string {
  return member ? childPointer(pointerOf(member.parent), member.key) : '';
}

function kindOf({ value, open }: Member): JsonRow['kind'] {
  if (isContainer(value) || open) return 'summary';
  if (typeof value === 'string') return 'string';
  return value === null || typeof value === 'boolean' ? 'literal' : 'number';
}

function textOf({ value, open }: Member): string {
  if (open && typeof value === 'string') return plural(value.length, 'character');
  return open && isJsonObject(value) && canOpen(value) ? '' : summarise(value);
}

/** `folds` with everything on the way to `pointer` opened. */
export function foldsRevealing(folds: Folds, pointer: string): Folds {
  const opened = { ...folds };
  let above = '';
  for (const key of pointerKeys(pointer)) {
    above = childPointer(above, key);
    opened[above] = true;
  }
  return opened;
}

/** The rows that a tree shows. The page draws small values from this itself, and asks for windows of large ones. */
export class JsonRows {
  readonly #members: Member[] = [];

  constructor(root: Container, folds: Folds) {
    const defaults = openByDefault(root);
    const chosen = new Map<unknown, Map<string, boolean>>();
    for (const [pointer, open] of Object.entries(folds)) {
      const container = valueAtPointer(root, pointer.slice(0, pointer.lastIndexOf('/')));
      chosen.set(container, (chosen.get(container) ?? new Map()).set(pointerKeys(pointer).at(-1), open));
    }
    const addMembers = (container: Container, parent: Member | undefined, depth: number): void => {
      const choices = chosen.get(container);
      for (const key of keysOf(container)) {
        const value = memberOf(container, key);
        if (value === undefined) continue;
        const open = (choices?.get(String(key)) ?? defaults.has(value)) && canOpen(value);
        const member = { parent, key, value, depth, open };
        this.#members.push(member);
        if (open && isContainer(value)) addMembers(value, member, depth + 1);
        else if (open && typeof value === 'string') this.#addLines(member, value);
      }
    };
    addMembers(root, undefined, 0);
  }

  #addLines(member: Member, text: string): void {
    const starts = rowStarts(text, 100);
    for (let row = 0; row < starts.length - 1; row++)
      this.#members.push({ ...member, depth: member.depth + 1, line: rowText(text, starts, row) });
  }

  get count(): number {
    return this.#members.length;
  }

  at(index: number): JsonRow | undefined {
    const member = this.#members[index];
    if (!member) return undefined;
    const { key, depth, line } = member;
    const pointer = pointerOf(member);
    if (line !== undefined) return { pointer, depth, text: line, kind: 'string' };
    return {
      pointer,
      depth,
      key: typeof key === 'string' ? key.slice(0, MAX_KEY_LENGTH) : key,
      text: textOf(member),
      kind: kindOf(member),
      open: canOpen(member.value) ? member.open : undefined,
    };
  }

  /** The row of the value at `pointer`, or -1 if it is folded away. */
  indexOf(pointer: string): number {
    const keys = pointerKeys(pointer);
    let parent: Member | undefined;
    return this.#members.findIndex((member) => {
      if (member.parent !== parent || String(member.key) !== keys[member.depth]) return false;
      parent = member;
      return member.depth === keys.length - 1;
    });
  }
}
