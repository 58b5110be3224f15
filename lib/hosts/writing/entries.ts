import type { JsonObject } from '../../json/value';
import { type Launch, mapValues, type RemoteLaunch, type StdioLaunch } from '../launch';
import type { HostId } from '../model';
import { asWritten, type Reference, type Template } from '../template';
import { bridgeArguments } from '../wrap/bridge';

/** How an entry's strings are spelled, and where to tell of what the host cannot express. */
export interface Spelling {
  text(template: Template): string;
  /** The variable that a reference stands for, when the host can be told to read it. */
  variableOf(reference: Reference): string | undefined;
  note(message: string): void;
}

export const AS_WRITTEN: Spelling = {
  text: asWritten,
  variableOf: ({ status, name }) => (status === 'unexpanded' ? undefined : name),
  note: () => {},
};

/** Leaves out what is undefined or empty. */
function compact(entry: JsonObject): JsonObject {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => !isEmpty(value)));
}

function stdioKeys(launch: StdioLaunch, spell: Spelling, supported: ('cwd' | 'envFile')[]): JsonObject {
  const entry: JsonObject = {
    command: spell.text(launch.command),
    args: launch.args.map(spell.text),
    env: mapValues(launch.env, spell.text),
  };
  for (const key of ['cwd', 'envFile'] as const) {
    const template = launch[key];
    if (template && supported.includes(key)) entry[key] = spell.text(template);
    else if (template)
      spell.note(`This host has no "${key}" setting, so ${asWritten(template)} is left out.`);
  }
  return entry;
}

function remoteKeys(
  { url, headers, headersHelper, transport }: RemoteLaunch,
  spell: Spelling,
  isClaude = false,
): JsonObject {
  if (headersHelper && !isClaude)
    spell.note('This host cannot get headers from a command, so the helper is left out.');
  if (transport === 'ws' && !isClaude)
    spell.note("This host cannot use WebSocket. Put the server's HTTP endpoint in its place.");
  return { url: spell.text(url), headers: mapValues(headers, spell.text) };
}

function oauthKeys({ oauth }: RemoteLaunch, spell: Spelling, idKey: string, secretKey?: string): JsonObject {
  if (oauth?.clientSecret && !secretKey)
    spell.note('This host asks for the OAuth client secret, and keeps it outside the file.');
  const keys: JsonObject = { [idKey]: oauth?.clientId && spell.text(oauth.clientId) };
  if (secretKey) keys[secretKey] = oauth?.clientSecret && spell.text(oauth.clientSecret);
  return keys;
}

/** The variable that makes up the whole of a template after `prefix`. */
function wholeVariable({ parts }: Template, spell: Spelling, prefix = ''): string | undefined {
  const last = parts.at(-1);
  const start = parts.slice(0, -1);
  const fits = start.every((part) => typeof part === 'string') && start.join('') === prefix;
  return fits && typeof last === 'object' ? spell.variableOf(last) : undefined;
}

function codexStdio(launch: StdioLaunch, spell: Spelling): JsonObject {
  const forwarded: string[] = [];
  const env: Record<string, Template> = {};
  for (const [name, template] of Object.entries(launch.env)) {
    const variable = wholeVariable(template, spell);
    if (variable === undefined) env[name] = template;
    else forwarded.push(name);
    if (variable !== undefined && variable !== name)
      spell.note(
        `Codex passes a variable on only under its own name: set ${name} to the value of ${variable}.`,
      );
  }
  return { ...stdioKeys({ ...launch, env }, spell, ['cwd']), env_vars: forwarded };
}

function codexRemote(launch: RemoteLaunch, spell: Spelling): JsonObject {
  if (launch.transport !== 'http')
    spell.note("Codex speaks only Streamable HTTP. Put the server's endpoint for that in its place.");
  const written: Record<string, string> = {};
  const named: Record<string, string> = {};
  let bearer: string | undefined;
  for (const [header, template] of Object.entries(launch.headers)) {
    const token = /^authorization$/i.test(header) ? wholeVariable(template, spell, 'Bearer ') : undefined;
    const variable = token ? undefined : wholeVariable(template, spell);
    if (token) bearer = token;
    else if (variable) named[header] = variable;
    else written[header] = spell.text(template);
  }
  return {
    url: spell.text(launch.url),
    bearer_token_env_var: bearer,
    http_headers_helper: launch.headersHelper,
    scopes: launch.oauth?.scopes,
    http_headers: written,
    env_http_headers: named,
    oauth: compact(oauthKeys(launch, spell, 'client_id', 'client_secret')),
  };
}

interface Dialect {
  stdio(launch: StdioLaunch, spell: Spelling): JsonObject;
  remote(launch: RemoteLaunch, spell: Spelling): JsonObject;
}

const httpOrSse = ({ transport }: RemoteLaunch): string => (transport === 'sse' ? 'sse' : 'http');

const DIALECTS: Record<HostId, Dialect> = {
  'claude-code': {
    stdio: (launch, spell) => ({ type: 'stdio', ...stdioKeys(launch, spell, []) }),
    remote: (launch, spell) => ({
      type: launch.transport,
      ...remoteKeys(launch, spell, true),
      headersHelper: launch.headersHelper,
      oauth: compact({
        ...oauthKeys(launch, spell, 'clientId'),
        callbackPort: launch.oauth?.callbackPort,
        scopes: launch.oauth?.scopes.join(' ') || undefined,
      }),
    }),
  },
  codex: { stdio: codexStdio, remote: codexRemote },
  cursor: {
    stdio: (launch, spell) => ({ type: 'stdio', ...stdioKeys(launch, spell, ['envFile']) }),
    remote: (launch, spell) => ({
      ...remoteKeys(launch, spell),
      auth: compact({
        ...oauthKeys(launch, spell, 'CLIENT_ID', 'CLIENT_SECRET'),
        scopes: launch.oauth?.scopes,
      }),
    }),
  },
  'claude-desktop': {
    stdio: (launch, spell) => stdioKeys(launch, spell, []),
    // A `url` in this file can erase all of its servers, so a remote server goes through the recorder's bridge.
    remote(launch, spell) {
      spell.note(
        "Claude Desktop's file takes only commands. Add the URL as a connector in the app, or use this bridge, which also records.",
      );
      remoteKeys(launch, spell);
      const { args, env } = bridgeArguments(launch, spell.text);
      return { command: 'mcp-loupe', args: ['record', ...args], env };
    },
  },
  vscode: {
    stdio: (launch, spell) => ({ type: 'stdio', ...stdioKeys(launch, spell, ['cwd', 'envFile']) }),
    remote: (launch, spell) => ({
      type: httpOrSse(launch),
      ...remoteKeys(launch, spell),
      oauth: compact(oauthKeys(launch, spell, 'clientId')),
    }),
  },
  'gemini-cli': {
    stdio: (launch, spell) => stdioKeys(launch, spell, ['cwd']),
    remote: (launch, spell) => ({
      type: httpOrSse(launch),
      ...remoteKeys(launch, spell),
      oauth:
        launch.oauth &&
        compact({
          enabled: true,
          ...oauthKeys(launch, spell, 'clientId', 'clientSecret'),
          scopes: launch.oauth.scopes,
        }),
    }),
  },
};

/** A launch as the keys of one host's entry. */
export function entryFor(host: HostId, launch: Launch, spell: Spelling): JsonObject {
  const dialect = DIALECTS[host];
  return compact(launch.transport === 'stdio' ? dialect.stdio(launch, spell) : dialect.remote(launch, spell));
}
