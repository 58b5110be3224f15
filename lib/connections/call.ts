import { setTimeout as sleep } from 'node:timers/promises';
import { type Problem, toProblem } from '../errors';
import { asNumber, asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { subjectOf, taskHandleIn } from '../protocol/messages';
import type { EventSink } from '../traces/events';
import type { AnswerInput } from './inputs';
import { CANCELLED, type Outcome } from './outcome';
import type { RequestOptions, Sent } from './session';
import { followTask, type TaskState } from './tasks';

const MAX_ROUNDS = 100;
// A round that asks nothing only says "come back".
const EMPTY_ROUND_DELAY_MS = 100;
// Made once, since an abort with no reason builds an error and its stack for every call.
const ENDED = new DOMException('The call has ended.', 'AbortError');

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** What a call needs of its connection. */
export interface CallHost {
  trace: EventSink;
  send(method: string, params: JsonObject | undefined, options?: RequestOptions): Sent;
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Outcome>;
  answerInput: AnswerInput;
  onCallChange(call: Call): void;
}

export interface CallOptions {
  headers?: Record<string, string>;
  /** In place of the connection's, for this call's input rounds. */
  answerInput?: AnswerInput;
  /** Picks up a task that an earlier run left behind. */
  resumeTaskId?: string;
}

/** One request followed to its final answer, through input rounds and tasks. It is never sent twice. */
export class Call {
  readonly seq: number;
  readonly name: string | undefined;
  readonly startedAt: number = Date.now();
  readonly outcome: Promise<Outcome>;
  progress: Progress | undefined;
  task: TaskState | undefined;
  isDone = false;

  readonly #cancelling = new AbortController();
  readonly #abandoning = new AbortController();

  constructor(
    private readonly host: CallHost,
    readonly method: string,
    private readonly params: JsonObject | undefined,
    private readonly options: CallOptions = {},
  ) {
    this.name = subjectOf(params);
    const { resumeTaskId: taskId } = options;
    const first = taskId === undefined ? this.#send(params) : host.send('tasks/get', { taskId });
    this.seq = first.seq;
    this.outcome = this.#follow(first.outcome).finally(() => {
      this.isDone = true;
      this.#abandoning.abort(ENDED);
      host.onCallChange(this);
    });
  }

  /** Fires when nobody waits for the call any more. */
  get ended(): AbortSignal {
    return this.#abandoning.signal;
  }

  /** A task is asked to stop and followed to its end. A second cancel stops following it. */
  cancel(): void {
    if (!this.task || this.#cancelling.signal.aborted) this.#abandoning.abort();
    this.#cancelling.abort();
  }

  /** Stops waiting, without telling the server. */
  abandon(reason: Problem): void {
    this.#abandoning.abort(reason);
  }

  #send(params: JsonObject | undefined): Sent {
    const onProgress = ({ progress, total, message }: JsonObject): void => {
      this.progress = {
        progress: asNumber(progress) ?? 0,
        total: asNumber(total),
        message: asString(message),
      };
      this.host.onCallChange(this);
    };
    return this.host.send(this.method, params, {
      headers: this.options.headers,
      signal: this.#cancelling.signal,
      onProgress,
    });
  }

  async #follow(first: Promise<Outcome>): Promise<Outcome> {
    let outcome = await first;
    try {
      for (
        let round = 1;
        outcome.status === 'ok' && valueAt(outcome.result, 'resultType') === 'input_required';
        round++
      ) {
        if (round === MAX_ROUNDS)
          return this.#giveUp({
            status: 'failed',
            problem: {
              code: 'limit',
              message: `The server still asked for input after ${MAX_ROUNDS} rounds.`,
            },
          });
        const inputResponses = await this.#answerAll(
          asObject(valueAt(outcome.result, 'inputRequests')) ?? {},
        );
        this.#abandoning.signal.throwIfAborted();
        outcome = await this.#send({
          ...this.params,
          inputResponses,
          requestState: valueAt(outcome.result, 'requestState'),
        }).outcome;
      }
      if (outcome.status !== 'ok') return outcome;
      const handle = this.options.resumeTaskId
        ? { ...asObject(outcome.result), resultType: 'task' }
        : taskHandleIn(outcome.result);
      return handle ? await this.#followTask(handle) : outcome;
    } catch (error) {
      const { aborted, reason } = this.#abandoning.signal;
      if (!aborted) return this.#giveUp({ status: 'failed', problem: toProblem(error) });
      return this.#giveUp(
        this.#cancelling.signal.aborted ? CANCELLED : { status: 'unknown', problem: reason },
      );
    }
  }

  async #answerAll(requests: JsonObject): Promise<JsonObject | undefined> {
    const entries = Object.entries(requests);
    if (entries.length === 0) return sleep(EMPTY_ROUND_DELAY_MS, undefined);
    return Object.fromEntries(
      await Promise.all(entries.map(async ([key, request]) => [key, await this.#answer(key, request)])),
    );
  }

  #answer(key: string, request: JsonValue | undefined): Promise<JsonValue> {
    const answerInput = this.options.answerInput ?? this.host.answerInput;
    const question = {
      key,
      callSeq: this.seq,
      method: asString(valueAt(request, 'method')) ?? '',
      params: asObject(valueAt(request, 'params')) ?? {},
    };
    return answerInput(question, this.#abandoning.signal);
  }

  async #followTask(handle: JsonObject): Promise<Outcome> {
    const outcome = await followTask(handle, {
      request: (method, params, options) => this.host.request(method, params, options),
      answer: (key, request) => this.#answer(key, request),
      cancelling: this.#cancelling.signal,
      abandoning: this.#abandoning.signal,
      onChange: (task) => {
        this.task = task;
        this.host.onCallChange(this);
      },
    });
    return 'problem' in outcome ? this.#giveUp(outcome) : outcome;
  }

  #giveUp(outcome: Extract<Outcome, { problem: Problem }>): Outcome {
    const level = outcome.status === 'cancelled' ? 'info' : 'error';
    this.host.trace.record({
      kind: 'note',
      raw: outcome.problem.message,
      detail: { level, outcome: outcome.status, message: this.seq },
    });
    return outcome;
  }
}
