import { parse as parsePath } from 'node:path';
import { LoupeError } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { asObject, type JsonValue } from '../../json/value';
import { messagesIn } from '../../protocol/messages';
import { type FileLine, readContentLines } from './file-lines';
import { FORMAT_NAME, type TraceFile } from './format';
import { readInspectorExport } from './read-inspector';
import { readNative } from './read-native';
import { readRpcLines } from './read-rpc-lines';

/** A capture of a server's output may open with a banner. */
const MAX_LINES_BEFORE_A_MESSAGE = 100;
const OPENS_A_LIST = /^\[\s*(\{|\]|$)/;

function unrecognised(label: string, first: FileLine | undefined): LoupeError {
  const hint =
    "Loupe opens its own trace files, the Inspector's protocol and network exports, and JSON-RPC messages, one a line.";
  if (!first) return new LoupeError('invalid-input', `${label} is empty.`, hint);
  if (first.text === undefined)
    return new LoupeError('invalid-input', `${label} is not UTF-8 text.`, 'Unpack it, or save it as UTF-8.');
  if (first.text.includes(`"${FORMAT_NAME}"`))
    return new LoupeError('invalid-input', `The header of ${label} is torn.`, 'Export the file again.');
  return new LoupeError('invalid-input', `${label} is not a trace.`, hint);
}

/** A batch holds what one side says at one time, unlike a list of a whole conversation. */
function isBatch(list: JsonValue | undefined): boolean {
  const messages = messagesIn(list);
  const sides = new Set(messages.map(({ method }) => method === undefined));
  return sides.size === 1 && messages.every(({ jsonrpc }) => jsonrpc !== undefined);
}

function recognise(rest: Generator<FileLine>, label: string): TraceFile {
  const source = { label, stem: parsePath(label).name };
  const seen: FileLine[] = [];
  function* all(): Generator<FileLine> {
    yield* seen;
    yield* rest;
  }
  while (seen.length < MAX_LINES_BEFORE_A_MESSAGE) {
    const { done, value: line } = rest.next();
    if (done) break;
    seen.push(line);
    const parsed = tryParseJson(line.text ?? '');
    const header = asObject(parsed);
    if (seen.length === 1 && header?.format === FORMAT_NAME) return readNative(header, rest, source);
    if (seen.length === 1 && OPENS_A_LIST.test(line.text ?? '') && !isBatch(parsed))
      return readInspectorExport(all(), source);
    if (messagesIn(parsed).length > 0) return readRpcLines(all(), source);
    // Some other JSON, in which a line may happen to look like a message.
    if (line.text === '{') break;
  }
  throw unrecognised(label, seen[0]);
}

/**
 * Opens a file of any kind that Loupe imports, which it tells by the content. Lines are read as the events are
 * taken, so memory stays flat. `label` names the file in messages.
 */
export function readTraceFile(path: string, label = path): TraceFile {
  const lines = readContentLines(path, label);
  try {
    return recognise(lines, label);
  } catch (error) {
    lines.return(undefined);
    throw error;
  }
}
