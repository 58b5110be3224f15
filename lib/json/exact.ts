import { ExactNumber, type JsonValue } from './value';

// The native parser and printer do the work; awkward numbers pass through them as marked strings.
// No server sees the mark, so it need only be unlikely, and `crypto` is slow to load.
const MARK = `exact-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED_NUMBER = new RegExp(`"${MARK}([^"]+)"`, 'g');
const NUMBER = /-?\d[\d.eE+-]*/y;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** The index just past the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function markAwkwardNumbers(validJson: string): string | undefined {
  let marked = '';
  let copied = 0;
  for (let index = 0; index < validJson.length;) {
    const code = validJson.charCodeAt(index);
    if (code === QUOTE) index = endOfString(validJson, index);
    else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      NUMBER.lastIndex = index;
      NUMBER.test(validJson);
      const digits = validJson.slice(index, NUMBER.lastIndex);
      if (String(Number(digits)) !== digits) {
        marked += `${validJson.slice(copied, index)}"${MARK}${digits}"`;
        copied = NUMBER.lastIndex;
      }
      index = NUMBER.lastIndex;
    } else index++;
  }
  return copied === 0 ? undefined : marked + validJson.slice(copied);
}

/** `JSON.parse` that keeps every number's digits. Throws the native `SyntaxError`. */
export function parseJson(text: string): JsonValue {
  const rounded = JSON.parse(text);
  const marked = markAwkwardNumbers(text);
  if (marked === undefined) return rounded;
  return JSON.parse(marked, (_key, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value,
  );
}

export function tryParseJson(text: string): JsonValue | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify` that writes an `ExactNumber` as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  let hasExactNumbers = false;
  ExactNumber.print = (digits) => {
    hasExactNumbers = true;
    return MARK + digits;
  };
  try {
    const text = JSON.stringify(value, null, indent);
    return hasExactNumbers ? text.replace(MARKED_NUMBER, '$1') : text;
  } finally {
    ExactNumber.print = undefined;
  }
}
