import { parse as parsePath } from 'node:path';
import { LoupeError } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { asObject } from '../../json/value';
import { readContentLines } from './file-lines';
import { FORMAT_NAME, type TraceFile } from './format';
import { readNative } from './read-native';

/** Opens a trace file. It is read as its events are taken, so memory stays flat. `label` names it in messages. */
export function readTraceFile(path: string, label = path): TraceFile {
  const lines = readContentLines(path, label);
  try {
    const first = asObject(tryParseJson(lines.next().value?.text ?? ''));
    if (first?.format === FORMAT_NAME) return readNative(first, lines, label, parsePath(label).name);
    throw new LoupeError('invalid-input', `${label} is not a trace file.`, 'Make one with `traces export`.');
  } catch (error) {
    lines.return(undefined);
    throw error;
  }
}
