const MAX_NAME_CHARS = 80;

/**
 * Words that cannot name a function, names that generated files use, and names that Windows refuses for a file.
 * An exported `then` would be called by the very act of importing it.
 */
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends
  false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield async
  then require exports index client calltool server servers console tools con prn aux nul`.split(/\s+/),
);

export function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** `replace_lead_notes` and `API-get-user` become `replaceLeadNotes` and `apiGetUser`. Empty if it has no Latin letter or digit. */
export function camelCase(name: string): string {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? [];
  const joined = words.map((word) => capitalise(/[a-z]/.test(word) ? word : word.toLowerCase())).join('');
  return joined.replace(/^[A-Z]+(?=[A-Z][a-z])|^[A-Z]/, (start) => start.toLowerCase()).replace(/^\d/, '_$&');
}

/** Hands out identifiers that are also file names, and differ even on a disk that ignores case. */
export class Identifiers {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();

  /** `kind` stands in for an empty name, and follows a reserved one: `delete` becomes `deleteTool`. */
  take(wanted: string, kind: string): string {
    let base = wanted.slice(0, MAX_NAME_CHARS) || kind;
    if (RESERVED.has(base.toLowerCase()) || /^(com|lpt)\d$/i.test(base)) base += capitalise(kind);
    let name = base;
    let count = this.#counts.get(base.toLowerCase()) ?? 1;
    while (this.#taken.has(name.toLowerCase())) name = `${base}_${++count}`;
    this.#counts.set(base.toLowerCase(), count);
    this.#taken.add(name.toLowerCase());
    return name;
  }
}

export interface Named {
  /** Exactly as it was given. It always works as a key. */
  name: string;
  /** The key to write in a script: the name in camel case, unless that could mean another one too. */
  key: string;
  /** For its file and its types. */
  identifier: string;
}

/** Names siblings, whatever their order. Of several with the very same name, the first is kept. */
export function nameAll<Item extends { name: string }>(items: Item[], kind: string): Array<Item & Named> {
  const byName = new Map<string, Item>();
  for (const item of items) if (!byName.has(item.name)) byName.set(item.name, item);
  const claims = new Map<string, number>();
  const identifiers = new Identifiers();
  const identifierOf = new Map<string, string>();
  for (const name of [...byName.keys()].sort()) {
    const short = camelCase(name);
    claims.set(short, (claims.get(short) ?? 0) + 1);
    identifierOf.set(name, identifiers.take(short, kind));
  }
  return [...byName].map(([name, item]) => {
    const short = camelCase(name);
    const isClear = short !== '' && claims.get(short) === 1 && !byName.has(short);
    return { ...item, key: isClear ? short : name, identifier: identifierOf.get(name) ?? kind };
  });
}

export function keysOf({ key, name }: Named): string[] {
  return key === name ? [name] : [key, name];
}
