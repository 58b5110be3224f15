import { looksGenerated } from '../handles/names';
import { isEpochTime, isTimestamp, TIMESTAMP } from './timestamps';

const PLACEHOLDER = String.raw`\{\{masked:[\w.-]+\}\}`;
const PIECE = new RegExp(String.raw`(${PLACEHOLDER}|${TIMESTAMP}(?!\w)|\d{10}\.\d+|\w[\w-]*)`);

/** Text cut at its words, ids and timestamps. Those are at the odd indexes, and what is between them at the even ones. */
export function piecesOf(text: string): string[] {
  return text.split(PIECE);
}

export function mayVary(piece: string): boolean {
  return looksGenerated(piece) || isTimestamp(piece) || isEpochTime(piece);
}

/** Text without the parts that may differ from run to run. */
export function skeletonOf(text: string): string {
  return piecesOf(text)
    .map((piece, index) => (index % 2 === 1 && mayVary(piece) ? '§' : piece))
    .join('');
}

export function hasPlaceholder(text: string): boolean {
  return text.includes('{{masked:');
}

/** Whether `text` is what `masked` could have been before its credentials became placeholders. */
export function fitsMasked(masked: string, text: string): boolean {
  const [first = '', ...rest] = masked.split(new RegExp(PLACEHOLDER));
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position + 1);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.endsWith(last) && text.length - last.length > position;
}
