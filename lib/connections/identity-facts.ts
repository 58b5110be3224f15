import { formatDuration } from '../format';
import { asArray, asNumber, asObject, asString, type JsonValue, valueAt } from '../json/value';
import type { ServerIdentity } from './handshake';

export const TRANSPORT_NAMES = { stdio: 'stdio', http: 'Streamable HTTP', sse: 'HTTP+SSE', ws: 'WebSocket' };

export function describeCacheHints({ ttlMs, cacheScope }: { ttlMs?: number; cacheScope?: string }): string {
  if (ttlMs === undefined) return 'no ttlMs, so stale at once';
  return `${ttlMs > 0 ? `fresh for ${formatDuration(ttlMs)}` : 'stale at once'}, ${cacheScope ?? 'no cacheScope'}`;
}

function describeCapability([name, settings]: [string, JsonValue | undefined]): string {
  const parts = Object.entries(asObject(settings) ?? {}).filter(([, value]) => value !== false);
  return parts.length > 0 ? `${name} (${parts.map(([part]) => part).join(', ')})` : name;
}

/** What a server says of itself, as labels and text. A value may be empty. */
export function identityFacts({
  serverInfo,
  transport,
  revision,
  capabilities,
  greeting,
}: ServerIdentity): Array<[string, string]> {
  const { extensions, ...core } = capabilities;
  const supported = asArray(valueAt(greeting, 'supportedVersions'));
  const cacheHints = {
    ttlMs: asNumber(valueAt(greeting, 'ttlMs')),
    cacheScope: asString(valueAt(greeting, 'cacheScope')),
  };
  return [
    ['Server', [serverInfo?.title ?? serverInfo?.name, serverInfo?.version].filter(Boolean).join(' ')],
    ['Description', asString(serverInfo?.description) ?? ''],
    ['Website', asString(serverInfo?.websiteUrl) ?? ''],
    ['Protocol', `${revision} over ${TRANSPORT_NAMES[transport]}`],
    ['Supports', supported?.join(', ') ?? ''],
    ['Capabilities', Object.entries(core).map(describeCapability).join(', ') || 'none'],
    ['Extensions', Object.keys(asObject(extensions) ?? {}).join(', ')],
    ['Cache hints', supported ? describeCacheHints(cacheHints) : ''],
  ];
}
