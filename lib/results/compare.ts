import { createHash } from 'node:crypto';
import { structuredPatch } from 'diff';
import { placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { formatBytes } from '../format';
import { stringifyJson } from '../json/exact';
import { valueAtPointer } from '../json/pointer';
import { isJsonObject, type JsonValue, valueAt } from '../json/value';
import type { Answer } from './answer';
import type { Block } from './blocks';

const MAX_ROWS = 2000;
const MAX_ROW_LENGTH = 400;
const TIME_LIMIT_MS = 5000;

export interface DiffRow {
  kind: 'same' | 'removed' | 'added' | 'gap';
  text: string;
}

export interface Difference {
  added: number;
  removed: number;
  /** The first `MAX_ROWS`. */
  rows: DiffRow[];
  isCut: boolean;
}

function withSortedKeys(value: JsonValue | undefined): JsonValue | undefined {
  if (Array.isArray(value)) return value.map((item) => withSortedKeys(item) ?? null);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, withSortedKeys(value[key])]),
  );
}

function jsonLines(value: JsonValue | undefined): string {
  return stringifyJson(withSortedKeys(value) ?? null, 2);
}

function bodyOf(answer: Answer, block: Block): string {
  if (block.kind === 'link') return jsonLines(valueAtPointer(answer.response, block.pointer));
  if (block.kind === 'text')
    return block.form === 'json' ? jsonLines(answer.jsonAt(block.pointer)) : answer.textAt(block.pointer);
  return `${formatBytes(block.bytes)}, SHA-256 ${createHash('sha256')
    .update(block.data ?? '')
    .digest('hex')}`;
}

/** An answer as lines worth comparing: JSON is spread out with its keys sorted, and binary data stands as its hash. */
export function answerLines(answer: Answer): string {
  const { result, error } = answer.response;
  if (error !== undefined) return `── Protocol error\n${jsonLines(error)}`;
  const sections = answer.blocks.map((block) => {
    const heading = [block.title, block.note, block.uri, block.mimeType].filter(Boolean).join(' · ');
    return `── ${heading}\n${bodyOf(answer, block)}`;
  });
  return [...(valueAt(result, 'isError') === true ? ['── Tool error'] : []), ...sections].join('\n');
}

/** Long lines are cut to where they start to differ from their counterpart, so that the change stays in view. */
function shorten(line: string, counterpart = ''): string {
  if (line.length <= MAX_ROW_LENGTH) return line;
  let same = 0;
  while (same < line.length && line[same] === counterpart[same]) same++;
  const start = Math.max(0, same - 40);
  return `${start > 0 ? '…' : ''}${line.slice(start, start + MAX_ROW_LENGTH)}…`;
}

function rowsOf(lines: string[]): DiffRow[] {
  const changed = (sign: string): string[] =>
    lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
  const counterparts = { removed: changed('+').values(), added: changed('-').values() };
  return lines.slice(0, MAX_ROWS + 1).map((line) => {
    if (line[0] === ' ') return { kind: 'same', text: shorten(line.slice(1)) };
    const kind = line[0] === '+' ? 'added' : 'removed';
    return { kind, text: shorten(line.slice(1), counterparts[kind].next().value) };
  });
}

export function compareLines(before: string, after: string): Difference {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 3,
    timeout: TIME_LIMIT_MS,
  });
  if (!patch)
    throw new LoupeError(
      'limit',
      `The two differ in too many lines to compare within ${TIME_LIMIT_MS / 1000} s.`,
      'Download both, and compare the files.',
    );
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  const rows = patch.hunks
    .slice(0, MAX_ROWS)
    .flatMap((hunk): DiffRow[] => [
      ...(hunk.newStart > 1 ? [{ kind: 'gap' as const, text: `line ${hunk.newStart}` }] : []),
      ...rowsOf(hunk.lines),
    ]);
  return {
    added: lines.filter((line) => line[0] === '+').length,
    removed: lines.filter((line) => line[0] === '-').length,
    rows: rows.slice(0, MAX_ROWS),
    isCut: rows.length > MAX_ROWS,
  };
}

export interface ComparedCall {
  args: JsonValue;
  answer: Answer;
}

export interface Comparison {
  args: Difference;
  answer: Difference;
  /** Two placeholders look the same whatever they stand for. */
  hasMasked: boolean;
}

export function compareCalls(before: ComparedCall, after: ComparedCall): Comparison {
  const args = [jsonLines(before.args), jsonLines(after.args)] as const;
  const answers = [answerLines(before.answer), answerLines(after.answer)] as const;
  return {
    args: compareLines(...args),
    answer: compareLines(...answers),
    hasMasked: [...args, ...answers].some((text) => placeholdersIn(text).length > 0),
  };
}
