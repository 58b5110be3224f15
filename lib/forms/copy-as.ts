import { CLIENT_INFO, modernEnvelope } from '../connections/client-identity';
import { stringifyJson } from '../json/exact';
import type { JsonObject, JsonValue } from '../json/value';
import { parameterHeaders, standardHeaders } from '../protocol/mirrored-headers';
import { isModern } from '../protocol/revisions';
import { quoteForShell, type RemoteConfig, type ServerConfig } from '../servers/config';

export interface CallToCopy {
  /** With placeholders where its credentials were. */
  config: ServerConfig;
  /** Given when the command line knows the server by this name. */
  savedName?: string;
  revision: string;
  /** The server was signed in to with OAuth, so curl needs the token. */
  isSignedIn?: boolean;
  tool: string;
  inputSchema?: JsonValue;
  args: JsonValue;
}

export interface CopiedCall {
  command: string;
  /** Only for Streamable HTTP. */
  curl?: string;
  jsonRpc: string;
}

const MASKED = /\{\{masked:([\w.-]+)\}\}/;
const MASKED_OR_VARIABLE = /\{\{masked:([\w.-]+)\}\}|\$\{(\w+(?::-[\w./:-]*)?)\}/;
/** Pasted into a terminal, these would act as keys. */
const CONTROL_CHARACTERS = /[^\P{Cc}\n]/gu;

function variableFor(credential: string): string {
  return credential.toUpperCase().replace(/\W/g, '_').replace(/^\d/, '_$&');
}

function literal(text: string): string {
  return quoteForShell(text).replace(CONTROL_CHARACTERS, (character) => {
    const octets = [...new TextEncoder().encode(character)].map(
      (byte) => `\\${byte.toString(8).padStart(3, '0')}`,
    );
    return `'"$(printf '${octets.join('')}')"'`;
  });
}

/** One shell word, in which each match of `references` is read from a variable. */
function word(text: string, references: RegExp = MASKED): string {
  const found = references.exec(text);
  if (!found) return literal(text);
  const [reference, credential, variable] = found;
  const before = text.slice(0, found.index);
  const after = text.slice(found.index + reference.length);
  return `${before && literal(before)}"\${${credential ? variableFor(credential) : variable}}"${after && word(after, references)}`;
}

/** Writes a config's own text, whose `${VAR}` references are left to the shell. */
function settingsWriter(config: ServerConfig): (text: string) => string {
  return (text) => word(text, config.expand === false ? MASKED : MASKED_OR_VARIABLE);
}

function commandFor({ config, savedName, tool, args }: CallToCopy): string {
  const call = `mcp-loupe call ${literal(tool)} --args ${word(stringifyJson(args))}`;
  if (savedName !== undefined) return `${call} ${literal(savedName)}`;
  const setting = settingsWriter(config);
  const pinned = config.protocol ? ` --protocol ${config.protocol}` : '';
  if (config.transport !== 'stdio') {
    const headers = Object.entries(config.headers ?? {}).map(
      ([name, value]) => `--header ${setting(`${name}: ${value}`)}`,
    );
    return [call + pinned, ...headers, setting(config.url)].join(' ');
  }
  const variables = Object.entries(config.env ?? {}).map(
    ([name, value]) => `--env ${setting(`${name}=${value}`)}`,
  );
  const command = [call + pinned, ...variables, '--', ...[config.command, ...config.args].map(setting)].join(
    ' ',
  );
  return config.cwd ? `(cd ${setting(config.cwd)} && ${command})` : command;
}

function requestFor({ config, revision, tool, args }: CallToCopy): JsonObject {
  const _meta = isModern(revision) ? modernEnvelope({ ...config, features: [] }, revision) : undefined;
  return { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: tool, arguments: args, _meta } };
}

function curlFor(call: CallToCopy, config: RemoteConfig): string {
  const setting = settingsWriter(config);
  const post = (options: string, message: JsonObject, headers: string[]): string =>
    [
      `curl ${options} ${setting(config.url)}`,
      "-H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream'",
      ...Object.entries(config.headers ?? {}).map(([name, value]) => `-H ${setting(`${name}: ${value}`)}`),
      ...(call.isSignedIn ? ['-H "Authorization: Bearer ${ACCESS_TOKEN}"'] : []),
      ...headers,
      `--data-raw ${word(stringifyJson(message))}`,
    ].join(' \\\n  ');

  const request = requestFor(call);
  if (isModern(call.revision)) {
    const mirrored = { ...standardHeaders(request), ...parameterHeaders(call.inputSchema, call.args) };
    // curl drops a header with no value unless it ends in a semicolon.
    return post(
      '-gsSN',
      request,
      Object.entries(mirrored).map(([name, value]) => `-H ${word(value ? `${name}: ${value}` : `${name};`)}`),
    );
  }
  // Before 2026-07-28 a call needs the session that `initialize` opens.
  const params = { protocolVersion: call.revision, capabilities: {}, clientInfo: CLIENT_INFO };
  const opening = post('-gsS -o /dev/null -D -', { jsonrpc: '2.0', id: 0, method: 'initialize', params }, []);
  const inSession = [`-H ${literal(`MCP-Protocol-Version: ${call.revision}`)} -H "Mcp-Session-Id: $session"`];
  return [
    `session=$(${opening} \\\n  | tr -d '\\r' | awk 'tolower($1) == "mcp-session-id:" { print $2 }')`,
    post('-gsS -o /dev/null', { jsonrpc: '2.0', method: 'notifications/initialized' }, inSession),
    post('-gsSN', request, inSession),
  ].join('\n');
}

/** A call in the forms that run outside the dashboard. Commands are for a POSIX shell, and read credentials from variables. */
export function copyAs(call: CallToCopy): CopiedCall {
  return {
    command: commandFor(call),
    curl: call.config.transport === 'http' ? curlFor(call, call.config) : undefined,
    jsonRpc: stringifyJson(requestFor(call)),
  };
}
