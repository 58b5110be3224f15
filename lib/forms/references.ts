import { pointerKeys, valueAtPointer } from '../json/pointer';
import { asString, isJsonObject, type JsonObject, type JsonValue } from '../json/value';

const ROOT_ADDRESS = 'schema://local/root';

function resolveAddress(reference: string, base: string): { document: string; fragment: string } | undefined {
  const [path = '', fragment = ''] = reference.split('#');
  try {
    return {
      document: path === '' ? base : new URL(path, base).href,
      fragment: decodeURIComponent(fragment),
    };
  } catch {
    return undefined;
  }
}

/** Follows `$ref` inside one schema, by pointer, anchor or `$id`. Nothing is ever fetched. */
export class References {
  readonly #byAddress = new Map<string, JsonValue>();
  readonly #bases = new Map<JsonObject, string>();

  constructor(root: JsonValue) {
    this.#byAddress.set(ROOT_ADDRESS, root);
    const pending: Array<[JsonValue | undefined, string]> = [[root, ROOT_ADDRESS]];
    for (const [value, outerBase] of pending) {
      if (!isJsonObject(value) && !Array.isArray(value)) continue;
      const base = isJsonObject(value) ? this.#register(value, outerBase) : outerBase;
      for (const child of Object.values(value)) pending.push([child, base]);
    }
  }

  #register(schema: JsonObject, outerBase: string): string {
    const id = typeof schema.$id === 'string' ? resolveAddress(schema.$id, outerBase) : undefined;
    const base = id?.document ?? outerBase;
    if (!this.#byAddress.has(base)) this.#byAddress.set(base, schema);
    for (const anchor of [id?.fragment, asString(schema.$anchor), asString(schema.$dynamicAnchor)])
      if (anchor) this.#byAddress.set(`${base}#${anchor}`, schema);
    this.#bases.set(schema, base);
    return base;
  }

  follow(reference: string, from: JsonObject): { target: JsonValue; name?: string } | { problem: string } {
    const dangling = { problem: `The reference ${reference} leads nowhere.` };
    const address = resolveAddress(reference, this.#bases.get(from) ?? ROOT_ADDRESS);
    if (!address) return dangling;
    const { document, fragment } = address;
    if (!this.#byAddress.has(document))
      return { problem: `The reference ${reference} is outside this schema, and is never fetched.` };

    const isAnchor = fragment !== '' && !fragment.startsWith('/');
    const target = isAnchor
      ? this.#byAddress.get(`${document}#${fragment}`)
      : valueAtPointer(this.#byAddress.get(document), fragment);
    if (target === undefined) return dangling;
    return { target, name: isAnchor ? fragment : pointerKeys(fragment).at(-1) };
  }
}
