import { LoupeError } from '../errors';

// One pass over a word's pieces. A backslash is an escape only before a blank or a quote, so Windows paths survive.
const PIECE = /(\s+|\\\r?\n)|'([^']*)'|"((?:\\["\\](?=.*")|[^"])*)"|\\([ '"])|([^\s'"\\]+|\\)|(['"])/gs;
const OPERATOR = /^(\|\|?|&&?|;|\d?>>?(&\d)?|<)$/;

/** `$NAME` as the `${NAME}` that a config expands. */
function braceVariables(text: string): string {
  return text.replace(/(\\?)\$([A-Z_][A-Z\d_]*)\b/g, (_all, escape, name) =>
    escape ? `$${name}` : `\${${name}}`,
  );
}

/** Splits a command line into words as a shell would, but runs and expands nothing. */
export function splitCommandLine(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [, blank, single, double, escaped, bare, openQuote] of `${line} `.matchAll(PIECE)) {
    if (openQuote)
      throw new LoupeError(
        'invalid-input',
        `The command has a ${openQuote} that is never closed.`,
        'Close the quote.',
      );
    if (blank !== undefined) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else if (bare === undefined) {
      word = (word ?? '') + (single ?? escaped ?? braceVariables(double ?? '').replace(/\\(["\\])/g, '$1'));
    } else if (word === undefined && OPERATOR.test(bare)) {
      throw new LoupeError(
        'invalid-input',
        `The command uses ${bare}, which only a shell understands.`,
        "Give one command, or wrap it: sh -c '…'.",
      );
    } else
      word = (word ?? '') + braceVariables(word === undefined ? bare.replace(/^~(?=\/|$)/, '$HOME') : bare);
  }
  return words;
}

/** `KEY=value`, or `Name: value` with the separator `:`. */
function splitPair(text: string, separator: '=' | ':'): [string, string] {
  const at = text.indexOf(separator);
  const name = text.slice(0, Math.max(at, 0)).trim();
  const form = separator === '=' ? 'NAME=value' : "'Name: value'";
  if (!/^[^\s=:]+$/.test(name))
    throw new LoupeError(
      'invalid-input',
      `A ${separator === '=' ? 'variable' : 'header'} is not in the form ${form}.`,
      `Write it as ${form}.`,
    );
  return [name, separator === ':' ? text.slice(at + 1).trim() : text.slice(at + 1)];
}

export function pairsOf(lines: string[], separator: '=' | ':'): Record<string, string> | undefined {
  const pairs = lines.filter((line) => line.trim() !== '').map((line) => splitPair(line, separator));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}
