import { asNumber, asObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { META } from '../protocol/revisions';
import type { Question } from '../replay/beats';
import type { Answer } from '../replay/recording';
import { Miss } from './miss';
import { askable, askDirectly, type Exchange, inputRequestsOf } from './peer';

const QUICK_POLL_MS = 10;

interface Asking {
  questions: Question[];
  responses: JsonObject;
  resolve: (responses: Array<JsonValue | undefined> | Promise<Array<JsonValue | undefined>>) => void;
}

/** A recorded call as a task of either generation. Untimed, it holds each status until a poll has seen it. */
export class MockTask {
  readonly #createdAt = new Date().toISOString();
  readonly #stopping = new AbortController();
  #lastUpdatedAt = this.#createdAt;
  #status = 'working';
  #statusMessage: JsonValue | undefined;
  #answer: Answer | undefined;
  #asking: Asking | undefined;
  #onSeen: (() => void) | undefined;
  /** A legacy client that waits in `tasks/result`. Questions go out beside its answer. */
  #waiter: Exchange | undefined;
  #onEnd: Array<() => void> = [];

  constructor(
    readonly id: string,
    readonly creator: Exchange,
    private readonly recorded: JsonObject,
    private readonly isTimed: boolean,
  ) {
    this.#statusMessage = recorded.statusMessage;
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  snapshot(): JsonObject {
    const { recorded } = this;
    const ttl = recorded.ttlMs ?? recorded.ttl ?? null;
    const poll = this.isTimed ? asNumber(recorded.pollIntervalMs ?? recorded.pollInterval) : QUICK_POLL_MS;
    return {
      taskId: this.id,
      status: this.#status,
      statusMessage: this.#statusMessage,
      createdAt: this.#createdAt,
      lastUpdatedAt: this.#lastUpdatedAt,
      ...(this.creator.isModern ? { ttlMs: ttl, pollIntervalMs: poll } : { ttl, pollInterval: poll }),
    };
  }

  async show({ status, statusMessage }: JsonObject): Promise<void> {
    const isNews = statusMessage !== this.#statusMessage;
    this.#enter('working', statusMessage);
    if (status === 'working' && isNews && !this.isTimed && !this.#waiter)
      await new Promise<void>((resolve) => (this.#onSeen = resolve));
  }

  ask(questions: Question[]): Promise<Array<JsonValue | undefined>> {
    if (askable(this.creator, questions).length === 0) return Promise.resolve([]);
    this.#enter('input_required', this.#statusMessage);
    return new Promise((resolve) => {
      this.#asking = { questions, responses: {}, resolve };
      this.#askWaiter();
    });
  }

  finish(answer: Answer): void {
    if (this.signal.aborted) return;
    const isToolError = valueAt(answer.result, 'isError') === true;
    const hasFailed = answer.error !== undefined || (isToolError && !this.creator.isModern);
    this.#answer = answer;
    this.#enter(hasFailed ? 'failed' : 'completed', this.#statusMessage);
    for (const wake of this.#onEnd) wake();
  }

  poll(): JsonObject {
    const snapshot = this.snapshot();
    this.#onSeen?.();
    if (!this.creator.isModern) return snapshot;
    const open = this.#openQuestions();
    return {
      ...snapshot,
      ...this.#answer,
      inputRequests: open.length > 0 ? inputRequestsOf(open) : undefined,
    };
  }

  update(responses: JsonObject): void {
    const asking = this.#asking;
    if (!asking) return;
    asking.responses = { ...asking.responses, ...responses };
    if (this.#openQuestions().length > 0) return;
    this.#stopAsking();
    asking.resolve(asking.questions.map(({ key }) => valueAt(asking.responses, key)));
  }

  async result(waiter: Exchange): Promise<Answer> {
    this.#waiter = waiter;
    this.#onSeen?.();
    this.#askWaiter();
    if (!this.#answer && !this.signal.aborted)
      await new Promise<void>((resolve) => this.#onEnd.push(resolve));
    if (!this.#answer) throw new Miss('The task was cancelled.');
    const result = asObject(this.#answer.result);
    return result
      ? { result: { ...result, _meta: { ...asObject(result._meta), ...this.#relation() } } }
      : this.#answer;
  }

  cancel(): JsonObject {
    if (this.#answer && !this.creator.isModern) throw new Miss('The task has ended already.');
    this.stop();
    return this.creator.isModern ? {} : this.snapshot();
  }

  stop(): void {
    if (this.#answer) return;
    this.#stopping.abort();
    this.#stopAsking();
    this.#enter('cancelled', undefined);
    for (const wake of this.#onEnd) wake();
  }

  #openQuestions(): Question[] {
    const { questions = [], responses } = this.#asking ?? {};
    return askable(this.creator, questions).filter(({ key }) => valueAt(responses, key) === undefined);
  }

  #askWaiter(): void {
    if (!this.#waiter || !this.#asking) return;
    const { questions, resolve } = this.#asking;
    this.#asking = undefined;
    resolve(askDirectly(this.#waiter, questions, this.#relation()).finally(() => this.#stopAsking()));
  }

  #stopAsking(): void {
    this.#asking = undefined;
    if (this.#status === 'input_required') this.#enter('working', this.#statusMessage);
  }

  #relation(): JsonObject {
    return { [META.relatedTask]: { taskId: this.id } };
  }

  #enter(status: string, message: JsonValue | undefined): void {
    this.#status = status;
    this.#statusMessage = message;
    this.#lastUpdatedAt = new Date().toISOString();
  }
}
