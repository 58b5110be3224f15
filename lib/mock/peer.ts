import { INPUT_FEATURES } from '../connections/inputs';
import { messageOf } from '../errors';
import { type JsonObject, type JsonValue, valueAt } from '../json/value';
import { INTERNAL_ERROR, idKey, MISSING_CAPABILITY } from '../protocol/messages';
import { LOG_LEVELS } from '../protocol/revisions';
import type { Question } from '../replay/beats';
import type { Answer } from '../replay/recording';
import type { Entry } from './call-index';
import { Miss } from './miss';

export type Send = (message: JsonObject) => void;

/** One client: a stdio pipe, a legacy HTTP session, or all modern HTTP clients, who cannot be told apart. */
export class Peer {
  /** How often it has asked for each recorded call. */
  readonly turns = new Map<Entry, number>();
  readonly running = new Map<string, AbortController>();
  /** As a legacy client declared and set them. */
  capabilities: JsonObject = {};
  logLevel: JsonValue | undefined = 'debug';

  readonly #waiting = new Map<string, (result: JsonValue | undefined) => void>();
  #lastId = 0;
  #hasHungUp = false;

  /** `sharesOnePipe`: several messages may reach it in one read. */
  constructor(readonly sharesOnePipe = false) {}

  /** Sends a request to a legacy client. An error counts as no result. */
  request(send: Send, method: string, params: JsonObject): Promise<JsonValue | undefined> {
    if (this.#hasHungUp) return Promise.resolve(undefined);
    const id = `mock-${++this.#lastId}`;
    return new Promise((resolve) => {
      this.#waiting.set(idKey(id), resolve);
      send({ jsonrpc: '2.0', id, method, params });
    });
  }

  onResponse({ id, result }: JsonObject): void {
    this.#waiting.get(idKey(id))?.(result);
    this.#waiting.delete(idKey(id));
  }

  /** Nothing more will come from the client. */
  hangUp(): void {
    this.#hasHungUp = true;
    for (const resolve of this.#waiting.values()) resolve(undefined);
    this.#waiting.clear();
  }
}

/** One request, and the way back to its sender. */
export interface Exchange {
  peer: Peer;
  method: string;
  params: JsonObject;
  isModern: boolean;
  capabilities: JsonObject;
  logLevel: JsonValue | undefined;
  send: Send;
  signal: AbortSignal;
}

/** Progress and logs go only to a client that asked for them. */
export function notifyOf(exchange: Exchange, method: string, params: JsonObject): void {
  const rank = (level: JsonValue | undefined): number => LOG_LEVELS.findIndex((known) => known === level);
  const progressToken = valueAt(exchange.params, '_meta', 'progressToken');
  if (method !== 'notifications/progress') {
    if (exchange.logLevel !== undefined && rank(params.level) >= rank(exchange.logLevel))
      exchange.send({ jsonrpc: '2.0', method, params });
  } else if (progressToken !== undefined)
    exchange.send({ jsonrpc: '2.0', method, params: { ...params, progressToken } });
}

/** The questions that the client can take. Roots are left out for one that has none; any other is needed. */
export function askable({ capabilities }: Exchange, questions: Question[]): Question[] {
  const isDeclared = ({ method }: Question): boolean =>
    capabilities[INPUT_FEATURES.get(method) ?? ''] !== undefined;
  const refused = questions.find((question) => !isDeclared(question) && question.method !== 'roots/list');
  if (!refused) return questions.filter(isDeclared);
  const feature = INPUT_FEATURES.get(refused.method) ?? refused.method;
  throw new Miss(
    `The recorded call asks for ${feature}, which this client does not declare.`,
    MISSING_CAPABILITY,
    {
      requiredCapabilities: { [feature]: {} },
    },
  );
}

export function inputRequestsOf(questions: Question[]): JsonObject {
  return Object.fromEntries(questions.map(({ key, method, params }) => [key, { method, params }]));
}

/** Asks as a legacy server does, with requests of its own. */
export function askDirectly(
  exchange: Exchange,
  questions: Question[],
  meta?: JsonObject,
): Promise<Array<JsonValue | undefined>> {
  const asked = askable(exchange, questions);
  return Promise.all(
    questions.map(async (question) => {
      if (!asked.includes(question)) return undefined;
      const { method, params, key } = question;
      const elicitationId = params.mode === 'url' ? (params.elicitationId ?? key) : undefined;
      return exchange.peer.request(exchange.send, method, { ...params, elicitationId, _meta: meta });
    }),
  );
}

export function errorAnswer(error: unknown): Answer {
  if (!(error instanceof Miss)) return { error: { code: INTERNAL_ERROR, message: messageOf(error) } };
  return { error: { code: error.code, message: error.message, data: error.data } };
}
