import { version } from '@/package.json';
import type { JsonObject } from '../json/value';
import { isModern, META, TASKS_EXTENSION } from '../protocol/revisions';
import { CLIENT_FEATURES, type ClientFeature, type SessionSettings } from '../servers/config';

export const CLIENT_INFO = { name: 'mcp-loupe', version };

export function declares({ features }: SessionSettings, feature: ClientFeature): boolean {
  return (features ?? CLIENT_FEATURES).includes(feature);
}

/** What Loupe offers, in the shape that the revision knows. */
export function clientCapabilities(settings: SessionSettings, revision: string): JsonObject {
  if (settings.capabilities) return settings.capabilities[isModern(revision) ? 'modern' : 'legacy'];
  const offered = (feature: ClientFeature, since = ''): boolean =>
    declares(settings, feature) && revision >= since;
  const capabilities: JsonObject = {};
  if (offered('elicitation', '2025-06-18'))
    capabilities.elicitation = revision >= '2025-11-25' ? { form: {}, url: {} } : {};
  if (offered('sampling')) capabilities.sampling = {};
  if (offered('roots')) capabilities.roots = {};
  if (offered('tasks') && isModern(revision)) capabilities.extensions = { [TASKS_EXTENSION]: {} };
  return capabilities;
}

/** The `_meta` that every modern request carries. */
export function modernEnvelope(settings: SessionSettings, revision: string): JsonObject {
  return {
    [META.protocolVersion]: revision,
    [META.clientCapabilities]: clientCapabilities(settings, revision),
    [META.clientInfo]: CLIENT_INFO,
  };
}
