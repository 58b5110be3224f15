import { asArray, asObject, asString, valueAt } from '../../json/value';
import type { EntryReader } from '../entry-reader';
import { type Launch, mapValues, type RemoteLaunch } from '../launch';
import type { Machine } from '../machine';
import { asWritten, type Reference, type Template, variable } from '../template';

const STDIO_KEYS = ['command', 'args', 'env', 'env_vars', 'cwd'];
export const REMOTE_KEYS = [
  'url',
  'bearer_token_env_var',
  'http_headers',
  'env_http_headers',
  'http_headers_helper',
  'oauth',
  'oauth_resource',
];
const APPROVAL_MODES = ['auto', 'prompt', 'writes', 'approve'];
const IGNORED_KEYS = {
  type: 'Remove it: "command" means stdio, and "url" means Streamable HTTP.',
  headers: 'Use "http_headers" or "env_http_headers".',
  disabled: 'The server still loads. Use enabled = false.',
  timeout: 'Use "tool_timeout_sec" or "startup_timeout_sec".',
};

/** Codex names a variable in a key of its own, and leaves the setting out when it is unset. */
function named({ env }: Machine, name: string): Reference {
  return variable(env, { name, source: `\${${name}}` }, undefined);
}

function namedInHeader(machine: Machine, name: string): Reference {
  const reference = named(machine, name);
  return reference.value?.trim() ? reference : { ...reference, status: 'missing', value: undefined };
}

function readStdio(reader: EntryReader, machine: Machine): Launch | undefined {
  const launch = reader.stdio();
  const forwarded = (asArray(reader.entry.env_vars) ?? []).flatMap((item, index): [string, Template][] => {
    const name = asString(item) ?? asString(valueAt(item, 'name'));
    if (name === undefined || valueAt(item, 'source') === 'remote') return [];
    return [[name, { key: ['env_vars', index], parts: [named(machine, name)] }]];
  });
  const env = { ...Object.fromEntries(forwarded), ...launch?.env };
  return launch && { ...launch, env, cwd: reader.template('cwd') };
}

function readRemote(reader: EntryReader, machine: Machine): RemoteLaunch | undefined {
  const url = reader.template('url');
  if (url && /^wss?:/i.test(asWritten(url)))
    reader.reject(
      ['url'],
      'has a WebSocket URL',
      'Use its Streamable HTTP endpoint.',
      'unsupported-transport',
    );
  const headers: Record<string, Template> = {
    ...reader.templates('http_headers'),
    ...mapValues(reader.templates('env_http_headers'), (name) => ({
      key: name.key,
      parts: [namedInHeader(machine, asWritten(name))],
    })),
  };
  const bearer = reader.string('bearer_token_env_var');
  if (bearer !== undefined)
    headers.Authorization = {
      key: ['bearer_token_env_var'],
      parts: ['Bearer ', namedInHeader(machine, bearer)],
    };
  const scopes = reader.strings('scopes') ?? [];
  const clientId = reader.template('oauth', 'client_id');
  const oauth =
    reader.has('oauth') || reader.has('oauth_resource') || scopes.length > 0
      ? { clientId, clientSecret: reader.template('oauth', 'client_secret'), scopes }
      : undefined;
  return (
    url && { transport: 'http', url, headers, headersHelper: reader.string('http_headers_helper'), oauth }
  );
}

function checkToolSettings(reader: EntryReader): void {
  reader.strings('enabled_tools');
  reader.strings('disabled_tools');
  const tools = Object.keys(asObject(reader.entry.tools) ?? {});
  for (const key of [
    ['default_tools_approval_mode'],
    ...tools.map((tool) => ['tools', tool, 'approval_mode']),
  ]) {
    const mode = reader.string(...key);
    if (mode !== undefined && !APPROVAL_MODES.includes(mode))
      reader.reject(
        key,
        `has the unknown approval mode "${mode}"`,
        `Use one of ${APPROVAL_MODES.join(', ')}.`,
      );
  }
}

/** Validates an entry, which must already be merged across the layers. */
export function readCodexLaunch(reader: EntryReader, machine: Machine): Launch | undefined {
  const isRemote = !reader.has('command') && reader.has('url');
  const launch = isRemote ? readRemote(reader, machine) : readStdio(reader, machine);
  const foreign = (isRemote ? STDIO_KEYS : REMOTE_KEYS).find((key) => reader.has(key));
  if (foreign) {
    const message = `has both "${isRemote ? 'url' : 'command'}" and "${foreign}"`;
    reader.reject([foreign], message, 'Keep the keys of one transport, across all the files that define it.');
  }
  if (reader.has('bearer_token'))
    reader.reject(
      ['bearer_token'],
      'has a literal "bearer_token"',
      'Name a variable in "bearer_token_env_var".',
    );
  if (reader.has('enabled') && typeof reader.entry.enabled !== 'boolean')
    reader.reject(['enabled'], 'has an "enabled" that is not true or false', 'Write it without quotes.');
  checkToolSettings(reader);
  reader.ignores(IGNORED_KEYS);
  return launch;
}
