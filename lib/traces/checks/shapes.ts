import { specTypeSchemas } from '@modelcontextprotocol/client';
import { childPointer } from '../../json/pointer';
import { asArray, asObject, asString, isJsonObject, type JsonValue, valueAt } from '../../json/value';
import { taskHandleIn } from '../../protocol/messages';
import type { Check } from './check';
import type { ServerMessage } from './conversation';

type SpecType = keyof typeof specTypeSchemas;

const RESULTS = new Map<string, SpecType>([
  ['initialize', 'InitializeResult'],
  ['server/discover', 'DiscoverResult'],
  ['tools/list', 'ListToolsResult'],
  ['tools/call', 'CallToolResult'],
  ['prompts/list', 'ListPromptsResult'],
  ['prompts/get', 'GetPromptResult'],
  ['resources/list', 'ListResourcesResult'],
  ['resources/templates/list', 'ListResourceTemplatesResult'],
  ['resources/read', 'ReadResourceResult'],
  ['completion/complete', 'CompleteResult'],
]);

const PARAMS = new Map<string, SpecType>([
  ['notifications/progress', 'ProgressNotificationParams'],
  ['notifications/message', 'LoggingMessageNotificationParams'],
  ['notifications/cancelled', 'CancelledNotificationParams'],
  ['notifications/resources/updated', 'ResourceUpdatedNotificationParams'],
  ['notifications/subscriptions/acknowledged', 'SubscriptionsAcknowledgedNotificationParams'],
  ['elicitation/create', 'ElicitRequestParams'],
  ['sampling/createMessage', 'CreateMessageRequestParams'],
]);

/** The SDK's schemas describe all revisions at once. These came later than the first. */
const CONTENT_SINCE = new Map([
  ['audio', '2025-03-26'],
  ['resource_link', '2025-06-18'],
]);
const CONTENT_TYPES = new Map<string, SpecType>([
  ['text', 'TextContent'],
  ['image', 'ImageContent'],
  ['audio', 'AudioContent'],
  ['resource_link', 'ResourceLink'],
  ['resource', 'EmbeddedResource'],
]);
const MAX_COMPLETIONS = 100;

function misfit(type: SpecType, value: JsonValue | undefined, pointer: string): string | undefined {
  const [issue] = specTypeSchemas[type]['~standard'].validate(value).issues ?? [];
  if (!issue) return undefined;
  const keys = (issue.path ?? []).map((key) => String(typeof key === 'object' ? key.key : key));
  return `${keys.reduce(childPointer, pointer)}: ${issue.message}.`;
}

/** Block by block, since a union's own error does not say what is wrong. */
function contentMisfit(result: JsonValue | undefined, revision: string | undefined): string | undefined {
  const blocks = asArray(valueAt(result, 'content'));
  if (!blocks) return '/result/content: a tool result has a list of content.';
  for (const [index, block] of blocks.entries()) {
    const pointer = `/result/content/${index}`;
    const name = asString(valueAt(block, 'type')) ?? '';
    const type = CONTENT_TYPES.get(name);
    if (!type) return `${pointer}: there is no content type "${name}".`;
    if (revision !== undefined && revision < (CONTENT_SINCE.get(name) ?? ''))
      return `${pointer}: revision ${revision} has no ${name} content.`;
    const problem = misfit(type, block, pointer);
    if (problem) return problem;
  }
  return undefined;
}

function resultMisfit({ method, result, isModern }: ServerMessage, revision?: string): string | undefined {
  if (!isJsonObject(result)) return '/result: a result is an object.';
  if (taskHandleIn(result) || (result.resultType ?? 'complete') !== 'complete') return undefined;
  if (method === 'tools/call') {
    const { structuredContent } = result;
    if (!isModern && structuredContent !== undefined && !isJsonObject(structuredContent))
      return '/result/structuredContent: before revision 2026-07-28 it is an object.';
    return contentMisfit(result, revision) ?? misfit('CallToolResult', { ...result, content: [] }, '/result');
  }
  const type = RESULTS.get(method);
  return type && misfit(type, result, '/result');
}

function paramsMisfit(method: string, params: JsonValue | undefined, pointer: string): string | undefined {
  const isForm = method === 'elicitation/create' && valueAt(params, 'mode') !== 'url';
  const type = isForm ? 'ElicitRequestFormParams' : PARAMS.get(method);
  return type && misfit(type, params, pointer);
}

/** The questions in a message: itself, or those that a modern result or task carries. */
export function inputRequestsIn({
  role,
  method,
  params,
  result,
}: ServerMessage): Array<{ method: string; params: JsonValue | undefined; pointer: string }> {
  if (role === 'request') return [{ method, params, pointer: '/params' }];
  const holder = role === 'result' ? 'result' : 'params';
  return Object.entries(asObject(valueAt(result ?? params, 'inputRequests')) ?? {}).map(([key, request]) => ({
    method: asString(valueAt(request, 'method')) ?? '',
    params: valueAt(request, 'params'),
    pointer: `${childPointer(`/${holder}/inputRequests`, key)}/params`,
  }));
}

export const shapes: Check = (conversation, report) => ({
  onServerMessage(message) {
    const { role, method, params, result, request } = message;
    const values = asArray(valueAt(result, 'completion', 'values')) ?? [];
    if (values.length > MAX_COMPLETIONS) return report('completion-size', `It has ${values.length} values.`);

    const problems = [];
    if (role === 'result' && request) problems.push(resultMisfit(message, conversation.revision));
    if (role === 'notification') problems.push(paramsMisfit(method, params, '/params'));
    for (const input of inputRequestsIn(message)) {
      // The SDK's schema for a URL asks for an id that revision 2026-07-28 dropped.
      const isModernUrl = message.isModern && valueAt(input.params, 'mode') === 'url';
      const given = isModernUrl ? { elicitationId: '', ...asObject(input.params) } : input.params;
      problems.push(paramsMisfit(input.method, given, input.pointer));
    }
    for (const problem of problems) if (problem) report('schema', problem);
  },
});
