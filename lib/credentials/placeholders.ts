/** A secret that a connection was set up with, under the name that stands for it in traces. */
export interface Credential {
  name: string;
  value: string;
}

/** A shorter value is masked only where it was set, since it would also match ordinary text. */
export const MIN_MASKED_LENGTH = 8;

const PLACEHOLDER = /\{\{masked:([\w.-]+)\}\}/g;

/** The name of a header, variable or query key, as a placeholder can hold it. */
export function placeholderName(foundAs: string): string {
  return foundAs.replace(/[^\w.-]/g, '_');
}

export function placeholderFor(name: string): string {
  return `{{masked:${name}}}`;
}

/** The names of the credentials that are masked in `text`. */
export function placeholdersIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name))];
}

/** A placeholder for which `valueOf` has nothing stays as it is. */
export function fillPlaceholders(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(PLACEHOLDER, (placeholder, name: string) => valueOf(name) ?? placeholder);
}
