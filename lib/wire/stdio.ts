import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'cross-spawn';
import { toProblem } from '../errors';
import type { StdioConfig } from '../servers/config';
import { environmentFor } from '../servers/environment';
import { textOf } from '../traces/events';
import { LineSplitter, type Payload } from './lines';
import { adoptProcessTree, LEADS_GROUP, stopProcessTree } from './process-tree';
import { startFailure } from './start-failure';
import type { Outgoing, Wire, WireContext } from './wire';

// A grandchild can hold the pipes open after the server is gone.
const DRAIN_MS = 200;

export class StdioWire implements Wire {
  readonly transport = 'stdio';
  readonly #finished: Promise<void>;
  readonly #exited: Promise<unknown[]>;
  #stopping: Promise<void> | undefined;
  readonly #splitters: LineSplitter[] = [];

  static async open(config: StdioConfig, context: WireContext): Promise<StdioWire> {
    try {
      const child = spawn(config.command, config.args, {
        cwd: config.cwd,
        env: environmentFor(config),
        detached: LEADS_GROUP,
        windowsHide: true,
      });
      await once(child, 'spawn');
      return new StdioWire(child, context);
    } catch (error) {
      throw startFailure(config, error);
    }
  }

  private constructor(
    private readonly child: ChildProcess,
    private readonly context: WireContext,
  ) {
    if (child.pid !== undefined) adoptProcessTree(child.pid);
    // A write to a dead server is reported by its exit.
    child.stdin?.on('error', () => {});
    this.#readLines(child.stdout, (line) => {
      context.trace.record({
        kind: 'stdout',
        direction: 'to-client',
        raw: line.raw,
        rawBase64: line.rawBase64,
      });
      context.listener.frame(textOf(line));
    });
    this.#readLines(child.stderr, (line) => context.trace.record({ kind: 'stderr', ...line }));
    this.#exited = once(child, 'exit').catch(() => [null, null]);
    this.#finished = this.#reportExit();
  }

  async send({ raw }: Outgoing): Promise<void> {
    this.child.stdin?.write(`${raw}\n`);
  }

  async close(): Promise<void> {
    this.#stopping ??= stopProcessTree(this.child, this.#exited);
    await Promise.all([this.#stopping, this.#finished]);
  }

  #readLines(stream: Readable | null, onLine: (line: Payload) => void): void {
    const splitter = new LineSplitter(onLine);
    this.#splitters.push(splitter);
    stream?.on('data', (chunk: Buffer) => {
      try {
        splitter.push(chunk);
      } catch (error) {
        stream.destroy();
        this.context.listener.dropped(toProblem(error));
      }
    });
  }

  async #reportExit(): Promise<void> {
    const closed = new Promise((resolve) => this.child.once('close', resolve));
    const [code, signal] = (await this.#exited) as [number | null, string | null];
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of [this.child.stdout, this.child.stderr]) stream?.destroy();
    for (const splitter of this.#splitters) splitter.end();
    this.context.trace.record({ kind: 'exit', detail: { code, signal } });
    if (this.#stopping) return;
    this.context.listener.dropped({
      code: 'connection',
      message: signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`,
      hint: 'Read its last output, then check its command, arguments and environment.',
    });
  }
}
