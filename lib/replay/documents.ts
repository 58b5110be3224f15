import { checkDepth } from '../json/canonical';
import { tryParseJson } from '../json/exact';
import { ExactNumber, isJsonObject, type JsonValue } from '../json/value';

// Ways into a request or an answer, which plans, handles and diffs share.

export type Path = Array<string | number>;

/** The object or array that a string holds, as tools often return them. */
export function jsonIn(text: string): JsonValue | undefined {
  return /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
}

/** The text of a string or number. Only those can be ids. */
export function scalarText(value: JsonValue | undefined): string | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber;
  return isScalar ? String(value) : undefined;
}

/** A copy in which every value but objects and arrays went through `rewrite`, and every key through `rename`. */
export function mapLeaves(
  value: JsonValue,
  rewrite: (leaf: JsonValue, path: Path) => JsonValue,
  rename: (key: string) => string = (key) => key,
): JsonValue {
  const path: Path = [];
  const child = (item: JsonValue, key: string | number): JsonValue => {
    checkDepth(path.push(key));
    const mapped = visit(item);
    path.pop();
    return mapped;
  };
  const visit = (node: JsonValue): JsonValue => {
    if (Array.isArray(node)) return node.map(child);
    if (!isJsonObject(node)) return rewrite(node, path);
    return Object.fromEntries(
      Object.entries(node).flatMap(([key, item]) =>
        item === undefined ? [] : [[rename(key), child(item, key)]],
      ),
    );
  };
  return visit(value);
}

/** The value with the JSON in its strings parsed in place, which is what paths and ignore rules refer to. */
export function unfoldJson(value: JsonValue): JsonValue {
  return mapLeaves(value, (leaf) => {
    const inner = typeof leaf === 'string' ? jsonIn(leaf) : undefined;
    return inner === undefined ? leaf : unfoldJson(inner);
  });
}

export function quoteInPath(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

export function pathSegment(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${quoteInPath(key)}]`;
}

/** As JSONPath, such as `$.content[0].text`. */
export function formatPath(path: Path): string {
  return `$${path.map(pathSegment).join('')}`;
}
