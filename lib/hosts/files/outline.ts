import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';

export type KeyPath = (string | number)[];

/** Where a value stands in its file's text. One shape serves JSON, TOML and YAML. */
export interface Outline {
  /** From its parent; longer than one step for TOML's dotted keys and table headers. */
  key: KeyPath;
  /** A `table` holds one member a line; a `map` and a `list` have brackets and commas. */
  kind: 'scalar' | 'list' | 'map' | 'table';
  /** Where its key starts. */
  start: number;
  valueStart: number;
  end: number;
  children: Outline[];
}

function fromJson(node: JsonNode, key: KeyPath, start: number): Outline {
  const span = { key, start, valueStart: node.offset, end: node.offset + node.length };
  const items = node.children ?? [];
  if (node.type === 'array')
    return {
      ...span,
      kind: 'list',
      children: items.map((item, index) => fromJson(item, [index], item.offset)),
    };
  const children = items.flatMap(({ children: [name, value] = [], offset }) =>
    name && value ? [fromJson(value, [name.value], offset)] : [],
  );
  return { ...span, kind: node.type === 'object' ? 'map' : 'scalar', children };
}

export function outlineJson(text: string): Outline | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && fromJson(root, [], root.offset);
}

function fromTomlValue(node: AST.TOMLContentNode, key: KeyPath, start: number): Outline {
  const span = { key, start, valueStart: node.range[0], end: node.range[1] };
  if (node.type === 'TOMLInlineTable')
    return { ...span, kind: 'map', children: node.body.map(fromTomlStatement) };
  if (node.type !== 'TOMLArray') return { ...span, kind: 'scalar', children: [] };
  const children = node.elements.map((item, index) => fromTomlValue(item, [index], item.range[0]));
  return { ...span, kind: 'list', children };
}

function fromTomlStatement(node: AST.TOMLKeyValue | AST.TOMLTable): Outline {
  const [start, end] = node.range;
  if (node.type === 'TOMLTable') {
    const children = node.body.map(fromTomlStatement);
    return { key: node.resolvedKey, kind: 'table', start, valueStart: start, end, children };
  }
  const key = node.key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
  return fromTomlValue(node.value, key, start);
}

export function outlineToml(text: string): Outline {
  const children = parseTOML(text, { tomlVersion: '1.1' }).body[0].body.map(fromTomlStatement);
  return { key: [], kind: 'table', start: 0, valueStart: 0, end: text.length, children };
}

function fromYaml(node: unknown, key: KeyPath, keyStart?: number): Outline {
  const [valueStart = keyStart ?? 0, end = valueStart] = (isNode(node) && node.range) || [];
  const span = { key, start: keyStart ?? valueStart, valueStart, end };
  if (isSeq(node))
    return { ...span, kind: 'list', children: node.items.map((item, at) => fromYaml(item, [at])) };
  if (!isMap(node)) return { ...span, kind: 'scalar', children: [] };
  const children = node.items.flatMap(({ key: name, value }) =>
    isScalar(name) ? [fromYaml(value, [String(name.value)], name.range?.[0])] : [],
  );
  return { ...span, kind: 'map', children };
}

export function outlineYaml(text: string): Outline {
  return fromYaml(parseDocument(text).contents, []);
}

function startsWithPath(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

export interface Reached {
  node: Outline;
  parent?: Outline;
  /** The steps that lead past `node`. Empty when the path is written out in the file. */
  rest: KeyPath;
}

/** The deepest written value on the way to a path. Of two equal keys the last counts, as in `JSON.parse`. */
export function reach(node: Outline, path: KeyPath, parent?: Outline): Reached {
  let best: Reached = { node, parent, rest: path };
  const [step] = path;
  const candidates =
    node.kind === 'list' && typeof step === 'number' ? node.children.slice(step, step + 1) : node.children;
  for (const child of candidates) {
    if (!startsWithPath(path, child.key)) continue;
    const reached = reach(child, path.slice(child.key.length), node);
    const repeatsKey = node.kind === 'map';
    if (repeatsKey || reached.rest.length <= best.rest.length) best = reached;
  }
  return best;
}

/** Every piece of text that makes up the value at a path. In TOML they can lie far apart. */
export function piecesOf(parent: Outline, path: KeyPath): { node: Outline; parent: Outline }[] {
  return parent.children.flatMap((node) => {
    if (startsWithPath(node.key, path)) return [{ node, parent }];
    return startsWithPath(path, node.key) ? piecesOf(node, path.slice(node.key.length)) : [];
  });
}
