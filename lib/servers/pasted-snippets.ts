import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { LoupeError, messageOf } from '../errors';
import { asArray, asNumber, asObject, asString, type JsonObject, valueAt } from '../json/value';
import { splitCommandLine } from './command-line';
import type { ServerConfig } from './config';
import { configForCommand, configForUrl, suggestName } from './targets';

export interface ServerDraft {
  name: string;
  config: ServerConfig;
}

const SERVER_TABLES = [['mcpServers'], ['servers'], ['mcp_servers'], ['mcp', 'servers'], ['context_servers']];

/** VS Code and Cursor write `${env:NAME}`. */
function textOf(value: unknown): string {
  return String(value).replace(/\$\{env:(\w+)\}/g, '$${$1}');
}

function textsOf(record: unknown, rewrite = textOf): Record<string, string> {
  return Object.fromEntries(
    Object.entries(asObject(record) ?? {}).map(([name, value]) => [name, rewrite(value)]),
  );
}

function unlessEmpty(record: Record<string, string>): Record<string, string> | undefined {
  return Object.keys(record).length > 0 ? record : undefined;
}

function configOfEntry(entry: JsonObject): ServerConfig | undefined {
  const url = asString(entry.url ?? entry.httpUrl ?? entry.serverUrl);
  if (url !== undefined) {
    const tokenVariable = asString(entry.bearer_token_env_var);
    const headers = unlessEmpty({
      ...textsOf(entry.headers ?? entry.http_headers),
      ...textsOf(entry.env_http_headers, (name) => `\${${String(name)}}`),
      ...(tokenVariable && { Authorization: `Bearer \${${tokenVariable}}` }),
    });
    const clientId = asString(valueAt(entry, 'oauth', 'clientId'));
    const oauth = clientId
      ? {
          clientId,
          clientSecret: asString(valueAt(entry, 'oauth', 'clientSecret')),
          callbackPort: asNumber(valueAt(entry, 'oauth', 'callbackPort')),
        }
      : undefined;
    return {
      ...configForUrl(textOf(url)),
      ...((entry.type ?? entry.transport) === 'sse' && { transport: 'sse' }),
      headers,
      oauth,
    };
  }
  const command = asString(entry.command);
  if (command === undefined) return undefined;
  const args = asArray(entry.args)?.map(textOf);
  // With no `args`, some hosts take a whole command line. A path may hold blanks too.
  const isLine = !args && !/^([a-z]:|[\\/])/i.test(command);
  const launch = isLine
    ? configForCommand(splitCommandLine(textOf(command)))
    : { transport: 'stdio' as const, command: textOf(command), args: args ?? [] };
  const passed = (asArray(entry.env_vars) ?? [])
    .filter((name) => typeof name === 'string')
    .map((name) => [name, `\${${name}:-}`]);
  const env = unlessEmpty({
    ...('env' in launch && launch.env),
    ...Object.fromEntries(passed),
    ...textsOf(entry.env),
  });
  return { ...launch, env, cwd: asString(entry.cwd) };
}

function draftsIn(document: unknown): ServerDraft[] {
  const root = asObject(document) ?? {};
  const bare = configOfEntry(root);
  if (bare) return [{ name: asString(root.name) ?? suggestName(bare), config: bare }];
  const table = SERVER_TABLES.map((path) => asObject(valueAt(root, ...path))).find(Boolean) ?? root;
  const drafts = Object.entries(table).map(([name, entry]) => {
    const config = configOfEntry(asObject(entry) ?? {});
    if (config) return { name, config };
    throw new LoupeError(
      'invalid-input',
      `"${name}" has neither a command nor a url.`,
      'Paste a server entry, or the whole mcpServers block.',
    );
  });
  if (drafts.length === 0)
    throw new LoupeError(
      'invalid-input',
      'The snippet holds no server.',
      'Paste a server entry, or the whole mcpServers block.',
    );
  return drafts;
}

/** A host's JSON, whole or cut out of the middle of a file, with comments and trailing commas. */
export function draftsFromJson(text: string): ServerDraft[] {
  const whole = /^\s*(\/\/.*\s*|\/\*[^]*?\*\/\s*)*\{/.test(text) ? text.replace(/,\s*$/, '') : `{${text}\n}`;
  const errors: ParseError[] = [];
  const document = parseJsonc(whole, errors, { allowTrailingComma: true });
  if (!errors[0]) return draftsIn(document);
  const line = whole.slice(0, errors[0].offset).split('\n').length;
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new LoupeError(
    'invalid-input',
    `The JSON is broken on line ${line}: ${cause}.`,
    'Check that the whole snippet was copied.',
  );
}

export function draftsFromToml(text: string): ServerDraft[] {
  let document: unknown;
  try {
    document = parseToml(text);
  } catch (error) {
    throw new LoupeError(
      'invalid-input',
      messageOf(error).split('\n')[0] ?? '',
      'Check that the whole snippet was copied.',
    );
  }
  return draftsIn(document);
}
