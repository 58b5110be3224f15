import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { TASKS_EXTENSION } from '../protocol/revisions';
import type { Question } from '../replay/beats';
import type { Answer } from '../replay/recording';
import { MockTask } from './mock-task';
import { askable, askDirectly, type Exchange, inputRequestsOf, notifyOf } from './peer';
import type { Stage } from './performance';

const MAX_KEPT = 10_000;
const PING_PATIENCE_MS = 1000;

export interface Venue {
  isTimed: boolean;
  tasks: Map<string, MockTask>;
  /** Showings that wait for a modern client's next round, by their `requestState`. */
  paused: Map<string, Showing>;
}

/** Forgets the oldest, since a client may walk away from a round or a task. */
export function keepNewest<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.set(key, value);
  if (map.size > MAX_KEPT) map.delete(map.keys().next().value ?? '');
}

/** Carries one performance to one client, over as many requests as its era needs. */
export class Showing implements Stage {
  #reply: (answer: Answer) => void = () => {};
  #onRound: ((responses: JsonObject) => void) | undefined;
  #task: MockTask | undefined;
  #hasProgressed = false;

  constructor(
    private readonly venue: Venue,
    private exchange: Exchange,
  ) {}

  get signal(): AbortSignal {
    return this.#task?.signal ?? this.exchange.signal;
  }

  /** Resolves to the answer to the first request, which may be a question or a task. */
  open(play: (stage: Stage) => Promise<Answer>, recordedTask: JsonObject | undefined): Promise<Answer> {
    const reply = this.#nextReply();
    // A legacy caller decides whether there is a task; in the modern era the server does.
    if (!this.exchange.isModern && this.exchange.params.task !== undefined)
      this.#startTask(recordedTask ?? {});
    void play(this).then((answer) => this.#finish(answer));
    return reply;
  }

  resume(exchange: Exchange): Promise<Answer> {
    this.exchange = exchange;
    const reply = this.#nextReply();
    this.#onRound?.(asObject(exchange.params.inputResponses) ?? {});
    return reply;
  }

  notify(method: string, params: JsonObject): void {
    this.#hasProgressed ||= method === 'notifications/progress';
    if (!this.#task || !this.exchange.isModern) notifyOf(this.exchange, method, params);
  }

  async ask(questions: Question[]): Promise<Array<JsonValue | undefined>> {
    if (this.#task) return this.#task.ask(questions);
    if (!this.exchange.isModern) return askDirectly(this.exchange, questions);
    const asked = askable(this.exchange, questions);
    if (asked.length === 0) return [];
    const requestState = randomUUID();
    keepNewest(this.venue.paused, requestState, this);
    const responses = await new Promise<JsonObject>((resolve) => {
      this.#onRound = resolve;
      this.#reply({
        result: { resultType: 'input_required', inputRequests: inputRequestsOf(asked), requestState },
      });
    });
    return questions.map(({ key }) => valueAt(responses, key));
  }

  async showTask(snapshot: JsonObject): Promise<void> {
    const { isModern, capabilities, method } = this.exchange;
    const takesTasks =
      isModern && method === 'tools/call' && valueAt(capabilities, 'extensions', TASKS_EXTENSION);
    if (this.#task) await this.#task.show(snapshot);
    else if (takesTasks) this.#startTask(snapshot);
  }

  async #finish(answer: Answer): Promise<void> {
    if (this.#task) return this.#task.finish(answer);
    const { peer, send, isModern, params } = this.exchange;
    // The 1.x SDK drops progress that it reads together with the response. A ping's answer shows that it has caught up.
    if (
      this.#hasProgressed &&
      peer.sharesOnePipe &&
      !isModern &&
      valueAt(params, '_meta', 'progressToken') !== undefined
    )
      await Promise.race([
        peer.request(send, 'ping', {}),
        sleep(PING_PATIENCE_MS, undefined, { ref: false }),
      ]);
    this.#reply(answer);
  }

  #startTask(recorded: JsonObject): void {
    const recordedId = asString(recorded.taskId);
    const id = recordedId && !this.venue.tasks.has(recordedId) ? recordedId : randomUUID();
    this.#task = new MockTask(id, this.exchange, recorded, this.venue.isTimed);
    keepNewest(this.venue.tasks, id, this.#task);
    const task = this.#task.snapshot();
    this.#reply({ result: this.exchange.isModern ? { resultType: 'task', ...task } : { task } });
  }

  #nextReply(): Promise<Answer> {
    return new Promise((resolve) => (this.#reply = resolve));
  }
}
