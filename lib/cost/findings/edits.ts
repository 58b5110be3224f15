import type { JsonObject, JsonValue } from '../../json/value';

/** Sets what is at a path in a tool, or removes it when there is no value. */
export interface Edit {
  path: string[];
  value?: JsonValue;
}

/** A copy of the tool with the edits made. An edit inside something already removed is skipped. */
export function applyEdits(tool: JsonObject, edits: Edit[]): JsonObject {
  const result = { ...tool };
  const copies = new Set<unknown>();
  const ownChild = (parent: JsonObject | undefined, key: string): JsonObject | undefined => {
    const child = parent && Object.hasOwn(parent, key) ? parent[key] : undefined;
    if (!parent || typeof child !== 'object' || child === null) return undefined;
    if (!copies.has(child)) {
      parent[key] = Array.isArray(child) ? [...child] : { ...(child as JsonObject) };
      copies.add(parent[key]);
    }
    return parent[key] as JsonObject;
  };

  for (const { path, value } of edits) {
    const parent = path.slice(0, -1).reduce(ownChild, result);
    const key = path.at(-1);
    if (!parent || key === undefined) continue;
    if (value === undefined) delete parent[key];
    else parent[key] = value;
  }
  return result;
}
