import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { JsonObject, JsonValue } from '../json/value';
import type { ClientFeature, SessionSettings } from '../servers/config';

/** A server's question, in either era's style. */
export interface InputRequest {
  method: string;
  params: JsonObject;
  /** The server's own key for it, in the modern era. */
  key?: string;
  /** The call that it holds up, where that is known. */
  callSeq?: number;
}

/** Resolves to the bare result object. `signal` fires when the question no longer matters. */
export type AnswerInput = (request: InputRequest, signal: AbortSignal) => Promise<JsonValue>;

export const INPUT_FEATURES = new Map<string, ClientFeature>([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
]);

export function rootsAnswer({ roots = [] }: SessionSettings): JsonObject {
  return {
    roots: roots.map((root) => ({
      uri: root.startsWith('file:') ? root : pathToFileURL(root).href,
      name: basename(root),
    })),
  };
}
