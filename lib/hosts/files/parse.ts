import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { parse as parseTomlValue, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import { type Outline, outlineJson, outlineToml, outlineYaml } from './outline';

/** `syntax` breaks every reader. The others are read here, though some hosts refuse them. */
export interface Flaw {
  kind: 'syntax' | 'comment' | 'trailing-comma';
  offset: number;
  message?: string;
}

export interface Parsed {
  value: unknown;
  flaws: Flaw[];
  /** Built only when a line or an edit is wanted. */
  outline: () => Outline | undefined;
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}

function parseLenientJson(text: string): Omit<Parsed, 'outline'> {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const value = root ? structuredClone(getNodeValue(root)) : {};
  const [error] = errors;
  if (error) return { value, flaws: [{ kind: 'syntax', offset: error.offset, message: inWords(error) }] };

  const firstOffsets = new Map<Flaw['kind'], number>();
  const note = (kind: Flaw['kind'], offset: number): void => {
    if (!firstOffsets.has(kind)) firstOffsets.set(kind, offset);
  };
  let lastComma = 0;
  const onSeparator = (_character: string, offset: number): void => {
    lastComma = offset;
  };
  // The text is sound when trailing commas are allowed, so without them each error is one.
  const onError = (): void => note('trailing-comma', lastComma);
  visit(
    text,
    { onComment: (offset) => note('comment', offset), onSeparator, onError },
    { allowEmptyContent: true },
  );
  return { value, flaws: [...firstOffsets].map(([kind, offset]) => ({ kind, offset })) };
}

function parseJsonText(text: string): Parsed {
  const outline = (): Outline | undefined => outlineJson(text);
  try {
    return { value: JSON.parse(text), flaws: [], outline };
  } catch {
    return { ...parseLenientJson(text), outline };
  }
}

function parseTomlText(text: string): Parsed {
  try {
    const value = structuredClone(parseTomlValue(text, { integersAsBigInt: 'asNeeded' }));
    return { value, flaws: [], outline: () => outlineToml(text) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = text.split('\n', error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    // The rest of the message quotes the file, which may hold a secret.
    const message = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    return { value: {}, flaws: [{ kind: 'syntax', offset, message }], outline: () => undefined };
  }
}

/** Reads the YAML between a Markdown file's first two `---` lines. */
function parseFrontMatter(text: string): Parsed {
  const lines = text.replace(/\r(?!\n)/g, '\n');
  const [, opening = '', body = ''] = /^( ?---[ \t]*\r?\n)(.*?)^---[ \t]*\r?$/msy.exec(lines) ?? [];
  // Blanking the opening line keeps every offset true of the file.
  const yaml = opening.replace(/[^\r\n]/g, ' ') + body;
  const document = parseDocument(yaml, { prettyErrors: false });
  const flaws = document.errors
    .slice(0, 1)
    .map(({ pos, message }): Flaw => ({ kind: 'syntax', offset: pos[0], message }));
  return { value: document.toJS() ?? {}, flaws, outline: () => outlineYaml(yaml) };
}

export const PARSERS = { json: parseJsonText, toml: parseTomlText, markdown: parseFrontMatter };
export type Format = keyof typeof PARSERS;
