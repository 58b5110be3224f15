import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'cross-spawn';
import type { StdioConfig } from '../servers/config';
import { environmentFor, resolveConfig } from '../servers/environment';
import type { LiveTrace } from '../traces/live-trace';
import { startFailure } from '../wire/start-failure';
import { type RecordedServer, Recording, type Warn } from './recording';
import { type Exit, passSigkillTo, passSignalsTo } from './stand-in';
import { StreamTaps } from './stream-taps';

// A grandchild can hold the pipes open after the server is gone.
const DRAIN_MS = 100;

/** A reader that goes away closes the pipe for the writer too, as it would with nothing in between. */
function forward(from: Readable, to: Writable): void {
  from.on('error', () => {}).pipe(to);
  to.on('error', () => from.destroy());
}

/** Bytes are passed on first, and recorded afterwards. */
function connect(child: ChildProcessWithoutNullStreams, trace: LiveTrace): StreamTaps {
  forward(process.stdin, child.stdin);
  forward(child.stdout, process.stdout);
  forward(child.stderr, process.stderr);
  child.stdout.on('end', () => process.stdout.end());
  const taps = new StreamTaps(trace);
  taps.add(process.stdin, 'message', 'to-server');
  taps.add(child.stdout, 'stdout', 'to-client');
  taps.add(child.stderr, 'stderr');
  return taps;
}

/** Waits for the last output, for as long as a slow host needs to take it. */
async function drain(child: ChildProcessWithoutNullStreams, closed: Promise<unknown>): Promise<void> {
  const outputs = [process.stdout, process.stderr];
  let wasHeldBack = true;
  for (const output of outputs) output.on('drain', () => (wasHeldBack = true));
  const isHeldBack = (): boolean =>
    [child.stdout, child.stderr].some((stream) => stream.isPaused() && !stream.destroyed);
  while (wasHeldBack) {
    wasHeldBack = isHeldBack();
    if (await Promise.race([closed.then(() => true), sleep(DRAIN_MS, false)])) return;
  }
}

function written(output: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => {
    if (output.writableLength === 0) resolve(undefined);
    else if (output.writableEnded) output.once('finish', resolve).once('error', resolve);
    else output.write('', resolve);
  });
}

/** Stands in for a stdio server on this process's own streams. Resolves with how it ended, once all is safe. */
export async function recordStdio(server: RecordedServer<StdioConfig>, warn: Warn): Promise<Exit> {
  const config = resolveConfig(server.config) as StdioConfig;
  // First, so that the server starts up while the writer does.
  const child = spawn(config.command, config.args, {
    cwd: config.cwd,
    env: environmentFor(config),
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const toldToStop = new Promise<void>((resolve) => passSignalsTo(child, resolve));
  const exited = new Promise<Exit>((resolve) =>
    child.once('exit', (code, signal) => resolve({ code, signal })),
  );
  const closed = new Promise((resolve) => child.once('close', resolve));
  const recording = new Recording(server, warn);
  const trace = recording.begin();
  try {
    await once(child, 'spawn');
  } catch (error) {
    const failure = startFailure(config, error);
    trace.record({ kind: 'note', raw: failure.message, detail: { level: 'error' } });
    recording.finish(trace, 'failed');
    await recording.close();
    throw failure;
  }
  const taps = connect(child, trace);
  passSigkillTo(child);

  const exit = await exited;
  await Promise.race([drain(child, closed), toldToStop]);
  taps.end();
  trace.record({ kind: 'exit', detail: exit });
  recording.finish(trace, isFailure(exit) ? 'failed' : 'closed');
  await recording.close();
  await Promise.race([Promise.all([written(process.stdout), written(process.stderr)]), toldToStop]);
  return exit;
}

/** Hosts end their servers with these signals, which a shell or a runtime reports as 128 and the signal's number. */
function isFailure({ code, signal }: Exit): boolean {
  return signal ? !['SIGHUP', 'SIGINT', 'SIGTERM'].includes(signal) : ![0, 129, 130, 143].includes(code ?? 0);
}
