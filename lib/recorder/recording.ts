import type { TraceEnding } from '@/prisma-free-db/traces';
import type { ServerConfig } from '../servers/config';
import { credentialsFor } from '../servers/environment';
import type { LiveTrace } from '../traces/live-trace';
import { TraceWriter } from '../traces/writer';

export interface RecordedServer<Config extends ServerConfig = ServerConfig> {
  name: string;
  serverId?: string;
  config: Config;
}

/** Tells the user something on stderr. Stdout belongs to the server. */
export type Warn = (text: string) => void;

/** One recorder's traces. Nothing here throws or waits for the store, so traffic goes on whatever becomes of it. */
export class Recording {
  readonly #writer: TraceWriter;
  readonly #open = new Set<LiveTrace>();
  #closing: Promise<void> | undefined;

  constructor(
    private readonly server: RecordedServer,
    readonly warn: Warn,
  ) {
    this.#writer = new TraceWriter({
      isPaced: true,
      onProblem(problem) {
        if (problem) warn(`${problem.message} Traffic is not affected. ${problem.hint ?? ''}`);
        else warn('The database can be written again.');
      },
    });
    this.#writer.start();
  }

  begin(): LiveTrace {
    const { name: serverName, serverId, config } = this.server;
    const credentials = credentialsFor(config);
    const trace = this.#writer.open({ source: 'recorder', serverName, serverId, config, credentials });
    this.#open.add(trace);
    return trace;
  }

  finish(trace: LiveTrace, ending?: TraceEnding): void {
    trace.finish(ending);
    this.#open.delete(trace);
  }

  /** Resolves when every trace is in the store or the spool. */
  close(): Promise<void> {
    for (const trace of this.#open) this.finish(trace);
    return (this.#closing ??= this.#writer.close().then((isSafe) => {
      if (!isSafe) this.warn('The last events could not be written anywhere, and are lost.');
    }));
  }
}
