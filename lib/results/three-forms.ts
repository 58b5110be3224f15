import type { Store } from '@/prisma-free-db/database';
import { getTrace } from '@/prisma-free-db/traces';
import { modelNames } from '../cost/hosts/names';
import { HOST_PROFILES, type ProfileId } from '../cost/hosts/profiles';
import { stringifyJson } from '../json/exact';
import { type JsonValue, valueAt } from '../json/value';
import { readAnswer, readRequest, requireCall } from '../traces/stored-call';
import type { CallRef } from './stored-answers';

const MAX_LENGTH = 100_000;

/** One call as the model writes it, as the host sends it, and as the server answers it. Each is indented JSON. */
export interface ThreeForms {
  toolUse: string;
  request: string;
  response: string;
}

function shown(value: unknown): string {
  const text = stringifyJson(value, 2);
  return text.length > MAX_LENGTH
    ? `${text.slice(0, MAX_LENGTH)}\n… cut here: the result view has all of it.`
    : text;
}

/** The id is a stand-in, since the model's API makes the real one. */
function toolUse(host: ProfileId, name: string, input: JsonValue): JsonValue {
  return HOST_PROFILES[host].defaultModel.startsWith('gpt')
    ? { type: 'function_call', call_id: 'call_…', name, arguments: stringifyJson(input) }
    : { type: 'tool_use', id: 'toolu_…', name, input };
}

export function threeForms(store: Store, { traceId, seq }: CallRef, host: ProfileId): ThreeForms {
  const call = requireCall(store, traceId, seq);
  const request = readRequest(store, traceId, call);
  const answer = readAnswer(store, traceId, call);
  const [name = ''] = modelNames(host, [
    { server: getTrace(store, traceId)?.serverName ?? '', tool: call.name ?? '' },
  ]);
  return {
    toolUse: shown(toolUse(host, name, valueAt(request, 'params', 'arguments') ?? {})),
    request: shown(request ?? null),
    response: answer ? shown(answer.error ?? answer.result ?? null) : 'No answer arrived.',
  };
}
