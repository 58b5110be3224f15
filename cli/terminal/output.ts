import { styleText } from 'node:util';
import { stringifyJson } from '@/lib/json/exact';

// C0 and C1 controls but for tab and newline, and the marks that reorder text.
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A server's or a file's text, with nothing left in it that a terminal would obey. */
export function safe(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, escapeCharacter);
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Makes `text` safe, and colours it on a terminal. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return stream.isTTY && stream.hasColors() ? styleText(style, safe(text)) : safe(text);
}

/** For lines made of `safe` and `paint` parts. */
export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

export function printJson(value: unknown): void {
  print(safe(stringifyJson(value, 2)));
}

/** A remark on stderr, which leaves stdout to the result. */
export function remark(text: string, style: Style = 'dim'): void {
  process.stderr.write(`${paint(style, text, process.stderr)}\n`);
}

export interface Column {
  title: string;
  align?: 'right';
}

/** Each cell is made safe and kept to one line. On a terminal, the last column is cut to fit. */
export function printTable(columns: Column[], rows: string[][]): void {
  const cells = [columns.map(({ title }) => title.toUpperCase()), ...rows].map((row) =>
    row.map((cell) => safe(cell).replace(/\s*\n\s*/g, ' ')),
  );
  const widths = columns.map((_, index) =>
    cells.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  const pad = (cell: string, index: number): string =>
    columns[index]?.align ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0);
  const room = process.stdout.columns || Number.POSITIVE_INFINITY;
  const [head = '', ...lines] = cells.map((row) => {
    const line = row.map(pad).join('  ').trimEnd();
    return line.length > room ? `${line.slice(0, room - 1)}…` : line;
  });
  print([paint('dim', head), ...lines].join('\n'));
}
