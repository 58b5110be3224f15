import { asObject, isJsonObject, type JsonObject, type JsonValue } from '../json/value';
import { MAX_DEPTH } from './definition';

/** One schema object inside a tool's input schema. */
export interface SchemaNode {
  schema: JsonObject;
  parent?: SchemaNode;
  /** The parent's keyword that holds it, such as `properties` or `items`. */
  keyword?: string;
  /** Its name or position under that keyword, when the keyword holds several. */
  key?: string;
}

export const DEFINITION_KEYWORDS = ['$defs', 'definitions'];
export const UNION_KEYWORDS = ['anyOf', 'oneOf', 'allOf'];

const NAMED = new Set([
  ...DEFINITION_KEYWORDS,
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
]);
const UNNAMED = new Set([
  ...UNION_KEYWORDS,
  ...'items prefixItems additionalItems unevaluatedItems contains contentSchema'.split(' '),
  ...'additionalProperties unevaluatedProperties propertyNames not if then else'.split(' '),
]);

/**
 * Every schema in a schema, parents first. Only keywords that hold schemas are followed, so a
 * property named `title`, or a `description` inside a `default`, is never taken for the keyword.
 */
export function schemaNodes(root: JsonValue | undefined): SchemaNode[] {
  const nodes: SchemaNode[] = [];
  const visit = (
    schema: unknown,
    depth: number,
    parent?: SchemaNode,
    keyword?: string,
    key?: string,
  ): void => {
    if (!isJsonObject(schema) || depth > MAX_DEPTH) return;
    const node = { schema, parent, keyword, key };
    nodes.push(node);
    for (const word in schema) {
      const held = schema[word];
      if (typeof held !== 'object' || !(NAMED.has(word) || UNNAMED.has(word))) continue;
      if (NAMED.has(word) || Array.isArray(held))
        for (const name in held) visit((held as JsonObject)[name], depth + 1, node, word, name);
      else visit(held, depth + 1, node, word);
    }
  };
  visit(root, 0);
  return nodes;
}

/** The keys that lead from the tool to this node, and on through `rest`. */
export function pathOf(node: SchemaNode, ...rest: string[]): string[] {
  if (!node.parent || !node.keyword) return ['inputSchema', ...rest];
  return pathOf(node.parent, node.keyword, ...(node.key === undefined ? [] : [node.key]), ...rest);
}

/** The entry of the root's `$defs` or `definitions` that holds this node, if any. */
function owningDefinition(node: SchemaNode): SchemaNode | undefined {
  let top = node;
  while (top.parent?.parent) top = top.parent;
  return DEFINITION_KEYWORDS.includes(top.keyword ?? '') ? top : undefined;
}

function referencesOf({ schema }: SchemaNode): string[] {
  const mapping = Object.values(asObject(asObject(schema.discriminator)?.mapping) ?? {});
  return [schema.$ref, schema.$dynamicRef, schema.$recursiveRef, ...mapping].filter(
    (reference) => typeof reference === 'string',
  );
}

/** `$defs/Name` for a pointer into a definition, '' for any other pointer, undefined for an anchor or a URL. */
function referencedEntry(reference: string): string | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  try {
    const [, keyword = '', name = ''] = decodeURIComponent(reference).split('/');
    // A pointer under an unknown keyword leads to references that were not looked at.
    if (keyword !== '' && !NAMED.has(keyword) && !UNNAMED.has(keyword)) return undefined;
    if (!DEFINITION_KEYWORDS.includes(keyword)) return '';
    return `${keyword}/${name.replaceAll('~1', '/').replaceAll('~0', '~')}`;
  } catch {
    return undefined;
  }
}

/** The root's definitions that no chain of references reaches. None, if a reference can't be followed for sure. */
export function unusedDefinitions(nodes: SchemaNode[]): SchemaNode[] {
  const root = nodes[0]?.schema;
  if (!root?.$defs && !root?.definitions) return [];
  const entryOf = (node: SchemaNode | undefined): string => (node ? `${node.keyword}/${node.key}` : '');
  const references = new Map<string, string[]>();
  for (const node of nodes) {
    const owner = entryOf(owningDefinition(node));
    if (!references.has(owner)) references.set(owner, []);
    for (const reference of referencesOf(node)) references.get(owner)?.push(reference);
  }

  const reached = new Set(['']);
  for (const entry of reached)
    for (const reference of references.get(entry) ?? []) {
      const target = referencedEntry(reference);
      if (target === undefined) return [];
      reached.add(target);
    }
  return nodes.filter((node) => owningDefinition(node) === node && !reached.has(entryOf(node)));
}
