import { LoupeError, messageOf } from '../../errors';
import { excerpt } from '../../format';
import { parseJson } from '../../json/exact';
import { asArray, asNumber, asObject, asString, type JsonValue } from '../../json/value';
import { roleOf } from '../../protocol/messages';
import { MAX_MESSAGE_BYTES } from '../../wire/wire';
import { now, type TraceEvent } from '../events';
import { Directions } from './directions';
import { badLine, type FileLine } from './file-lines';
import type { FileSource, TraceFile } from './format';
import { type Unfold, unfoldNetworkEntry, unfoldProtocolEntry } from './inspector-entries';
import { eventSchema, misfitIn } from './schemas';

const EXPORT_NAME = /^inspector-(?:protocol(?:-(?:un)?pinned)?|network)-(.+)-\d{4}-\d\d-\d\dT/;
const HINT = "Export it again from the Inspector's Protocol or Network tab.";

interface Entry {
  at: number;
  answeredAt: number;
  isFromServer: boolean;
  unfold: Unfold;
}

/** It is one JSON value, so it is read whole. */
function readList(lines: Iterable<FileLine>, label: string): JsonValue[] {
  let text = '';
  for (const line of lines) {
    if (line.text === undefined) throw badLine(label, line, 'is not UTF-8 text');
    text += `${line.text}\n`;
    if (text.length > MAX_MESSAGE_BYTES)
      throw new LoupeError(
        'limit',
        `${label} is a JSON list of over 256 MiB.`,
        'Export less of it at a time.',
      );
  }
  try {
    return asArray(parseJson(text)) ?? [];
  } catch (error) {
    throw new LoupeError(
      'invalid-input',
      `${label} is not valid JSON: ${excerpt(messageOf(error), 100)}.`,
      HINT,
    );
  }
}

function entriesOf(list: JsonValue[], label: string): Entry[] {
  const directions = new Directions();
  const untimed = Math.floor(now());
  if (list.length === 0) throw new LoupeError('invalid-input', `${label} is an empty list.`, HINT);
  return list.map((item, index) => {
    const entry = asObject(item) ?? {};
    // A plain list of JSON-RPC messages is read as entries with nothing around them.
    const isBare = roleOf(entry) !== 'invalid' && entry.timestamp === undefined;
    const message = isBare ? entry : asObject(entry.message);
    const at = isBare ? untimed : (asNumber(entry.timestamp) ?? Date.parse(asString(entry.timestamp) ?? ''));
    const isNetwork = typeof entry.url === 'string';
    if (!(at >= 0) || (!message && !isNetwork))
      throw new LoupeError(
        'invalid-input',
        `Entry ${index + 1} of ${label} is not a message with a time.`,
        HINT,
      );
    const answeredAt = at + Math.max(0, asNumber(entry.duration) ?? 0);
    const status = asNumber(entry.responseStatus);
    if (misfitIn({ at: answeredAt, kind: 'http-response', detail: { status } }, eventSchema) !== undefined)
      throw new LoupeError(
        'invalid-input',
        `Entry ${index + 1} of ${label} has an impossible time, duration or status.`,
        HINT,
      );
    return {
      at,
      answeredAt,
      isFromServer: entry.origin === 'server',
      unfold: message ? unfoldProtocolEntry(entry, message, directions) : unfoldNetworkEntry(entry),
    };
  });
}

/** Times are whole milliseconds. Within one, an answer follows the server's other messages, and leads the client's. */
function inOrder(entries: Entry[]): TraceEvent[] {
  const events: TraceEvent[] = [];
  const answers: Array<{ at: number; emit: () => void }> = [];
  let clock = 0;
  const answerWhile = (isDue: (at: number) => boolean): void => {
    for (let next = answers.at(-1); next && isDue(next.at); next = answers.at(-1)) {
      clock = next.at;
      answers.pop()?.emit();
    }
  };
  for (const { at, answeredAt, isFromServer, unfold } of entries.toSorted((a, b) => a.at - b.at)) {
    answerWhile((due) => (isFromServer ? due < at : due <= at));
    clock = at;
    const emit = unfold((event) => events.push({ seq: events.length + 1, at: clock, ...event }));
    // Latest first, so that the next one due is at the end.
    if (emit)
      answers.splice(answers.findLastIndex((answer) => answer.at > answeredAt) + 1, 0, {
        at: answeredAt,
        emit,
      });
  }
  answerWhile(() => true);
  return events;
}

/** The official Inspector's export of its Protocol or Network tab. */
export function readInspectorExport(lines: Iterable<FileLine>, { label, stem }: FileSource): TraceFile {
  return {
    header: { source: 'import', name: stem, serverName: EXPORT_NAME.exec(stem)?.[1] ?? stem },
    events: inOrder(entriesOf(readList(lines, label), label)),
    ending: 'closed',
    warnings: [],
  };
}
