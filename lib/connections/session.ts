import { refusePlaceholders } from '../credentials/masked-config';
import { messageOf, type Problem, toProblem } from '../errors';
import { stringifyJson, tryParseJson } from '../json/exact';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import {
  INTERNAL_ERROR,
  idKey,
  METHOD_NOT_FOUND,
  messagesIn,
  roleOf,
  taskHandleIn,
} from '../protocol/messages';
import { META } from '../protocol/revisions';
import type { EventSink } from '../traces/events';
import { HttpRefusal, NoAnswer, type Wire } from '../wire/wire';
import { CANCELLED, type LocalStatus, type Outcome } from './outcome';
import { type Patience, startRequestClock } from './request-clock';

export interface RequestOptions {
  signal?: AbortSignal;
  /** Asks for progress, which also extends the timeout. */
  onProgress?: (progress: JsonObject) => void;
  headers?: Record<string, string>;
  /** In place of the session's. Zero waits for ever. */
  timeoutMs?: number;
}

export interface Sent {
  /** The request's place in the trace. */
  seq: number;
  outcome: Promise<Outcome>;
}

export interface SessionHost extends Patience {
  trace: EventSink;
  onNotification(method: string, params: JsonValue | undefined): void;
  /** Answers a legacy server's request. Undefined means that the method is not offered. */
  onRequest(
    method: string,
    params: JsonValue | undefined,
    signal: AbortSignal,
  ): Promise<JsonValue | undefined>;
}

interface Pending {
  settle(outcome: Outcome): void;
  abandon(status: LocalStatus, problem: Problem): void;
  extend(): void;
}

// These open a connection, and cannot be cancelled.
const OPENING_METHODS = new Set(['initialize', 'server/discover']);

/** JSON-RPC over one wire: ids, timeouts, progress and cancellation. It takes any result as it comes. */
export class Session {
  readonly #pending = new Map<string, Pending>();
  readonly #progressListeners = new Map<string, (progress: JsonObject) => void>();
  readonly #serverRequests = new Map<string, AbortController>();
  #lastId = 0;
  #ended: Problem | undefined;

  constructor(
    readonly wire: Wire,
    private readonly host: SessionHost,
  ) {}

  request(method: string, params: JsonObject | undefined, options: RequestOptions = {}): Sent {
    do this.#lastId++;
    while (this.#pending.has(idKey(this.#lastId)));
    const id = this.#lastId;
    const sent = options.onProgress
      ? { ...params, _meta: { ...asObject(params?._meta), progressToken: id } }
      : params;
    const message = { jsonrpc: '2.0', id, method, params: sent };
    return this.#dispatch(stringifyJson(message), message, options);
  }

  /** Sends text exactly as it is, and waits for an answer if it is a request. */
  sendRaw(raw: string, options: RequestOptions = {}): Sent {
    const message = tryParseJson(raw);
    const request = asObject(message);
    if (request && roleOf(request) === 'request') return this.#dispatch(raw, request, options);
    const seq = this.#record(raw);
    const outcome = this.wire.send({ raw, message, seq }).then(
      (): Outcome => ({ status: 'ok', result: null }),
      (error): Outcome => ({ status: 'failed', problem: toProblem(error) }),
    );
    return { seq, outcome };
  }

  async notify(method: string, params?: JsonObject): Promise<void> {
    await this.sendRaw(stringifyJson({ jsonrpc: '2.0', method, params })).outcome;
  }

  receive(frame: string): void {
    for (const message of messagesIn(tryParseJson(frame))) {
      const role = roleOf(message);
      if (role === 'request') void this.#answer(message);
      else if (role === 'notification') this.#onNotification(asString(message.method) ?? '', message.params);
      else
        this.#pending
          .get(idKey(message.id))
          ?.settle(
            role === 'error'
              ? { status: 'error', error: message.error ?? null }
              : { status: 'ok', result: message.result ?? null },
          );
    }
  }

  isWaitingForUser(): boolean {
    return this.host.isWaitingForUser();
  }

  extendTimeouts(): void {
    for (const pending of this.#pending.values()) pending.extend();
  }

  /** Gives up on all that is waiting, and ends the wire. */
  close(reason: Problem): Promise<void> {
    this.#ended ??= reason;
    for (const pending of this.#pending.values()) pending.abandon('unknown', reason);
    for (const question of this.#serverRequests.values()) question.abort();
    return this.wire.close();
  }

  #record(raw: string): number {
    refusePlaceholders(raw, 'The message', 'Put the real value in its place.');
    return this.host.trace.record({ kind: 'message', direction: 'to-server', raw });
  }

  #dispatch(raw: string, message: JsonObject, options: RequestOptions): Sent {
    if (this.#ended) return { seq: 0, outcome: Promise.resolve({ status: 'failed', problem: this.#ended }) };
    const seq = this.#record(raw);
    const key = idKey(message.id);
    const progressKey = idKey(valueAt(message, 'params', '_meta', 'progressToken'));
    const response = new AbortController();
    const outcome = new Promise<Outcome>((resolve) => {
      const isAwaited = (): boolean => this.#pending.get(key) === pending;
      const settle = (ending: Outcome): void => {
        clock.stop();
        this.#pending.delete(key);
        options.signal?.removeEventListener('abort', cancel);
        // A 2025 task goes on reporting progress after its request is answered.
        if (ending.status !== 'ok' || !taskHandleIn(ending.result))
          this.#progressListeners.delete(progressKey);
        resolve(ending);
      };
      const abandon = (status: LocalStatus, problem: Problem, httpStatus?: number): void => {
        if (!isAwaited()) return;
        const level = status === 'cancelled' ? 'info' : 'error';
        this.host.trace.record({
          kind: 'note',
          raw: problem.message,
          detail: { level, outcome: status, message: seq },
        });
        settle({ status, problem, httpStatus });
        if (status === 'cancelled' || status === 'timeout')
          this.#withdraw(message, response, problem.message);
      };
      const cancel = (): void => abandon('cancelled', CANCELLED.problem);
      const clock = startRequestClock(
        { ...this.host, timeoutMs: options.timeoutMs ?? this.host.timeoutMs },
        (problem) => abandon('timeout', problem),
      );
      const pending: Pending = { settle, abandon, extend: clock.extend };
      this.#pending.set(key, pending);
      if (options.onProgress)
        this.#progressListeners.set(progressKey, (progress) => {
          clock.extend();
          options.onProgress?.(progress);
        });
      options.signal?.addEventListener('abort', cancel);
      this.wire
        .send({ raw, message, seq, headers: options.headers, signal: response.signal, isAwaited })
        .catch((error) => {
          abandon(
            error instanceof NoAnswer ? 'unknown' : 'failed',
            toProblem(error),
            error instanceof HttpRefusal ? error.status : undefined,
          );
        });
    });
    return { seq, outcome };
  }

  /** On modern HTTP, closing the response is the cancellation. */
  #withdraw(request: JsonObject, response: AbortController, reason: string): void {
    const isModernRequest = valueAt(request, 'params', '_meta', META.protocolVersion) !== undefined;
    if (isModernRequest && this.wire.transport === 'http') response.abort();
    else if (!OPENING_METHODS.has(String(request.method)))
      void this.notify('notifications/cancelled', { requestId: request.id, reason });
  }

  #onNotification(method: string, params: JsonValue | undefined): void {
    if (method === 'notifications/progress')
      this.#progressListeners.get(idKey(valueAt(params, 'progressToken')))?.(asObject(params) ?? {});
    else if (method === 'notifications/cancelled')
      this.#serverRequests.get(idKey(valueAt(params, 'requestId')))?.abort();
    this.host.onNotification(method, params);
  }

  async #answer({ id, method, params }: JsonObject): Promise<void> {
    const question = new AbortController();
    this.#serverRequests.set(idKey(id), question);
    const reply = await this.host.onRequest(String(method), params, question.signal).then(
      (result) =>
        result === undefined
          ? { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } }
          : { result },
      (error) => ({ error: { code: INTERNAL_ERROR, message: messageOf(error) } }),
    );
    this.#serverRequests.delete(idKey(id));
    if (question.signal.aborted) return;
    const message = { jsonrpc: '2.0', id, ...reply };
    const raw = stringifyJson(message);
    const seq = this.host.trace.record({ kind: 'message', direction: 'to-server', raw });
    await this.wire.send({ raw, message, seq }).catch(() => {});
  }
}
