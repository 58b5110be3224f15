import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringifyJson, tryParseJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import { textOf } from '../traces/events';
import { LineSplitter } from '../wire/lines';
import { answerFrame } from './frames';
import type { MockServer } from './mock-server';
import { Peer } from './peer';

/** Serves until the input ends. What can be answered at once still is; what would take longer is dropped. */
export async function serveOnStdio(mock: MockServer, input: Readable, output: Writable): Promise<void> {
  const peer = new Peer(true);
  const send = (message: JsonValue | undefined): void => {
    if (message !== undefined) output.write(`${stringifyJson(message)}\n`);
  };
  const lines = new LineSplitter((line) => {
    const text = textOf(line).trim();
    if (text !== '') void answerFrame(mock, tryParseJson(text), peer, send).then(send);
  });
  input.on('data', (chunk: Buffer) => {
    try {
      lines.push(chunk);
    } catch (error) {
      input.destroy(error as Error);
    }
  });
  await finished(input, { writable: false });
  peer.hangUp();
  lines.end();
  await nextTurn();
  mock.stop(peer);
}
