import type { Revision } from '@/lib/protocol/revisions';
import { pairsOf, splitCommandLine } from '@/lib/servers/command-line';
import { CLIENT_FEATURES, type ClientFeature, describeTarget, type ServerConfig } from '@/lib/servers/config';
import { configForCommand, configForUrl } from '@/lib/servers/targets';

/** A config as the text in the server dialog. */
export interface ServerFields {
  transport: ServerConfig['transport'];
  target: string;
  env: string;
  cwd: string;
  inheritEnv: boolean;
  headers: string;
  clientId: string;
  clientSecret: string;
  clientMetadataUrl: string;
  scope: string;
  callbackPort: string;
  protocol: Revision | '';
  timeoutSeconds: string;
  maxTimeoutSeconds: string;
  features: ClientFeature[];
  roots: string;
}

function linesOf(record: Record<string, string> | undefined, separator: string): string {
  return Object.entries(record ?? {})
    .map((pair) => pair.join(separator))
    .join('\n');
}

export function fieldsOf(config: ServerConfig): ServerFields {
  const stdio = config.transport === 'stdio' ? config : undefined;
  const remote = config.transport === 'stdio' ? undefined : config;
  const {
    clientId = '',
    clientSecret = '',
    clientMetadataUrl = '',
    scope = '',
    callbackPort = '',
  } = remote?.oauth ?? {};
  const seconds = (ms?: number): string => (ms ? String(ms / 1000) : '');
  return {
    transport: config.transport,
    target: describeTarget(config),
    env: linesOf(stdio?.env, '='),
    cwd: stdio?.cwd ?? '',
    inheritEnv: stdio?.inheritEnv ?? false,
    headers: linesOf(remote?.headers, ': '),
    clientId,
    clientSecret,
    clientMetadataUrl,
    scope,
    callbackPort: String(callbackPort),
    protocol: config.protocol ?? '',
    timeoutSeconds: seconds(config.timeoutMs),
    maxTimeoutSeconds: seconds(config.maxTimeoutMs),
    features: config.features ?? [...CLIENT_FEATURES],
    roots: config.roots?.join('\n') ?? '',
  };
}

/** Throws a `LoupeError` for text that cannot be read. */
export function configOf(fields: ServerFields, original: ServerConfig): ServerConfig {
  const roots = fields.roots
    .split('\n')
    .map((root) => root.trim())
    .filter(Boolean);
  const session = {
    protocol: fields.protocol || undefined,
    timeoutMs: Number(fields.timeoutSeconds) * 1000 || undefined,
    maxTimeoutMs: Number(fields.maxTimeoutSeconds) * 1000 || undefined,
    features: fields.features.length < CLIENT_FEATURES.length ? fields.features : undefined,
    roots: roots.length > 0 ? roots : undefined,
    expand: original.expand,
  };
  if (fields.transport === 'stdio') {
    const launch = configForCommand(splitCommandLine(fields.target));
    // Untouched, the variables are kept as they were: a value of several lines would not survive the text box.
    const isUntouched = original.transport === 'stdio' && fields.env === fieldsOf(original).env;
    const env = isUntouched ? original.env : pairsOf(fields.env.split('\n'), '=');
    return {
      ...launch,
      ...session,
      env: (launch.env ?? env) && { ...launch.env, ...env },
      cwd: fields.cwd.trim() || undefined,
      inheritEnv: fields.inheritEnv || undefined,
    };
  }
  const oauth = {
    clientId: fields.clientId.trim() || undefined,
    clientSecret: fields.clientSecret || undefined,
    clientMetadataUrl: fields.clientMetadataUrl.trim() || undefined,
    scope: fields.scope.trim() || undefined,
    callbackPort: Number(fields.callbackPort) || undefined,
  };
  const target = fields.target.trim();
  const url = target.startsWith('${') ? target : configForUrl(target).url;
  return {
    ...session,
    transport: fields.transport,
    url,
    headers: pairsOf(fields.headers.split('\n'), ':'),
    oauth: Object.values(oauth).some(Boolean) ? oauth : undefined,
  };
}
