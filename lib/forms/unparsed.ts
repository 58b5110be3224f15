import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { endOfString, parseJson, stringifyJson } from '../json/exact';
import { childPointer } from '../json/pointer';
import { isJsonObject, type JsonValue, numberFromDigits } from '../json/value';
import { isNumberText } from './decimal';
import type { Issue } from './issues';

// Text that is not yet a value, such as `1e` or `{"a":`, takes the value's place in a draft as a marked
// string. So the last good value can never be sent in its stead, and the text moves with its list item.
const MARK = 'unparsed-7f3c9a1e:';

const MAX_VALUE_DEPTH = 256;

interface Unparsed {
  text: string;
  message: string;
  row?: number;
}

function mark(unparsed: Unparsed): string {
  return MARK + JSON.stringify(unparsed);
}

export function asUnparsed(value: JsonValue | undefined): Unparsed | undefined {
  return typeof value === 'string' && value.startsWith(MARK)
    ? JSON.parse(value.slice(MARK.length))
    : undefined;
}

export function readNumber(text: string): JsonValue {
  const digits = text.trim();
  return isNumberText(digits)
    ? numberFromDigits(digits)
    : mark({ text, message: 'Must be a number, such as 12, -0.5 or 1e9.' });
}

function describeSyntaxError(text: string): string {
  if (/^\s*\p{L}/u.test(text)) return 'Is not valid JSON: text needs double quotes.';
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return 'Is not valid JSON.';
  const lines = text.slice(0, first.offset).split('\n');
  const reason = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return `Is not valid JSON: ${reason} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`;
}

function nestsTooDeeply(text: string): boolean {
  for (let index = 0, depth = 0; index < text.length;) {
    const character = text[index];
    if (character === '[' || character === '{') depth++;
    if (character === ']' || character === '}') depth--;
    if (depth > MAX_VALUE_DEPTH) return true;
    index = character === '"' ? endOfString(text, index) : index + 1;
  }
  return false;
}

export function readJson(text: string): JsonValue {
  if (nestsTooDeeply(text))
    return mark({ text, message: `Is nested past the limit of ${MAX_VALUE_DEPTH} levels.` });
  try {
    return parseJson(text);
  } catch {
    return mark({ text, message: describeSyntaxError(text) });
  }
}

/** An object cannot hold a key twice, so the second is held apart by its row until the user renames one. */
export function repeatedKey(name: string, row: number): string {
  return mark({ text: JSON.stringify(name), message: 'This key is already in use.', row });
}

export function typedKey(key: string): string {
  const repeated = asUnparsed(key);
  return repeated ? JSON.parse(repeated.text) : key;
}

/** Every place in a draft whose text is not yet a value. */
export function unparsedIssues(draft: JsonValue | undefined, pointer = ''): Issue[] {
  const unparsed = asUnparsed(draft);
  if (unparsed) return [{ pointer, message: unparsed.message }];
  if (!Array.isArray(draft) && !isJsonObject(draft)) return [];
  return Object.entries(draft).flatMap(([key, child]) =>
    unparsedIssues(asUnparsed(key) ? key : child, childPointer(pointer, key)),
  );
}

function replaceMarks(json: string, write: (text: string) => string): string {
  let replaced = '';
  let copied = 0;
  for (let start = json.indexOf(`"${MARK}`); start !== -1; start = json.indexOf(`"${MARK}`, copied)) {
    const end = endOfString(json, start);
    replaced += json.slice(copied, start) + write(asUnparsed(JSON.parse(json.slice(start, end)))?.text ?? '');
    copied = end;
  }
  return replaced + json.slice(copied);
}

/** A draft as JSON text, with unparsed text standing in it as typed. */
export function draftText(draft: JsonValue, indent?: number): string {
  return replaceMarks(stringifyJson(draft, indent), (text) => text);
}

/** A draft as a plain value, with unparsed text as strings. */
export function draftValue(draft: JsonValue): JsonValue {
  return unparsedIssues(draft).length === 0
    ? draft
    : parseJson(replaceMarks(stringifyJson(draft), JSON.stringify));
}
