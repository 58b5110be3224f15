import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { METHOD_NOT_FOUND } from '../../protocol/messages';
import { META } from '../../protocol/revisions';
import type { Check } from './check';
import { metaOf } from './conversation';
import { inputRequestsIn } from './shapes';

const FEATURES: Array<[methods: RegExp, capability: string, since?: string]> = [
  [/^(notifications\/)?tools\//, 'tools'],
  [/^(notifications\/)?prompts\//, 'prompts'],
  [/^(notifications\/)?resources\//, 'resources'],
  [/^completion\/complete$/, 'completions', '2025-03-26'],
  [/^(logging\/setLevel|notifications\/message)$/, 'logging'],
];
const DECLARED_LISTS = new Set(['tools/list', 'prompts/list', 'resources/list']);

/** The capability that a question needs and the client lacks. */
function missingFor(method: string, params: JsonValue | undefined, declared: JsonObject): string | undefined {
  const [feature = ''] = method.split('/');
  if (!['elicitation', 'sampling', 'roots'].includes(feature)) return undefined;
  const settings = asObject(declared[feature]);
  if (!settings) return feature;
  if (feature === 'sampling' && valueAt(params, 'tools') !== undefined && !settings.tools)
    return 'sampling.tools';
  if (feature !== 'elicitation') return undefined;
  const mode = asString(valueAt(params, 'mode')) ?? 'form';
  // An empty declaration means forms only.
  const isDeclared = valueAt(settings, mode) !== undefined || (mode === 'form' && settings.url === undefined);
  return isDeclared ? undefined : `elicitation.${mode}`;
}

export const capabilities: Check = (conversation, report) => ({
  onServerMessage(message) {
    const { role, method, request, isModern } = message;
    const { serverCapabilities, revision = '' } = conversation;
    const [, feature, since = ''] = FEATURES.find(([methods]) => methods.test(method)) ?? [];
    if (serverCapabilities && feature && revision >= since) {
      const isDeclared = serverCapabilities[feature] !== undefined;
      if (!isDeclared && role !== 'error')
        report('undeclared-feature', `The server uses ${method} without the ${feature} capability.`);
      if (
        isDeclared &&
        DECLARED_LISTS.has(method) &&
        valueAt(message.message, 'error', 'code') === METHOD_NOT_FOUND
      )
        report('unserved-list', `The server declares ${feature}, and does not know ${method}.`);
    }

    const declared = isModern
      ? asObject(metaOf(request?.params, META.clientCapabilities))
      : conversation.legacyClientCapabilities;
    for (const input of inputRequestsIn(message)) {
      const missing = declared && missingFor(input.method, input.params, declared);
      if (missing)
        report('undeclared-input', `It asks for ${input.method}, and the client did not declare ${missing}.`);
    }
    if (
      role === 'request' &&
      method !== 'ping' &&
      !isModern &&
      conversation.isOpening &&
      !conversation.hasGap
    )
      report('early-request', `${method} came before the client said that it was ready.`);
  },
});
