export const MAX_HITS = 1000;

/** A place that a search or a query found. */
export interface Hit {
  /** The payload that it is in. */
  pointer: string;
  /** A pointer inside that payload's JSON, or a character of its text. */
  place: string | number;
  /** The place in words: a JSONPath, or a line. */
  where: string;
  text: string;
}

export interface Hits {
  total: number;
  /** The first `MAX_HITS`. */
  hits: Hit[];
}

export type Keys = Array<string | number>;

export function jsonPathOf(keys: Keys): string {
  const steps = keys.map((key) =>
    typeof key === 'string' && /^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return `$${steps.join('')}`.slice(0, 300);
}

/** Tells a JSONPath query from a search for `$5` or `$ref`. */
export function isQuery(term: string): boolean {
  return /^\$([.[]|$)/.test(term);
}
