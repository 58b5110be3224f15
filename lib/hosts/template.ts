import type { KeyPath } from './files/outline';

export type ReferenceStatus = 'set' | 'default' | 'missing' | 'blanked' | 'unexpanded' | 'asked';

/** A `${…}` in a host's file, with what that host makes of it. */
export interface Reference {
  /** A `path` is one that the host knows itself, such as the project's folder. */
  kind: 'variable' | 'input' | 'path';
  name: string;
  source: string;
  fallback?: string;
  status: ReferenceStatus;
  /** What the host puts in its place. Undefined when it leaves the whole setting out. */
  value: string | undefined;
}

/** One string of a server's entry, split into literal text and references. */
export interface Template {
  /** Where it stands, from the entry. */
  key: KeyPath;
  parts: (string | Reference)[];
}

export type Expand = (text: string, key: KeyPath) => Template;

/** The names of the two paths that several hosts can refer to, each in its own syntax. */
export const PROJECT_PATH = 'project folder';
export const HOME_PATH = 'home folder';

/** Builds a host's expander from the pattern of its references, which must have the `g` flag. */
export function expander(
  pattern: RegExp,
  resolve: (match: RegExpMatchArray, key: KeyPath) => Reference | string,
): Expand {
  return (text, key) => {
    const parts: Template['parts'] = [];
    let position = 0;
    for (const match of text.matchAll(pattern)) {
      parts.push(text.slice(position, match.index), resolve(match, key));
      position = match.index + match[0].length;
    }
    return { key, parts: [...parts, text.slice(position)].filter((part) => part !== '') };
  };
}

type Variable = Pick<Reference, 'name' | 'source' | 'fallback'>;

/** Looks a variable up. One that is set but empty counts as set. */
export function variable(
  env: Record<string, string | undefined>,
  written: Variable,
  whenMissing: string | undefined,
): Reference {
  const value = Object.hasOwn(env, written.name) ? env[written.name] : undefined;
  if (value !== undefined) return { ...written, kind: 'variable', status: 'set', value };
  if (written.fallback !== undefined)
    return { ...written, kind: 'variable', status: 'default', value: written.fallback };
  return { ...written, kind: 'variable', status: 'missing', value: whenMissing };
}

export function knownPath(name: string, source: string, value: string): Reference {
  return { kind: 'path', name, source, status: 'set', value };
}

/** Another host's syntax, which this one passes on as it is written. */
export function unexpanded(source: string): Reference {
  const [, name = source, fallback] = /^\$\{(?:env:)?(\w+)(?::-(.*))?\}$/s.exec(source) ?? [];
  return { kind: 'variable', name, source, fallback, status: 'unexpanded', value: source };
}

export const ANY_REFERENCE = /\$\{([^{}]+)\}/g;

/** For hosts that have no variables. */
export const expandNothing: Expand = expander(ANY_REFERENCE, ([source]) => unexpanded(source));

export function referencesIn({ parts }: Template): Reference[] {
  return parts.filter((part) => typeof part !== 'string');
}

export function renderTemplate({ parts }: Template, render: (reference: Reference) => string): string {
  return parts.map((part) => (typeof part === 'string' ? part : render(part))).join('');
}

export function asWritten(template: Template): string {
  return renderTemplate(template, ({ source }) => source);
}

export function asExpanded(template: Template): string {
  return renderTemplate(template, ({ value }) => value ?? '');
}

/** The variable that stands for a value that a host asks for and keeps to itself. */
export function inputVariable(id: string): string {
  return `INPUT_${id.replace(/\W/g, '_').toUpperCase()}`;
}
