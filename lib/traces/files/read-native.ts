import type * as z from 'zod/mini';
import { LoupeError } from '../../errors';
import { formatCount } from '../../format';
import { asNumber, asObject, type JsonObject } from '../../json/value';
import type { TraceEvent } from '../events';
import { badLine, type FileLine, parseLines } from './file-lines';
import { type FileSource, FORMAT_VERSION, type TraceFile } from './format';
import { eventSchema, headerSchema, misfitIn } from './schemas';

const REMEMBERED_MOVES = 20_000;

function checkVersion(header: JsonObject, label: string): void {
  const version = asNumber(header.version);
  if (version === FORMAT_VERSION) return;
  if (version !== undefined && version > FORMAT_VERSION)
    throw new LoupeError(
      'invalid-input',
      `${label} is in version ${version} of the trace format, which is newer than this Loupe reads (version ${FORMAT_VERSION}).`,
      'Update Loupe, then try again.',
    );
  throw new LoupeError('invalid-input', `${label} has no valid format version.`, 'Export the file again.');
}

function parseEvent(text: string, line: FileLine, label: string): TraceEvent | undefined {
  let event: TraceEvent;
  try {
    event = JSON.parse(text);
  } catch {
    return undefined;
  }
  const field = misfitIn(event, eventSchema);
  if (field !== undefined)
    throw badLine(label, line, `is not a trace event${field && `: its "${field}" is missing or wrong`}`);
  if (event.kind === 'message' && (!event.direction || (event.raw ?? event.rawBase64) === undefined))
    throw badLine(label, line, 'is a message without its "direction" or its "raw" text');
  return event;
}

/** Where lines were taken out or added by hand, events get new numbers, and their links follow. */
function* renumber(events: Iterable<TraceEvent>): Generator<TraceEvent> {
  const moves = new Map<number, number>();
  let untouched = 0;
  let seq = 0;
  for (const event of events) {
    seq++;
    if (event.seq === seq && untouched === seq - 1) {
      untouched = seq;
      yield event;
      continue;
    }
    const follow = (link?: number): number | undefined =>
      link === undefined ? undefined : (moves.get(link) ?? (link <= untouched ? link : undefined));
    const { detail } = event;
    yield {
      ...event,
      seq,
      detail: detail && { ...detail, exchange: follow(detail.exchange), message: follow(detail.message) },
    };
    if (event.direction !== 'to-server') continue;
    moves.delete(event.seq);
    moves.set(event.seq, seq);
    if (moves.size > 2 * REMEMBERED_MOVES)
      for (const old of [...moves.keys()].slice(0, REMEMBERED_MOVES)) moves.delete(old);
  }
}

/** Loupe's own format, from its parsed first line and the lines after it. */
export function readNative(
  first: JsonObject,
  lines: Iterable<FileLine>,
  { label, stem }: FileSource,
): TraceFile {
  checkVersion(first, label);
  const given: z.infer<typeof headerSchema> = JSON.parse(JSON.stringify(first));
  const field = misfitIn(given, headerSchema);
  if (field !== undefined)
    throw new LoupeError(
      'invalid-input',
      `The header of ${label} has a wrong "${field}".`,
      'Export the file again.',
    );

  const cutOff = (warning: string): void => {
    file.ending = 'cut-off';
    file.warnings.push(warning);
  };
  function* events(): Generator<TraceEvent> {
    let count = 0;
    const parsed = parseLines(lines, (text, line) => parseEvent(text, line, label), {
      label,
      onTorn: cutOff,
    });
    for (const event of renumber(parsed)) {
      count++;
      yield event;
    }
    const { eventCount = 0 } = given;
    if (count < eventCount)
      cutOff(
        `${label} holds ${formatCount(count)} of the ${formatCount(eventCount)} events that were exported.`,
      );
  }
  const file: TraceFile = {
    header: {
      source: 'import',
      name: given.name,
      serverName: given.serverName ?? stem,
      startedAt: given.startedAt,
      config: given.config,
      meta: { original: { source: given.source, meta: asObject(first.meta) } },
    },
    events: events(),
    ending: given.ending ?? 'closed',
    warnings: [],
  };
  return file;
}
