import { asArray, asNumber, asObject, asString, type JsonValue, valueAt } from '../../json/value';
import {
  HEADER_MISMATCH,
  METHOD_NOT_FOUND,
  MISSING_CAPABILITY,
  UNSUPPORTED_VERSION,
} from '../../protocol/messages';
import { META } from '../../protocol/revisions';
import { type Check, RACE_MS, type Report, shown } from './check';
import { metaOf, type ServerMessage } from './conversation';
import { inputRequestsIn } from './shapes';

// The rules that revision 2026-07-28 brought.

const CACHEABLE = /^(server\/discover|(tools|prompts|resources|resources\/templates)\/list|resources\/read)$/;
const MAY_ASK = ['tools/call', 'prompts/get', 'resources/read'];
const RETIRED_CODES = [-32002, -32042];
const DEFINED_CODES = [HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION];
const DEPRECATED = new Map([
  ['notifications/message', 'Logging is deprecated: use stderr or OpenTelemetry.'],
  ['sampling/createMessage', "Sampling is deprecated: use a model provider's own API."],
  ['roots/list', 'Roots are deprecated: use tool arguments or configuration.'],
]);

function judgeErrorCode(code: number, report: Report): void {
  if (RETIRED_CODES.includes(code)) report('error-code', `${code} is retired.`);
  else if (code <= -32020 && code >= -32099 && !DEFINED_CODES.includes(code))
    report('error-code', `${code} is reserved.`);
  else if (code <= -32000 && code >= -32019) report('unportable-code', `The code is ${code}.`);
}

function judgeInputRequired({ method, result }: ServerMessage, report: Report): void {
  const questions = Object.keys(asObject(valueAt(result, 'inputRequests')) ?? {});
  if (!MAY_ASK.includes(method)) report('input-required', `${method} cannot ask for input.`);
  else if (questions.length === 0 && valueAt(result, 'requestState') === undefined)
    report('input-required', 'It has neither inputRequests nor requestState.');
}

export const modern: Check = (conversation, report) => {
  const scopes = new Map<string, JsonValue | undefined>();
  const remarked = new Set<string>();
  let refusedDiscovery = false;

  function judgeCacheHints({ method, result, request }: ServerMessage): void {
    // What came of a round of input cannot be cached.
    if (['inputResponses', 'requestState'].some((key) => valueAt(request?.params, key) !== undefined)) return;
    const ttl = valueAt(result, 'ttlMs');
    const scope = valueAt(result, 'cacheScope');
    if (!Number.isInteger(ttl) || Number(ttl) < 0) report('cache-hints', `Its ttlMs is ${shown(ttl)}.`);
    const earlier = valueAt(request?.params, 'cursor') == null ? undefined : scopes.get(method);
    if (scope !== 'public' && scope !== 'private')
      report('cache-hints', `Its cacheScope is ${shown(scope)}.`);
    else if (earlier !== undefined && earlier !== scope)
      report('cache-hints', `This page is ${scope}, and the one before was ${shown(earlier)}.`);
    scopes.set(method, scope);
  }

  function judgeResult(message: ServerMessage): void {
    const { method, result } = message;
    const type = asString(valueAt(result, 'resultType'));
    const hasOwnExtensions = Object.keys(asObject(conversation.serverCapabilities?.extensions) ?? {}).some(
      (id) => !id.startsWith('io.modelcontextprotocol/'),
    );
    if (type === undefined || (!['complete', 'input_required', 'task'].includes(type) && !hasOwnExtensions))
      report('result-type', `Its resultType is ${shown(valueAt(result, 'resultType'))}.`);
    if (type === 'input_required') judgeInputRequired(message, report);
    if ((type ?? 'complete') === 'complete' && CACHEABLE.test(method)) judgeCacheHints(message);
    if (method === 'resources/read' && asArray(valueAt(result, 'contents'))?.length === 0)
      report('error-code', 'The read gave empty contents.');
    if (metaOf(result, META.serverInfo) === undefined)
      report('server-info', `The result of ${method} does not.`);
    if (refusedDiscovery && type !== undefined)
      report('discover', `It serves ${method}, and refused server/discover.`);
    if (type !== undefined) refusedDiscovery = false;
  }

  function judgeLog({ carrier }: ServerMessage): void {
    const wasAsked = carrier
      ? carrier.isAnswered || metaOf(carrier.params, META.logLevel) !== undefined
      : conversation.pendingWithLogLevel > 0 || conversation.hasGap;
    if (!wasAsked) report('unasked-log', 'No running request has a log level.');
  }

  return {
    onServerMessage(message) {
      const { at, role, method, request } = message;
      const code = asNumber(valueAt(message.message, 'error', 'code'));
      if (method === 'server/discover' || method === 'initialize')
        refusedDiscovery = method === 'server/discover' && code === METHOD_NOT_FOUND;
      if (!message.isModern) return;

      if (role === 'request') report('server-request', `The server sent ${method}.`);
      if (role === 'result' && request) judgeResult(message);
      if (code !== undefined && request) judgeErrorCode(code, report);
      if (method === 'notifications/message') judgeLog(message);
      if (request && method !== 'subscriptions/listen' && at > (request.cancelledAt ?? at) + RACE_MS)
        report('cancellation', `${method} was answered long after the client had cancelled it.`);
      for (const used of [method, ...inputRequestsIn(message).map((input) => input.method)]) {
        const advice = DEPRECATED.get(used);
        if (advice && !remarked.has(used)) report('deprecated', advice);
        if (advice) remarked.add(used);
      }
    },
  };
};
