import { setTimeout as sleep } from 'node:timers/promises';
import { asNumber, asObject, asString, type JsonObject, type JsonValue } from '../json/value';
import { CANCELLED, type Outcome } from './outcome';
import type { RequestOptions } from './session';

const DEFAULT_POLL_MS = 1000;
const MIN_POLL_MS = 10;
const MAX_FAILED_POLLS = 5;

export interface TaskState {
  id: string;
  /** The tasks extension, and not the 2025-11-25 feature. */
  isExtension: boolean;
  history: Array<{ at: number; status: string; message?: string }>;
}

export interface TaskHost {
  request: (method: string, params: JsonObject, options?: RequestOptions) => Promise<Outcome>;
  answer: (key: string, request: JsonValue | undefined) => Promise<JsonValue>;
  cancelling: AbortSignal;
  abandoning: AbortSignal;
  onChange: (task: TaskState) => void;
}

class TaskFollower {
  readonly #task: TaskState;
  readonly #askedKeys = new Set<string>();
  #pollMs = DEFAULT_POLL_MS;
  #wake = new AbortController();
  /** Set by whatever ends the task outside of a poll. */
  #ending: Promise<Outcome> | undefined;
  #legacyResult: Promise<Outcome> | undefined;

  constructor(
    handle: JsonObject,
    private readonly host: TaskHost,
  ) {
    this.#task = { id: String(handle.taskId), isExtension: handle.resultType === 'task', history: [] };
    this.#see(handle);
  }

  async follow(): Promise<Outcome> {
    const { host } = this;
    const cancel = (): void => void this.#request('tasks/cancel').then(() => this.#wake.abort());
    if (host.cancelling.aborted) cancel();
    host.cancelling.addEventListener('abort', cancel);
    host.abandoning.addEventListener('abort', () => this.#wake.abort());
    for (let failures = 0; ;) {
      if (this.#status() === 'working' || this.#status() === 'input_required') await this.#pause();
      host.abandoning.throwIfAborted();
      if (this.#ending) return this.#ending;
      const poll = await this.#request('tasks/get');
      if (poll.status === 'error') return poll;
      if (poll.status === 'ok') {
        failures = 0;
        const ending = this.#read(asObject(poll.result) ?? {});
        if (ending) return ending;
      } else if (++failures === MAX_FAILED_POLLS) return { status: 'unknown', problem: poll.problem };
    }
  }

  #status(): string | undefined {
    return this.#task.history.at(-1)?.status;
  }

  #request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Outcome> {
    return this.host.request(method, { taskId: this.#task.id, ...params }, options);
  }

  async #pause(): Promise<void> {
    await sleep(this.#pollMs, undefined, { signal: this.#wake.signal }).catch(() => {});
    this.#wake = new AbortController();
  }

  #see(snapshot: JsonObject): void {
    const seen = asString(snapshot.status) ?? '';
    const status = ['completed', 'failed', 'cancelled', 'input_required'].includes(seen) ? seen : 'working';
    const message = asString(snapshot.statusMessage);
    this.#pollMs = Math.max(
      MIN_POLL_MS,
      asNumber(snapshot.pollIntervalMs ?? snapshot.pollInterval) ?? this.#pollMs,
    );
    const last = this.#task.history.at(-1);
    if (last?.status === status && last.message === message) return;
    this.#task.history.push({ at: Date.now(), status, message });
    this.host.onChange(this.#task);
  }

  /** The outcome, once there is one. */
  #read(snapshot: JsonObject): Outcome | Promise<Outcome> | undefined {
    this.#see(snapshot);
    const status = this.#status();
    if (status === 'cancelled') return CANCELLED;
    if (status === 'working') return undefined;
    if (!this.#task.isExtension) {
      // `tasks/result` also carries the server's questions, so it starts as soon as there is one.
      this.#legacyResult ??= this.#request('tasks/result', {}, { timeoutMs: 0 }).finally(() =>
        this.#wake.abort(),
      );
      return status === 'input_required' ? undefined : this.#legacyResult;
    }
    if (status === 'input_required') return void this.#answerNew(asObject(snapshot.inputRequests) ?? {});
    if (snapshot.error != null) return { status: 'error', error: snapshot.error };
    if (snapshot.result !== undefined) return { status: 'ok', result: snapshot.result };
    return {
      status: 'failed',
      problem: { code: 'rpc', message: `The task is ${status}, but has neither a result nor an error.` },
    };
  }

  /** A question repeats in every poll until it is answered. Polling goes on meanwhile. */
  #answerNew(requests: JsonObject): void {
    for (const [key, request] of Object.entries(requests)) {
      if (this.#askedKeys.has(key)) continue;
      this.#askedKeys.add(key);
      const update = this.host
        .answer(key, request)
        .then((answer) => this.#request('tasks/update', { inputResponses: { [key]: answer } }));
      const endWithUpdate = (): void => {
        this.#ending = update;
        this.#wake.abort();
      };
      update.then(
        (outcome) => (outcome.status === 'ok' ? this.#wake.abort() : endWithUpdate()),
        endWithUpdate,
      );
    }
  }
}

/** Polls a task of either generation to its end, at the pace that the server asks for. */
export function followTask(handle: JsonObject, host: TaskHost): Promise<Outcome> {
  return new TaskFollower(handle, host).follow();
}
