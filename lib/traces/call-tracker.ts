import type { CallRow, CallStatus } from '@/prisma-free-db/calls';
import type { Direction } from '@/prisma-free-db/events';
import { excerpt } from '../format';
import { asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { describeRpcError, idKey, roleOf, subjectOf, taskHandleIn, textOfResult } from '../protocol/messages';
import { META } from '../protocol/revisions';
import { isFailure, isOpen } from './call-status';

const TASK_METHODS = new Set(['tasks/get', 'tasks/result', 'tasks/update', 'tasks/cancel']);
const WORK_METHODS = new Set(['tools/call', 'prompts/get', 'resources/read']);
const INPUT_METHODS = new Set(['elicitation/create', 'sampling/createMessage', 'roots/list']);

export interface Position {
  seq: number;
  at: number;
  direction: Direction;
  bytes: number;
}

export interface Placement {
  method?: string;
  call?: CallRow;
}

interface OpenRequest {
  key: string;
  seq: number;
  method: string;
  call: CallRow;
  /** A poll or a question that is part of another request's call. */
  folded: boolean;
  progressKey?: string;
}

function opposite(direction: Direction): Direction {
  return direction === 'to-server' ? 'to-client' : 'to-server';
}

/** Follows a trace's messages in order, and works out which call each belongs to and how each call ends. */
export class CallTracker {
  callCount = 0;
  errorCount = 0;
  protocolVersion: string | null = null;

  readonly #changed = new Set<CallRow>();
  readonly #requests = new Map<string, OpenRequest>();
  readonly #requestsBySeq = new Map<number, OpenRequest>();
  readonly #byProgressToken = new Map<string, CallRow>();
  readonly #byTask = new Map<string, CallRow>();
  readonly #awaitingRound = new Map<CallRow, JsonValue | undefined>();
  readonly #working = new Set<CallRow>();

  /** Copies of the calls that changed since the last time. */
  takeChanges(): CallRow[] {
    const changes = [...this.#changed].map((call) => ({ ...call }));
    this.#changed.clear();
    return changes;
  }

  /** `carrier` is the call on whose HTTP response the message came. */
  place(message: JsonObject, position: Position, carrier?: CallRow): Placement {
    const role = roleOf(message);
    const method = asString(message.method) ?? '';
    if (role === 'request') return { method, call: this.#onRequest(message, method, position, carrier) };
    if (role === 'notification')
      return { method, call: this.#onNotification(message, method, position) ?? carrier };
    const key = opposite(position.direction) + idKey(message.id);
    // Clients that share a stateless server reuse each other's ids, which only the HTTP response tells apart.
    const carried = carrier && this.#requestsBySeq.get(carrier.seq);
    const request = carried?.key === key ? carried : this.#requests.get(key);
    if (!request) return { call: carrier };
    if (request.folded) this.#onTaskReply(request, message, position);
    else this.#onAnswer(request, message, position);
    this.#forget(request);
    return request;
  }

  /** Ends the call of the request at `seq`, for a reason that no message shows. */
  abandon(seq: number, status: CallStatus, at: number, reason: string): CallRow | undefined {
    const request = this.#requestsBySeq.get(seq);
    const call = request?.call ?? [...this.#working].find((open) => open.seq === seq);
    if (request?.folded) this.#forget(request);
    else if (call && isOpen(call.status)) this.#end(call, status, at, reason);
    return call;
  }

  /** The server is gone, so nothing that is waiting will be answered. */
  abandonAll(at: number, reason: string): void {
    const waiting = [...this.#working, ...[...this.#requestsBySeq.values()].map(({ call }) => call)];
    for (const call of waiting) if (isOpen(call.status)) this.#end(call, 'unknown', at, reason);
    for (const index of [this.#requests, this.#requestsBySeq, this.#byProgressToken]) index.clear();
  }

  #onRequest(message: JsonObject, method: string, position: Position, carrier?: CallRow): CallRow {
    const { params } = message;
    const owner = this.#ownerOf(method, params, position.direction, carrier);
    const call = owner ?? this.#nextRound(method, params) ?? this.#begin(method, params, position);
    const token = valueAt(params, '_meta', 'progressToken');
    const request: OpenRequest = {
      key: position.direction + idKey(message.id),
      seq: position.seq,
      method,
      call,
      folded: owner !== undefined,
      progressKey: token === undefined ? undefined : position.direction + idKey(token),
    };
    this.#requests.set(request.key, request);
    this.#requestsBySeq.set(request.seq, request);
    if (request.progressKey) this.#byProgressToken.set(request.progressKey, call);
    const version = asString(valueAt(params, '_meta', META.protocolVersion));
    if (version && method !== 'server/discover') this.protocolVersion = version;
    return call;
  }

  #ownerOf(
    method: string,
    params: JsonValue | undefined,
    direction: Direction,
    carrier?: CallRow,
  ): CallRow | undefined {
    if (TASK_METHODS.has(method)) return this.#byTask.get(asString(valueAt(params, 'taskId')) ?? '');
    if (direction === 'to-server' || !INPUT_METHODS.has(method)) return undefined;
    return this.#relatedTask(params) ?? carrier ?? this.#onlyWork();
  }

  #relatedTask(params: JsonValue | undefined): CallRow | undefined {
    const taskId = valueAt(params, '_meta', META.relatedTask, 'taskId') ?? valueAt(params, 'taskId');
    return typeof taskId === 'string' ? this.#byTask.get(taskId) : undefined;
  }

  /** Stdio does not say which call a log or a question comes from, so they fold only when there is no doubt. */
  #onlyWork(): CallRow | undefined {
    return this.#working.size === 1 ? this.#working.values().next().value : undefined;
  }

  #nextRound(method: string, params: JsonValue | undefined): CallRow | undefined {
    const state = valueAt(params, 'requestState');
    if (state === undefined && valueAt(params, 'inputResponses') === undefined) return undefined;
    for (const [call, awaitedState] of this.#awaitingRound) {
      if (call.method !== method || call.name !== (subjectOf(params) ?? null) || awaitedState !== state)
        continue;
      this.#awaitingRound.delete(call);
      this.#changed.add(Object.assign(call, { status: 'pending', rounds: call.rounds + 1 }));
      return call;
    }
    return undefined;
  }

  #begin(method: string, params: JsonValue | undefined, { seq, at, direction, bytes }: Position): CallRow {
    const call: CallRow = {
      seq,
      direction,
      method,
      name: subjectOf(params) ?? null,
      status: 'pending',
      summary: null,
      startedAt: at,
      endedAt: null,
      requestBytes: bytes,
      responseSeq: null,
      responseBytes: null,
      rounds: 1,
      taskId: null,
    };
    this.callCount++;
    this.#changed.add(call);
    if (WORK_METHODS.has(method)) this.#working.add(call);
    return call;
  }

  #onNotification({ params }: JsonObject, method: string, { direction, at }: Position): CallRow | undefined {
    if (method === 'notifications/progress')
      return this.#byProgressToken.get(opposite(direction) + idKey(valueAt(params, 'progressToken')));
    if (method === 'notifications/cancelled') {
      const id = idKey(valueAt(params, 'requestId'));
      // A server ends a subscription by cancelling the client's own request.
      const request = this.#requests.get(direction + id) ?? this.#requests.get(opposite(direction) + id);
      const reason = asString(valueAt(params, 'reason')) ?? '';
      return request && this.abandon(request.seq, 'cancelled', at, reason);
    }
    const subscription = valueAt(params, '_meta', META.subscriptionId);
    if (subscription !== undefined) return this.#requests.get(`to-server${idKey(subscription)}`)?.call;
    return this.#relatedTask(params) ?? (method === 'notifications/message' ? this.#onlyWork() : undefined);
  }

  #onAnswer(request: OpenRequest, response: JsonObject, position: Position): void {
    const { call, method } = request;
    const { result } = response;
    if (method === 'initialize')
      this.protocolVersion = asString(valueAt(result, 'protocolVersion')) ?? this.protocolVersion;
    // The first poll of a task that began before this trace stands in for its call.
    const isPickedUp = method === 'tasks/get' && valueAt(result, 'resultType') === 'complete';
    const taskId = asString(valueAt(isPickedUp ? result : taskHandleIn(result), 'taskId'));
    if (taskId !== undefined) {
      this.#byTask.set(taskId, call);
      this.#changed.add(Object.assign(call, { taskId }));
      if (isPickedUp) this.#onTaskReply(request, response, position);
    } else if (valueAt(result, 'resultType') === 'input_required') {
      this.#awaitingRound.set(call, valueAt(result, 'requestState'));
      this.#changed.add(Object.assign(call, { status: 'input-required' }));
    } else this.#settle(call, response, position);
  }

  #onTaskReply({ call, method }: OpenRequest, response: JsonObject, position: Position): void {
    if (!TASK_METHODS.has(method) || !isOpen(call.status)) return;
    const task = response.result;
    const status = valueAt(task, 'status');
    const outcome = { result: valueAt(task, 'result'), error: valueAt(task, 'error') };
    if (method === 'tasks/result' || (method === 'tasks/get' && task === undefined))
      this.#settle(call, response, position);
    else if (status === 'cancelled')
      this.#end(call, 'cancelled', position.at, asString(valueAt(task, 'statusMessage')));
    else if (outcome.result !== undefined || outcome.error !== undefined)
      this.#settle(call, outcome, position);
  }

  #settle(call: CallRow, { result, error }: JsonObject, { seq, at, bytes }: Position): void {
    Object.assign(call, { responseSeq: seq, responseBytes: bytes });
    if (error != null) this.#end(call, 'error', at, describeRpcError(error));
    else if (valueAt(result, 'isError') === true) this.#end(call, 'tool-error', at, textOfResult(result));
    else this.#end(call, 'ok', at);
  }

  #end(call: CallRow, status: CallStatus, at: number, reason?: string): void {
    // A late answer replaces a timeout.
    if (isFailure(call)) this.errorCount--;
    Object.assign(call, { status, endedAt: at, summary: reason ? excerpt(reason, 300) : null });
    if (isFailure(call)) this.errorCount++;
    this.#working.delete(call);
    this.#awaitingRound.delete(call);
    this.#changed.add(call);
  }

  #forget(request: OpenRequest): void {
    if (this.#requests.get(request.key) === request) this.#requests.delete(request.key);
    this.#requestsBySeq.delete(request.seq);
    // A 2025 task keeps reporting progress on the token of the request that made it.
    if (request.progressKey && request.call.taskId === null)
      this.#byProgressToken.delete(request.progressKey);
  }
}
