import { stringifyJson } from '../json/exact';
import { ExactNumber, type JsonValue } from '../json/value';
import { stringLiteral } from '../scripts/bindings/source-text';
import { valueOfResult } from '../scripts/result-value';
import type { Copy } from './copies';
import type { Piece } from './pieces';

/** A copy this near its source is taken for a slip, and one further off for an edit. */
const SLIP_SHARE = 0.95;

export interface Expression {
  code: string;
  /** The copies that it replaces. */
  passes: Copy[];
  /** What the reader of the script should know of it. */
  remark?: string;
}

/** The code that reads a piece out of its call's variable. */
export type Reach = (piece: Piece) => string;

export function scalarLiteral(value: JsonValue | undefined): string {
  if (typeof value === 'string') return stringLiteral(value);
  const isBig = value instanceof ExactNumber && /^-?\d{16,}$/.test(value.digits);
  return isBig ? `${value.digits}n as any` : stringifyJson(value ?? null);
}

function asText(piece: Piece, reach: Reach): string {
  if (piece.form === 'string') return reach(piece);
  const value = piece.form === 'printed' ? valueOfResult(piece.step.result) : undefined;
  const indent = [2, 4].find((spaces) => value && stringifyJson(value, spaces) === piece.text.trim());
  return `JSON.stringify(${reach(piece)}${indent ? `, null, ${indent}` : ''})`;
}

/** Whole sources, with the text that the model wrote between them. */
function joined(text: string, copies: Copy[], reach: Reach): Expression {
  const parts: string[] = [];
  const passes: Copy[] = [];
  let position = 0;
  for (const copy of copies) {
    const start = text.indexOf(copy.piece.text, position);
    if (start === -1) continue;
    if (start > position) parts.push(stringLiteral(text.slice(position, start)));
    parts.push(asText(copy.piece, reach));
    passes.push(copy);
    position = start + copy.piece.text.length;
  }
  if (position < text.length) parts.push(stringLiteral(text.slice(position)));
  return { code: parts.join(' + '), passes };
}

function slip(copy: Copy, code: string): Expression | undefined {
  if (Math.min(copy.sourceShare, copy.copyShare) < SLIP_SHARE) return undefined;
  return {
    code,
    passes: [copy],
    remark: 'The recorded copy differed a little. This passes the source as it is.',
  };
}

function textExpression(copy: Copy, copies: Copy[], reach: Reach): Expression | undefined {
  const wholes = copies.filter(({ difference }) => !difference);
  if (wholes.length > 0) return joined(copy.text, wholes, reach);
  const source = asText(copy.piece, reach);
  if (copy.fidelity !== 'excerpt') return slip(copy, source);
  const start = copy.piece.text.indexOf(copy.text);
  const remark = 'Only this part was copied. Its place may move when the source changes.';
  return (
    slip(copy, source) ?? {
      code: `${source}.slice(${start}, ${start + copy.text.length})`,
      passes: [copy],
      remark,
    }
  );
}

/** Code that gives one argument from the results that it repeats. Nothing where it has to stay as it was written. */
export function expressionFor(copies: Copy[], reach: Reach): Expression | undefined {
  const [copy] = copies;
  if (!copy) return undefined;
  if (copy.form === 'data')
    return copy.fidelity === 'exact'
      ? { code: reach(copy.piece), passes: [copy] }
      : slip(copy, reach(copy.piece));
  const text = textExpression(copy, copies, reach);
  if (!text || copy.form === 'string') return text;
  return { ...text, code: `${copy.fidelity === 'wrapped' ? `(${text.code})` : text.code}.split("\\n")` };
}
