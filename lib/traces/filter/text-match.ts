import { excerpt } from '../../format';

const ESCAPE = /\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g;
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
/** A message's own strings, and the JSON that a tool wrote into one of them. */
const ESCAPE_LEVELS = 2;

function unescapeJson(text: string): string {
  return text.replace(ESCAPE, (_all, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (CONTROLS[letter] ?? letter),
  );
}

/** Where a payload holds the text, in any case, and whether or not its writer escaped it as `\u8ba2\u5355`. */
function findText(payload: string, text: string): { spelling: string; index: number } | undefined {
  const sought = text.toLowerCase();
  let spelling = payload;
  for (let level = 0; ; level++) {
    const index = spelling.toLowerCase().indexOf(sought);
    if (index >= 0) return { spelling, index };
    if (level === ESCAPE_LEVELS || !spelling.includes('\\')) return undefined;
    spelling = unescapeJson(spelling);
  }
}

export function holdsText(payload: string, text: string): boolean {
  return findText(payload, text) !== undefined;
}

const LEAD = 24;

/** The text among its neighbours, in one line. */
export function snippetOf(payload: string, text: string): string | undefined {
  const found = findText(payload, text);
  if (!found) return undefined;
  const start = Math.max(0, found.index - LEAD);
  return (start > 0 ? '…' : '') + excerpt(found.spelling.slice(start, start + 1000), 200);
}
