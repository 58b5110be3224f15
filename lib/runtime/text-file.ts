import { readFileSync } from 'node:fs';
import { LoupeError, messageOf, systemCodeOf } from '../errors';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function unreadableFile(path: string, error: unknown): LoupeError {
  const reason = REASONS[systemCodeOf(error) ?? ''] ?? messageOf(error);
  return new LoupeError('invalid-input', `Cannot read ${path}: ${reason}.`, 'Check the path and the file.');
}

/** Reads a user's UTF-8 file, without its byte order mark. */
export function readTextFile(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof TypeError)
      throw new LoupeError('invalid-input', `${path} is not UTF-8 text.`, 'Save it as UTF-8 and try again.');
    throw unreadableFile(path, error);
  }
}
