import type { CallRow } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { listingsNear } from '@/prisma-free-db/tool-runs';
import { LoupeError } from '../errors';
import { asArray, asObject, type JsonObject, valueAt } from '../json/value';
import { readAnswer, requireCall } from '../traces/stored-call';
import { Answer } from './answer';
import { Windows } from './windows';

export interface CallRef {
  traceId: string;
  /** The `seq` of its request. */
  seq: number;
}

export interface StoredAnswer {
  call: CallRow;
  answer: Answer;
  windows: Windows;
}

const KEPT_ANSWERS = 16;
const KEPT_BYTES = 32_000_000;
const MAX_LISTING_PAGES = 200;

/** Parses a stored answer once, and keeps the last few while their windows are being read. */
export class StoredAnswers {
  readonly #kept = new Map<string, StoredAnswer>();

  constructor(readonly store: Store) {}

  read({ traceId, seq }: CallRef): StoredAnswer {
    const call = requireCall(this.store, traceId, seq);
    const key = `${traceId} ${seq} ${call.responseSeq}`;
    const stored = this.#kept.get(key) ?? this.#parse(traceId, call);
    this.#kept.delete(key);
    this.#makeRoomFor(call);
    this.#kept.set(key, stored);
    return stored;
  }

  #parse(traceId: string, call: CallRow): StoredAnswer {
    const response = readAnswer(this.store, traceId, call);
    if (!response)
      throw new LoupeError('not-found', 'This call has no answer.', 'Its trace shows how it ended.');
    const answer = new Answer(response);
    return { call, answer, windows: new Windows(answer) };
  }

  #makeRoomFor(next: CallRow): void {
    let bytes = [next, ...[...this.#kept.values()].map(({ call }) => call)].reduce(
      (sum, call) => sum + (call.responseBytes ?? 0),
      0,
    );
    for (const [key, { call }] of this.#kept) {
      if (bytes <= KEPT_BYTES && this.#kept.size < KEPT_ANSWERS) return;
      bytes -= call.responseBytes ?? 0;
      this.#kept.delete(key);
    }
  }

  /** The called tool as the trace listed it nearest to the call, so an old result is judged by its own schema. */
  toolOf({ traceId, seq }: CallRef): JsonObject | undefined {
    const { method, name } = requireCall(this.store, traceId, seq);
    if (method !== 'tools/call') return undefined;
    for (const listing of listingsNear(this.store, traceId, seq, MAX_LISTING_PAGES)) {
      const tools = asArray(
        valueAt(this.read({ traceId, seq: listing.seq }).answer.response.result, 'tools'),
      );
      const tool = asObject(tools?.find((listed) => valueAt(listed, 'name') === name));
      if (tool) return tool;
    }
    return undefined;
  }
}
