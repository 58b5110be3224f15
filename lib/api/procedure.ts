import type { Readable } from 'node:stream';
import * as z from 'zod';
import type { Store } from '@/prisma-free-db/database';
import type { Hub } from '../connections/hub';
import type { Problem } from '../errors';
import { isJsonObject, type JsonObject, type JsonValue } from '../json/value';
import type { Catalog } from '../servers/catalog';
import type { TraceWriter } from '../traces/writer';

/** What a page can be told has changed. `traces` covers every write to the store, by any process. */
export type Topic =
  'servers' | 'lists' | 'activity' | 'traces' | 'cost' | 'hosts' | 'replay' | 'scripts' | 'saved-calls';

/** The process-wide parts of a running dashboard. */
export interface Loupe {
  store: Store;
  writer: TraceWriter;
  catalog: Catalog;
  hub: Hub;
  announce: (topic: Topic) => void;
  /** Set while events cannot be stored. */
  storageProblem?: Problem;
}

export interface Context extends Loupe {
  /** Fires when the page stops waiting. */
  signal: AbortSignal;
  /** The file of an `upload`. */
  upload: Readable;
}

export interface Procedure<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  run(input: z.output<Input>, context: Context): Output | Promise<Output>;
}

export function procedure<Input extends z.ZodType, Output>(
  input: Input,
  run: (input: z.output<Input>, context: Context) => Output | Promise<Output>,
): Procedure<Input, Output> {
  return { input, run };
}

/** A procedure's output that is streamed as it is, and not as JSON. The page gets it with `download` or `fetchBytes`. */
export class ByteStream {
  constructor(readonly chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>) {}
}

export const noInput = z.object({});
/** These pass a value through untouched, exact numbers included. */
export const jsonValue = z.custom<JsonValue>((value) => value !== undefined);
export const jsonObject = z.custom<JsonObject>(isJsonObject);
export const callKey = z.object({ traceId: z.string(), seq: z.int() });
