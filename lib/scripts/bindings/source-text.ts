import { stringifyJson } from '../../json/exact';
import { ExactNumber, isJsonObject, type JsonValue } from '../../json/value';

// Whatever a server wrote reaches generated code only through these functions.

/** Control characters, line separators and the marks that reorder text on screen. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/gu;

function escapeUnsafe(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function stringLiteral(text: string): string {
  return escapeUnsafe(JSON.stringify(text));
}

function isIdentifier(text: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(text);
}

/** A key in a type. A bare `new` would declare a constructor. */
export function typeKey(key: string): string {
  return isIdentifier(key) && key !== 'new' ? key : stringLiteral(key);
}

/** A key in an object literal, where any other spelling of `__proto__` would set the prototype. */
export function valueKey(key: string): string {
  return key === '__proto__' ? '["__proto__"]' : typeKey(key);
}

export function memberAccess(key: string | number): string {
  if (typeof key === 'number') return `[${key}]`;
  return isIdentifier(key) ? `.${key}` : `[${stringLiteral(key)}]`;
}

function indent(code: string): string {
  return code.replace(/^(?=.)/gm, '  ');
}

export function block(open: string, lines: string[], close: string): string {
  return lines.length === 0 ? open + close : `${open}\n${indent(lines.join('\n'))}\n${close}`;
}

/** One line that cannot end its comment, direct the compiler, or load an image in an editor's tooltip. */
function commentLine(text: string): string {
  return escapeUnsafe(text.replaceAll('\t', '  ').trimEnd())
    .replaceAll('*/', '*\\/')
    .replace(/(?<!\w)@(?=\w)/g, '\\@')
    .replaceAll('![', '!\\[');
}

export function lineComment(text: string): string {
  return `// ${commentLine(text)}`;
}

/** A doc comment with its line break, or nothing. */
export function docComment(paragraphs: Array<string | undefined>): string {
  const text = paragraphs.flatMap((paragraph) => paragraph?.trim() || []).join('\n');
  if (text === '') return '';
  const lines = text.split(/\r\n?|\n/).map(commentLine);
  if (lines.length === 1) return `/** ${lines[0]} */\n`;
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */\n`;
}

/** The type that holds just this value, or the nearest one. */
export function literalType(value: JsonValue): string {
  if (typeof value === 'string') return stringLiteral(value);
  if (value instanceof ExactNumber) return 'number';
  if (Array.isArray(value)) return 'any[]';
  return isJsonObject(value) ? '{ [key: string]: any }' : stringifyJson(value);
}
