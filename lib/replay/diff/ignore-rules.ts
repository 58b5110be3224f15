import { exec, type JsonValue as PlainJson } from 'jsonpath-rfc9535';
import { LoupeError } from '../../errors';
import type { JsonValue } from '../../json/value';
import { type Path, quoteInPath, unfoldJson } from '../documents';
import type { Change } from './json-diff';

export interface IgnoreRule {
  /** The tool, prompt, resource or method that it is limited to. */
  subject?: string;
  path: string;
}

/** A rule is a JSONPath, after an optional `TOOL:`. */
export function parseIgnoreRule(text: string): IgnoreRule {
  const split = text.startsWith('$') ? -1 : text.indexOf(':$');
  const rule = { subject: split > 0 ? text.slice(0, split) : undefined, path: text.slice(split + 1) };
  try {
    exec({}, rule.path, () => {});
    return rule;
  } catch {
    throw new LoupeError(
      'usage',
      `"${text}" is not an ignore rule.`,
      'Write a JSONPath such as $..updatedAt, or limit it to one tool as get_order:$.structuredContent.eta.',
    );
  }
}

/** The library gives keys as they are escaped in a normalised path. */
function escaped(path: Path): Path {
  return path.map((key) => (typeof key === 'string' ? quoteInPath(key).slice(1, -1) : key));
}

function coverage(document: JsonValue, rules: IgnoreRule[]): (path: Path) => boolean {
  const covered = new Set<string>();
  const unfolded = unfoldJson(document) as PlainJson;
  for (const rule of rules) exec(unfolded, rule.path, (_value, path) => covered.add(path.join('\n')));
  return (path) =>
    covered.has('') ||
    escaped(path).some((_key, end, keys) => covered.has(keys.slice(0, end + 1).join('\n')));
}

/** Whether a rule covers a change. A rule covers all that is inside what it selects, on either side. */
export function ignoredBy(
  rules: IgnoreRule[],
  before: JsonValue,
  after: JsonValue,
): (change: Change) => boolean {
  let sides: Array<(path: Path) => boolean> | undefined;
  return ({ beforePath, afterPath }) => {
    if (rules.length === 0) return false;
    sides ??= [coverage(before, rules), coverage(after, rules)];
    return Boolean(sides[0]?.(beforePath) || sides[1]?.(afterPath));
  };
}
