import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '@/prisma-free-db/database';
import { insertRerunLog } from '@/prisma-free-db/replay';
import type { TraceRow } from '@/prisma-free-db/traces';
import { declares } from '../connections/client-identity';
import type { Connection, ConnectionOptions } from '../connections/connection';
import { rootsAnswer } from '../connections/inputs';
import { Masker } from '../credentials/masker';
import { type JsonObject, valueAt } from '../json/value';
import { isModern, TASKS_EXTENSION } from '../protocol/revisions';
import { CLIENT_FEATURES, type ServerConfig } from '../servers/config';
import { credentialsFor } from '../servers/environment';
import type { TraceHeader } from '../traces/events';
import type { ChosenStep } from './choices';
import { capabilitiesFor } from './eras';
import { soughtHandles } from './handles/live-handles';
import { type Plan, rootsOf } from './plan';
import { RecordedAnswers } from './recorded-answers';
import { RepeatCounter, type Repetition } from './repeat';
import type { RerunLog, StepLog } from './rerun-log';
import type { RerunServer } from './rerun-server';
import { Round } from './round';

const ROOTS_PATIENCE_MS = 2000;
// Nothing on the wire says when a server has taken its roots in.
const ROOTS_SETTLING_MS = 200;

export interface RerunRequest {
  trace: TraceRow;
  plan: Plan;
  steps: ChosenStep[];
  server: RerunServer;
  mayCall: (tool: string) => boolean;
  repetition?: Repetition;
}

export interface RerunWatcher {
  signal?: AbortSignal;
  onStep?: (step: ChosenStep, stepsDone: number) => void;
}

/** The recorded client's capabilities in each era, less those that the user turned off. */
function capabilitiesLike(
  { clientCapabilities, isModern: wasModern }: Plan,
  config: ServerConfig,
): ServerConfig['capabilities'] {
  if (!clientCapabilities) return undefined;
  const declared: JsonObject = { ...clientCapabilities };
  for (const feature of CLIENT_FEATURES) if (!declares(config, feature)) delete declared[feature];
  // A legacy client can run tasks without declaring anything.
  const hasTasks = !wasModern || valueAt(declared, 'extensions', TASKS_EXTENSION) !== undefined;
  return {
    modern: capabilitiesFor(true, declared, hasTasks && declares(config, 'tasks')),
    legacy: wasModern ? capabilitiesFor(false, declared, false) : declared,
  };
}

/** Sends a plan to a server. The caller opens the connection with `config`, `header` and `hooks`. */
export class Rerun {
  readonly config: ServerConfig;
  readonly header: TraceHeader;
  readonly hooks: Pick<ConnectionOptions, 'answerInput' | 'answerRoots'>;
  readonly #answers: RecordedAnswers;
  readonly #rootsAsked = Promise.withResolvers<void>();

  constructor(private readonly request: RerunRequest) {
    const { trace, plan, server } = request;
    this.#answers = new RecordedAnswers(plan.looseQuestions);
    this.config = { ...server.config, capabilities: capabilitiesLike(plan, server.config) };
    this.header = {
      source: 'replay',
      name: `Rerun of ${trace.name}`,
      serverName: server.name,
      serverId: server.serverId,
      parentId: trace.id,
      credentials: server.credentials,
    };
    this.hooks = {
      answerInput: async (question) => this.#answers.answer(question),
      answerRoots: () => {
        this.#rootsAsked.resolve();
        return server.config.roots?.length || !plan.roots ? rootsAnswer(server.config) : plan.roots;
      },
    };
  }

  get stepsInAll(): number {
    return this.request.steps.length * (this.request.repetition?.rounds ?? 1);
  }

  async run(connection: Connection, { signal, onStep }: RerunWatcher = {}): Promise<RerunLog> {
    const { plan, steps, server, mayCall, repetition } = this.request;
    const { revision } = await connection.ready();
    const { credentials } = server;
    const sought = soughtHandles(steps);
    const setting = {
      connection,
      wasModern: plan.isModern,
      sought,
      answers: this.#answers,
      credentials,
      mayCall,
      signal,
    };
    const awaitsRoots = !isModern(revision) && rootsOf(plan).length > 0;
    const firstWithRoots =
      awaitsRoots && steps.find(({ number }) => number >= (plan.rootsBeforeStep ?? Infinity));
    const counter = repetition && new RepeatCounter(steps);
    const logs: StepLog[] = [];
    let roundsBegun = 0;
    let stepsDone = 0;
    let rootsTakenIn: Promise<void> | undefined;

    const canGoOn = (): boolean => !signal?.aborted && !['failed', 'closed'].includes(connection.link.state);
    const runRounds = async (): Promise<void> => {
      while (roundsBegun === 0 || (roundsBegun < (repetition?.rounds ?? 1) && canGoOn())) {
        const isFirst = roundsBegun++ === 0;
        const round = new Round(setting);
        for (const step of steps) {
          if (step === firstWithRoots) await (rootsTakenIn ??= this.#waitForRoots());
          onStep?.(step, stepsDone++);
          const run = await round.run(step);
          counter?.add(step, run);
          if (isFirst) logs.push(run.log);
        }
      }
    };
    if (signal) setMaxListeners(0, signal);
    await Promise.all(Array.from({ length: repetition?.concurrency ?? 1 }, runRounds));
    return {
      mappings: plan.mappings,
      steps: logs,
      repeat: repetition && counter?.report({ ...repetition, rounds: roundsBegun }),
    };
  }

  /** Stores the log beside the rerun's trace, and returns it as stored: with credentials masked. */
  keep(store: Store, traceId: string, log: RerunLog): RerunLog {
    const masker = new Masker();
    masker.add([...this.request.server.credentials, ...credentialsFor(this.config)]);
    const text = JSON.stringify(log, (_key, value) =>
      typeof value === 'string' ? masker.mask(value) : value,
    );
    insertRerunLog(store, traceId, text);
    return JSON.parse(text);
  }

  async #waitForRoots(): Promise<void> {
    await Promise.race([this.#rootsAsked.promise, sleep(ROOTS_PATIENCE_MS, undefined, { ref: false })]);
    await sleep(ROOTS_SETTLING_MS);
  }
}
