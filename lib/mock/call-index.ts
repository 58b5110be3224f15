import { createHash } from 'node:crypto';
import { canonicalJson } from '../json/canonical';
import type { JsonObject } from '../json/value';
import { subjectOf } from '../protocol/messages';
import { diffJson } from '../replay/diff/json-diff';
import { fitsMasked, hasPlaceholder } from '../replay/diff/pieces';
import type { CallRef, Recording } from '../replay/recording';
import { isAnswered, isPlumbing, listFieldOf } from '../replay/steps';

const LONGEST_PLAIN_KEY = 200;

/** All the times that one request was recorded, in order. */
export interface Entry {
  calls: [CallRef, ...CallRef[]];
  /** Whether the answer was the same each time. Worked out when it first matters. */
  isSteady?: boolean;
}

/** The part of a request that decides its answer. No arguments and empty arguments are the same. */
export function matchedPart({ _meta, ...params }: JsonObject): JsonObject {
  return { ...params, arguments: params.arguments ?? {}, cursor: params.cursor ?? undefined };
}

function keyOf(method: string, text: string): string {
  return (
    method + (text.length > LONGEST_PLAIN_KEY ? createHash('sha256').update(text).digest('base64') : text)
  );
}

/** Finds a recorded call by what it asked. It holds keys and positions; payloads stay in the store. */
export class CallIndex {
  readonly #entries = new Map<string, Entry>();
  readonly #masked: Entry[] = [];

  constructor(readonly recording: Recording) {
    for (const call of recording.calls) {
      if (isPlumbing(call.method)) continue;
      const text = canonicalJson(matchedPart(recording.params(call)));
      const key = keyOf(call.method, text);
      const known = this.#entries.get(key);
      // A try that was cancelled or timed out gives way to one that was answered.
      if (known && !isAnswered(known.calls[0].status)) known.calls = [call];
      else if (known && isAnswered(call.status)) known.calls.push(call);
      if (known) continue;
      const entry: Entry = { calls: [call] };
      this.#entries.set(key, entry);
      if (hasPlaceholder(text)) this.#masked.push(entry);
    }
  }

  entries(): Entry[] {
    return [...this.#entries.values()];
  }

  paramsOf({ calls }: Entry): JsonObject {
    return matchedPart(this.recording.params(calls[0]));
  }

  find(method: string, params: JsonObject): Entry | undefined {
    const asked = matchedPart(params);
    const isSameCall = ({ calls: [call] }: Entry): boolean =>
      call.method === method &&
      (hasPlaceholder(call.name ?? '') || call.name === (subjectOf(params) ?? null));
    return (
      this.#entries.get(keyOf(method, canonicalJson(asked))) ??
      this.#masked.find((entry) => isSameCall(entry) && agree(this.paramsOf(entry), asked))
    );
  }

  /** Whether the last answer is still right after all the recorded ones have been given. */
  isSteady(entry: Entry): boolean {
    const textOf = (call: CallRef): string => canonicalJson({ ...this.recording.answer(call) });
    const [first] = entry.calls;
    if (entry.isSteady === undefined) {
      const expected = entry.calls.length > 1 && !listFieldOf(first.method) && textOf(first);
      entry.isSteady = !expected || entry.calls.every((call) => textOf(call) === expected);
    }
    return entry.isSteady;
  }
}

/** Equal, where a masked credential stands for any value. */
export function agree(recorded: JsonObject, live: JsonObject): boolean {
  if (canonicalJson(recorded) === canonicalJson(live)) return true;
  let hasMasked = false;
  let hasOther = false;
  diffJson(recorded, live, ({ before, after }) => {
    if (typeof before === 'string' && typeof after === 'string' && fitsMasked(before, after))
      hasMasked = true;
    else hasOther = true;
  });
  return hasMasked && !hasOther;
}
