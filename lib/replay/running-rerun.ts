import type { Store } from '@/prisma-free-db/database';
import { Connection, openConnectionTrace } from '../connections/connection';
import { type Problem, toProblem } from '../errors';
import type { TraceWriter } from '../traces/writer';
import { stepTitle } from './report';
import type { Rerun } from './rerun';

export interface RerunProgress {
  stepsDone: number;
  stepsInAll: number;
  /** The step that is being sent. Absent while it connects. */
  current?: string;
  signInUrl?: string;
  /** Why there will be no result. */
  problem?: Problem;
}

/** A rerun that goes on in the dashboard's process, so that it outlives the page that began it. */
export class RunningRerun {
  readonly connection: Connection;
  readonly progress: RerunProgress;
  /** Settles when its trace and log are stored, or it has a `problem`. */
  readonly ended: Promise<void>;
  readonly #stopping = new AbortController();

  constructor(
    private readonly rerun: Rerun,
    { store, writer }: { store: Store; writer: TraceWriter },
    private readonly onChange: () => void,
  ) {
    const { config, header, hooks, stepsInAll } = rerun;
    this.progress = { stepsDone: 0, stepsInAll };
    const trace = openConnectionTrace(writer, { ...header, config });
    const offerSignIn = (signInUrl: string): void => this.#show({ signInUrl });
    this.connection = new Connection({ config, trace, offerSignIn, ...hooks });
    this.ended = this.#run(store).catch((error) => this.#show({ problem: toProblem(error) }));
  }

  stop(): void {
    this.#stopping.abort();
    if (this.connection.link.state === 'connecting') this.connection.close().catch(() => {});
  }

  async #run(store: Store): Promise<void> {
    const { rerun, connection } = this;
    const log = await rerun
      .run(connection, {
        signal: this.#stopping.signal,
        onStep: (step, stepsDone) =>
          this.#show({ stepsDone, current: stepTitle(step), signInUrl: undefined }),
      })
      .finally(() => connection.close());
    rerun.keep(store, connection.trace.id, log);
  }

  #show(change: Partial<RerunProgress>): void {
    Object.assign(this.progress, change);
    this.onChange();
  }
}
