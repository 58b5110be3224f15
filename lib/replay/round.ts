import type { Call } from '../connections/call';
import type { Connection } from '../connections/connection';
import type { Outcome } from '../connections/outcome';
import { type Credential, fillPlaceholders } from '../credentials/placeholders';
import { messageOf } from '../errors';
import { asArray, type JsonObject, valueAt } from '../json/value';
import { isModern } from '../protocol/revisions';
import { type ChosenStep, toolOf } from './choices';
import { mapLeaves } from './documents';
import { LEGACY_ONLY_METHODS } from './eras';
import { LiveHandles, type soughtHandles } from './handles/live-handles';
import { Mapper } from './mappings';
import type { RecordedAnswers, Script } from './recorded-answers';
import type { StepLog } from './rerun-log';
import { sendStep } from './send-step';

const NO_HANDLES = new Mapper([]);

export interface RoundSetting {
  mayCall: (tool: string) => boolean;
  connection: Connection;
  wasModern: boolean;
  sought: ReturnType<typeof soughtHandles>;
  answers: RecordedAnswers;
  credentials: Credential[];
  signal?: AbortSignal;
}

export interface StepRun {
  log: StepLog;
  /** Absent when nothing was sent. */
  outcome?: Outcome;
  durationMs?: number;
}

/** One pass through a plan, with handles of its own. */
export class Round {
  readonly #handles: LiveHandles;

  constructor(private readonly setting: RoundSetting) {
    this.#handles = new LiveHandles(setting.sought);
  }

  async run(step: ChosenStep): Promise<StepRun> {
    const log: StepLog = { step: step.number, isEdited: step.isEdited };
    const skipped = step.skipped ?? this.#reasonNotToSend(step);
    if (skipped) return { log: { ...log, skipped } };
    const blocked = (reason: string): StepRun => ({ log: { ...log, skipped: reason, isBlocked: true } });
    const obstacle = this.#obstacleTo(step.credentials);
    if (obstacle) return blocked(obstacle);
    const substitution = this.#handles.substitute(step.sent, step.links);
    if ('obstacle' in substitution) return blocked(substitution.obstacle);
    if (substitution.links.length > 0) log.links = substitution.links;
    return this.#send(
      step,
      step.credentials.length > 0 ? this.#unmask(substitution.sent) : substitution.sent,
      log,
    );
  }

  #reasonNotToSend(step: ChosenStep): string | undefined {
    const { connection, mayCall } = this.setting;
    const tool = toolOf(step);
    if (tool !== undefined && !mayCall(tool)) return `There is no consent to call ${tool}.`;
    const isGone = LEGACY_ONLY_METHODS.has(step.method) && isModern(connection.link.identity?.revision);
    return isGone ? `The server's revision has no ${step.method}.` : undefined;
  }

  #obstacleTo(neededCredentials: string[]): string | undefined {
    const { signal, connection, credentials } = this.setting;
    if (signal?.aborted) return 'The rerun was stopped.';
    if (['failed', 'closed'].includes(connection.link.state)) return 'The server was gone by then.';
    const missing = neededCredentials.find((name) => !credentials.some((known) => known.name === name));
    return missing && `The masked credential ${missing} has no live value. Set a variable of that name.`;
  }

  #unmask(sent: JsonObject): JsonObject {
    const valueFor = (name: string): string | undefined =>
      this.setting.credentials.find((known) => known.name === name)?.value;
    return mapLeaves(sent, (leaf) =>
      typeof leaf === 'string' ? fillPlaceholders(leaf, valueFor) : leaf,
    ) as JsonObject;
  }

  async #send(step: ChosenStep, { inputResponses, ...params }: JsonObject, log: StepLog): Promise<StepRun> {
    const { connection, wasModern, answers, signal } = this.setting;
    const swaps =
      step.questions.length > 0 && log.links?.map(({ recorded, live }) => ({ from: recorded, to: live }));
    const script: Script = {
      questions: step.questions.map((question, index) => ({
        ...question,
        response: asArray(inputResponses)?.[index],
      })),
      handles: swaps ? new Mapper(swaps) : NO_HANDLES,
      isEdited: log.isEdited === true,
    };
    let current: Call | undefined;
    const onCall = (call: Call): void => {
      current = call;
      script.seq = call.seq;
      log.seq ??= call.seq;
    };
    // A task is first asked to stop. The second cancel stops waiting for it.
    const cancel = (): void => void [current?.cancel(), current?.cancel()];
    signal?.addEventListener('abort', cancel);
    answers.running.add(script);
    const startedAt = performance.now();
    try {
      const outcome = await sendStep(step, params, { connection, wasModern, onCall });
      const durationMs = performance.now() - startedAt;
      if (outcome.status === 'ok' && valueAt(outcome.result, 'isError') !== true)
        this.#handles.learn(step.number, outcome.result);
      log.failure = log.seq ? script.failure : 'The connection ended before it was sent.';
      return { log, outcome, durationMs };
    } catch (error) {
      return { log: { ...log, failure: messageOf(error) } };
    } finally {
      answers.running.delete(script);
      signal?.removeEventListener('abort', cancel);
    }
  }
}
