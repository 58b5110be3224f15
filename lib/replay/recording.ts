import { type CallRow, type CallStatus, iterateCalls } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { iterateCallEvents } from '@/prisma-free-db/events';
import { involvedCallSeqs } from '@/prisma-free-db/replay';
import type { TraceRow } from '@/prisma-free-db/traces';
import { asObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { idKey, roleOf, subjectOf } from '../protocol/messages';
import { isModern, META } from '../protocol/revisions';
import { requireTrace } from '../traces/library';
import { readAnswer, readRequest } from '../traces/stored-call';
import { type Beat, beatsOf, messagesOf, type Question } from './beats';
import { bareParams, bareResult } from './eras';

export interface Answer {
  result?: JsonValue;
  error?: JsonValue;
}

/** One request of the client. A JSON-RPC batch is one row of the store, so `part` picks a request of it. */
export interface CallRef extends CallRow {
  part?: number;
}

export interface Greeting {
  /** The result of `initialize` or `server/discover`. */
  server: JsonObject;
  clientCapabilities: JsonObject | undefined;
}

interface BatchPart {
  request: JsonObject;
  response?: JsonObject;
}

function statusOf({ result, error }: Answer): CallStatus {
  if (error !== undefined) return 'error';
  return valueAt(result, 'isError') === true ? 'tool-error' : 'ok';
}

/** A trace as calls, with the envelope of its era taken off. It reads each payload when asked, and keeps none. */
export class Recording {
  readonly isModern: boolean;
  /** The client's calls, in order. */
  readonly calls: CallRef[] = [];
  readonly #serverCalls: CallRow[] = [];
  readonly #involved: Set<number>;
  #lastBatch: { seq: number; pairs: BatchPart[] } | undefined;

  constructor(
    readonly store: Store,
    readonly trace: TraceRow,
  ) {
    this.isModern = isModern(trace.protocolVersion ?? undefined);
    this.#involved = new Set(involvedCallSeqs(store, trace.id));
    for (const call of iterateCalls(store, trace.id)) {
      if (call.direction === 'to-client') this.#serverCalls.push(call);
      else if (this.#involved.has(call.seq)) for (const part of this.#partsOf(call)) this.calls.push(part);
      else this.calls.push(call);
    }
  }

  static open(store: Store, traceId: string): Recording {
    return new Recording(store, requireTrace(store, traceId));
  }

  /** The whole JSON-RPC request. */
  request(call: CallRef): JsonObject | undefined {
    if (call.part === undefined) return readRequest(this.store, this.trace.id, call);
    return this.#batch(call.seq)[call.part]?.request;
  }

  params(call: CallRef, request = this.request(call)): JsonObject {
    return bareParams(request?.params);
  }

  answer(call: CallRef): Answer | undefined {
    const answer = this.#wholeAnswer(call);
    if (answer?.error != null) return { error: answer.error };
    return answer?.result === undefined ? undefined : { result: bareResult(answer.result) };
  }

  /** What happened between the request and its answer. */
  beats(call: CallRef): Beat[] {
    if (call.part !== undefined) return [];
    // The next event answered it, so there is nothing to read.
    if (call.responseSeq === call.seq + 1 && !this.#mayHaveAsked(call))
      return [{ kind: 'end', at: Math.max(0, (call.endedAt ?? 0) - call.startedAt) }];
    return beatsOf(iterateCallEvents(this.store, this.trace.id, call.seq), call.startedAt);
  }

  questions(call: CallRef): Question[] {
    return this.#mayHaveAsked(call)
      ? this.beats(call).flatMap((beat) => (beat.kind === 'ask' ? beat.questions : []))
      : [];
  }

  /** What a legacy server asked outside of any call, or during several. */
  looseQuestions(): Array<Question & { at: number }> {
    return this.#serverCalls
      .filter(({ method }) => method !== 'ping')
      .flatMap((call) => this.questions(call).map((question) => ({ ...question, at: call.startedAt })));
  }

  greeting(): Greeting {
    const method = this.isModern ? 'server/discover' : 'initialize';
    const opening = this.calls.findLast((call) => call.method === method && call.status === 'ok');
    const server = asObject(opening && this.#wholeAnswer(opening)?.result) ?? {};
    const declaring = this.isModern
      ? (this.calls.find((call) => call.method !== method) ?? opening)
      : opening;
    const params = declaring && this.request(declaring)?.params;
    const declared = valueAt(params, '_meta', META.clientCapabilities) ?? valueAt(params, 'capabilities');
    return { server, clientCapabilities: asObject(declared) };
  }

  #mayHaveAsked({ rounds, taskId, seq }: CallRef): boolean {
    return rounds > 1 || taskId !== null || this.#involved.has(seq);
  }

  #wholeAnswer(call: CallRef): Answer | undefined {
    if (call.part === undefined) return readAnswer(this.store, this.trace.id, call);
    return this.#batch(call.seq)[call.part]?.response;
  }

  #partsOf(call: CallRow): CallRef[] {
    const batch = this.#batch(call.seq);
    if (batch.length < 2) return [call];
    return batch.map(({ request, response }, part) => ({
      ...call,
      part,
      method: String(request.method),
      name: subjectOf(request.params) ?? null,
      status: response ? statusOf(response) : 'unknown',
    }));
  }

  #batch(seq: number): BatchPart[] {
    if (this.#lastBatch?.seq === seq) return this.#lastBatch.pairs;
    const requests: JsonObject[] = [];
    const responses = new Map<string, JsonObject>();
    for (const event of iterateCallEvents(this.store, this.trace.id, seq)) {
      for (const message of messagesOf(event)) {
        if (event.seq === seq && roleOf(message) === 'request') requests.push(message);
        else if (event.direction === 'to-client' && !message.method)
          responses.set(idKey(message.id), message);
      }
      if (requests.length < 2) break;
    }
    this.#lastBatch = {
      seq,
      pairs: requests.map((request) => ({ request, response: responses.get(idKey(request.id)) })),
    };
    return this.#lastBatch.pairs;
  }
}
