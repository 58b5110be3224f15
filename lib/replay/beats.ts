import type { EventRow } from '@/prisma-free-db/events';
import { INPUT_FEATURES } from '../connections/inputs';
import { tryParseJson } from '../json/exact';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { idKey, messagesIn, taskHandleIn } from '../protocol/messages';
import { textOf } from '../traces/events';
import { bareParams, bareResult } from './eras';

/** Something that the server asked, in either era's style, and what the client said. */
export interface Question {
  key: string;
  method: string;
  params: JsonObject;
  /** Absent when the client refused it, or never answered. */
  response?: JsonValue;
}

/** One thing that happened during a call. `at` is the server's time since the request, without the user's. */
export type Beat = { at: number } & (
  | { kind: 'notify'; method: string; params: JsonObject }
  | { kind: 'ask'; questions: Question[] }
  | { kind: 'task'; snapshot: JsonObject }
  | { kind: 'end' }
);

const CALL_NOTIFICATIONS = new Set(['notifications/progress', 'notifications/message']);

export function messagesOf(event: EventRow): JsonObject[] {
  return event.kind === 'message' ? messagesIn(tryParseJson(textOf(event))) : [];
}

class BeatReader {
  readonly beats: Beat[] = [];
  /** By input key in the modern era, and by request id in the legacy one. */
  readonly #asked = new Map<string, Question>();
  #lastStatus = '';
  #askedAt = 0;
  #time = 0;

  constructor(private origin: number) {}

  read(message: JsonObject, { direction, at }: EventRow): void {
    this.#time = at;
    if (direction === 'to-server') this.#readClient(message);
    else this.#readServer(message);
  }

  get at(): number {
    return Math.max(0, this.#time - this.origin);
  }

  #readClient({ id, method, params, result }: JsonObject): void {
    const responses = method ? asObject(valueAt(params, 'inputResponses')) : { [`id:${idKey(id)}`]: result };
    for (const [key, response] of Object.entries(responses ?? {})) {
      const question = this.#asked.get(key);
      if (!question || response === undefined) continue;
      question.response = bareResult(response);
      this.origin += this.#time - this.#askedAt;
      this.#askedAt = this.#time;
    }
  }

  #readServer(message: JsonObject): void {
    const { at } = this;
    const method = asString(message.method) ?? '';
    if (CALL_NOTIFICATIONS.has(method))
      this.beats.push({ at, kind: 'notify', method, params: bareParams(message.params) });
    else if (INPUT_FEATURES.has(method)) this.#ask([[`id:${idKey(message.id)}`, message]]);
    const body = asObject(method.startsWith('notifications/tasks') ? message.params : message.result);
    const isTask = body?.taskId !== undefined && body.createdAt !== undefined;
    const snapshot = isTask ? body : taskHandleIn(body);
    if (snapshot) this.#seeTask(snapshot);
    if (!snapshot && body?.resultType !== 'input_required') return;
    // A task repeats its questions in every poll, while a later round may use a key again.
    const requests = Object.entries(asObject(body?.inputRequests) ?? {});
    this.#ask(requests.filter(([key]) => !snapshot || !this.#asked.has(key)));
  }

  #ask(requests: Array<[string, JsonValue | undefined]>): void {
    if (requests.length === 0) return;
    const questions = requests.map(([key, request]) => {
      const question = {
        key: key.startsWith('id:') ? `input-${this.#asked.size + 1}` : key,
        method: asString(valueAt(request, 'method')) ?? '',
        params: bareParams(valueAt(request, 'params')),
      };
      this.#asked.set(key, question);
      return question;
    });
    this.#askedAt = this.#time;
    this.beats.push({ at: this.at, kind: 'ask', questions });
  }

  #seeTask({ result: _result, error: _error, inputRequests: _requests, ...snapshot }: JsonObject): void {
    const status = `${snapshot.status} ${snapshot.statusMessage}`;
    if (status !== this.#lastStatus) this.beats.push({ at: this.at, kind: 'task', snapshot });
    this.#lastStatus = status;
  }
}

/** A call's events as beats, which no longer show their era. The last one is its `end`. */
export function beatsOf(events: Iterable<EventRow>, startedAt: number): Beat[] {
  const reader = new BeatReader(startedAt);
  for (const event of events) for (const message of messagesOf(event)) reader.read(message, event);
  return [...reader.beats, { at: reader.at, kind: 'end' }];
}
