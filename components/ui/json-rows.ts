import { isJsonObject, type JsonObject, type JsonValue } from '@/lib/json/value';
import { rowStarts } from './text-view';

const OPEN_ROW_BUDGET = 400;
const MAX_INLINE_STRING = 72;

export type Container = JsonObject | JsonValue[];

export interface JsonRow {
  parent: Container;
  key: string | number;
  value: JsonValue;
  depth: number;
  open: boolean;
  /** Set on the rows that hold an opened string's text. */
  line?: string;
}

/** The members whose default state the user has flipped. */
export type Toggles = Map<Container, Set<string | number>>;

export function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || isJsonObject(value);
}

export function keysOf(container: Container): Array<string | number> {
  return Array.isArray(container) ? [...container.keys()] : Object.keys(container);
}

export function memberOf(container: Container, key: string | number): JsonValue | undefined {
  return (container as JsonObject)[key];
}

export function canOpen(value: JsonValue): boolean {
  if (typeof value === 'string') return value.length > MAX_INLINE_STRING || value.includes('\n');
  return isContainer(value) && (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}

/** Opens level after level, for as long as the tree stays easy to take in. */
export function openByDefault(root: Container): Set<Container> {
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

export function visibleRows(root: Container, defaults: Set<Container>, toggles: Toggles): JsonRow[] {
  const rows: JsonRow[] = [];
  const addMembers = (parent: Container, depth: number): void => {
    const flipped = toggles.get(parent);
    for (const key of keysOf(parent)) {
      const value = memberOf(parent, key);
      if (value === undefined) continue;
      const open = defaults.has(value as Container) !== (flipped?.has(key) ?? false);
      rows.push({ parent, key, value, depth, open });
      if (!open) continue;
      if (isContainer(value)) addMembers(value, depth + 1);
      else if (typeof value === 'string') {
        const starts = rowStarts(value, 100);
        for (let row = 1; row < starts.length; row++)
          rows.push({
            parent,
            key,
            value,
            depth: depth + 1,
            open,
            line: value.slice(starts[row - 1], starts[row]),
          });
      }
    }
  };
  addMembers(root, 0);
  return rows;
}
