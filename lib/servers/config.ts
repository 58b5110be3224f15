import type { JsonObject } from '../json/value';
import type { Revision } from '../protocol/revisions';

export const CLIENT_FEATURES = ['elicitation', 'sampling', 'roots', 'tasks'] as const;
export type ClientFeature = (typeof CLIENT_FEATURES)[number];

export interface StdioSettings {
  transport: 'stdio';
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** Pass on Loupe's whole environment, and not only the basics that hosts pass. */
  inheritEnv?: boolean;
}

interface OAuthSettings {
  clientId?: string;
  clientSecret?: string;
  /** Where a client ID metadata document is hosted. */
  clientMetadataUrl?: string;
  scope?: string;
  /** The loopback port of the redirect URI, for clients registered with a fixed one. */
  callbackPort?: number;
}

/** A shell command that prints more headers as a JSON object, as some hosts allow. */
export interface HeadersHelper extends Pick<StdioSettings, 'env' | 'cwd' | 'inheritEnv'> {
  command: string;
}

export interface RemoteSettings {
  /** `http` falls back to `sse` when the server is that old. */
  transport: 'http' | 'sse' | 'ws';
  url: string;
  headers?: Record<string, string>;
  headersHelper?: HeadersHelper;
  oauth?: OAuthSettings;
}

export interface SessionSettings {
  /** A pinned revision. Detected when absent. */
  protocol?: Revision;
  /** How long a request may go without an answer or progress. */
  timeoutMs?: number;
  /** How long a request may take, whatever its progress. */
  maxTimeoutMs?: number;
  /** The client capabilities to declare. All of them when absent. */
  features?: ClientFeature[];
  /** Exactly what to declare in each era, in place of Loupe's own. A rerun declares what its recording did. */
  capabilities?: { modern: JsonObject; legacy: JsonObject };
  /** Folders or `file:` URIs given to a server that asks for roots. */
  roots?: string[];
  /**
   * `false` takes `${VAR}` literally, for values that a shell or a host has expanded already.
   * A list names the only variables to expand.
   */
  expand?: boolean | string[];
}

export type StdioConfig = StdioSettings & SessionSettings;
export type RemoteConfig = RemoteSettings & SessionSettings;

/** How to reach a server. */
export type ServerConfig = StdioConfig | RemoteConfig;

export const DEFAULT_TIMEOUT_MS = 60_000;
export const DEFAULT_CONNECT_TIMEOUT_MS = 30_000;
export const DEFAULT_MAX_TIMEOUT_MS = 30 * 60_000;

/** Rewrites every string that a user typed into a config. `name` is the variable or header that holds it. */
export function mapConfigText(
  config: ServerConfig,
  rewrite: (text: string, name?: string) => string,
): ServerConfig {
  const values = (record?: Record<string, string>): Record<string, string> | undefined =>
    record && Object.fromEntries(Object.entries(record).map(([name, text]) => [name, rewrite(text, name)]));
  const optional = (text?: string, name?: string): string | undefined => text && rewrite(text, name);
  if (config.transport === 'stdio') {
    const args = config.args.map((arg) => rewrite(arg));
    return {
      ...config,
      command: rewrite(config.command),
      args,
      env: values(config.env),
      cwd: optional(config.cwd),
    };
  }
  const oauth = config.oauth && {
    ...config.oauth,
    clientId: optional(config.oauth.clientId),
    clientSecret: optional(config.oauth.clientSecret, 'client_secret'),
  };
  const helper = config.headersHelper;
  const headersHelper = helper && { ...helper, command: rewrite(helper.command) };
  return { ...config, url: rewrite(config.url), headers: values(config.headers), headersHelper, oauth };
}

export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The URL, or the command line as a shell would take it. */
export function describeTarget(config: ServerConfig): string {
  return config.transport === 'stdio'
    ? [config.command, ...config.args].map(quoteForShell).join(' ')
    : config.url;
}
