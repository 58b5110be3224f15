import { plural } from '../../format';
import { tryParseJson } from '../../json/exact';
import { messagesIn } from '../../protocol/messages';
import { type NewEvent, now, type TraceEvent } from '../events';
import { Directions } from './directions';
import { type FileLine, parseLines } from './file-lines';
import type { FileSource, TraceFile } from './format';

/** JSON-RPC messages, one a line, from either side or both. */
export function readRpcLines(lines: Iterable<FileLine>, { label, stem }: FileSource): TraceFile {
  const directions = new Directions();
  const at = Math.floor(now());
  let strayCount = 0;

  const parse = (raw: string): NewEvent | undefined => {
    const frame = tryParseJson(raw);
    const isBrokenJson = frame === undefined && /^(\{|\[\s*(\{|$))/.test(raw);
    if (isBrokenJson) return undefined;
    const [direction] = messagesIn(frame).map((message) => directions.of(message));
    if (direction) return { kind: 'message', direction, raw };
    strayCount++;
    return { kind: 'stdout', direction: 'to-client', raw };
  };
  const onTorn = (warning: string): void => {
    file.ending = 'cut-off';
    file.warnings.push(warning);
  };
  function* events(): Generator<TraceEvent> {
    let seq = 0;
    for (const event of parseLines(lines, parse, { label, onTorn })) yield { seq: ++seq, at, ...event };
    if (strayCount > 0)
      file.warnings.push(
        `Kept as the server's output, since it is not JSON-RPC: ${plural(strayCount, 'line')}.`,
      );
  }
  const file: TraceFile = {
    header: { source: 'import', serverName: stem, startedAt: at },
    events: events(),
    ending: 'closed',
    warnings: [
      `${label} has no times, so every duration is zero. Directions were worked out from the methods.`,
    ],
  };
  return file;
}
