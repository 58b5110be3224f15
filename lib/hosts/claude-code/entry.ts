import { asNumber, valueAt } from '../../json/value';
import type { Definition } from '../adapter';
import { EntryReader } from '../entry-reader';
import type { Launch, RemoteLaunch } from '../launch';
import type { Survey } from '../survey';
import { ANY_REFERENCE, type Expand, expander, type Reference, unexpanded, variable } from '../template';
import type { Settings } from './settings';

const RESERVED_NAMES = ['workspace', 'claude-in-chrome', 'computer-use', 'Claude Preview', 'Claude Browser'];
/** The ones that the documentation names. The whole list is unpublished. */
export const BLANKED_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'AWS_BEARER_TOKEN_BEDROCK',
  'HTTPS_PROXY',
  'NPM_TOKEN',
];
const REMOTE_TYPES = new Map<string, RemoteLaunch['transport']>([
  ['http', 'http'],
  ['streamable-http', 'http'],
  ['sse', 'sse'],
  ['ws', 'ws'],
]);
const MIN_TIMEOUT_MS = 1000;
const IGNORED_KEYS = {
  cwd: 'The server starts in the folder that Claude Code was started in.',
  envFile: 'Put the variables in "env".',
  disabled: 'The server still loads. Turn it off with /mcp.',
};

/** The references that only a plugin's servers have, by what stands between the braces. */
export type PluginReferences = (inside: string, source: string) => Reference | undefined;

function claudeExpander(env: Record<string, string | undefined>, fromPlugin?: PluginReferences): Expand {
  const isBlanked = (name: string): boolean =>
    BLANKED_VARIABLES.includes(name) || (name === 'ANTHROPIC_BASE_URL' && /\/\/[^/]*@/.test(env[name] ?? ''));
  return expander(ANY_REFERENCE, ([source, inside = ''], [key]) => {
    const provided = fromPlugin?.(inside, source);
    if (provided) return provided;
    const [, name, fallback] = /^(\w+)(?::-(.*))?$/s.exec(inside) ?? [];
    if (name === undefined || key === 'oauth') return unexpanded(source);
    if ((key === 'url' || key === 'headers') && isBlanked(name))
      return { kind: 'variable', name, source, fallback, status: 'blanked', value: '' };
    return variable(env, { name, source, fallback }, source);
  });
}

function readRemote(reader: EntryReader, transport: RemoteLaunch['transport']): Launch | undefined {
  const url = reader.template('url');
  if (!url) {
    reader.reject(['type'], 'has a remote "type" but no "url"', 'Add the "url".');
    return undefined;
  }
  const oauth = reader.has('oauth')
    ? {
        clientId: reader.template('oauth', 'clientId'),
        scopes: reader.string('oauth', 'scopes')?.split(' ').filter(Boolean) ?? [],
        callbackPort: asNumber(valueAt(reader.entry, 'oauth', 'callbackPort')),
      }
    : undefined;
  return {
    transport,
    url,
    headers: reader.templates('headers'),
    headersHelper: reader.string('headersHelper'),
    oauth,
  };
}

function readLaunch(reader: EntryReader): Launch | undefined {
  const type = reader.string('type');
  if (type === undefined && reader.has('url') && !reader.has('command')) {
    if (reader.entry.url !== '')
      reader.reject(['url'], 'has a "url" but no "type"', 'Add "type": "http".', 'url-without-type');
    return readRemote(reader, 'http');
  }
  if (type === undefined || type === 'stdio') return reader.stdio();
  const transport = REMOTE_TYPES.get(type);
  if (transport) return readRemote(reader, transport);
  reader.reject(['type'], `has the unknown type "${type}"`, 'Use "stdio", "http", "sse" or "ws".');
  return undefined;
}

type Source = Pick<Definition, 'name' | 'scope' | 'file' | 'path'> & Partial<Definition>;

export function defineServer(
  survey: Survey,
  settings: Settings,
  source: Source,
  fromPlugin?: PluginReferences,
): Definition {
  // Claude Code sets this one for the child only, after expansion.
  const env = { ...survey.machine.env, ...settings.env, CLAUDE_PROJECT_DIR: undefined };
  const reader = new EntryReader(source.file.at(source.path), claudeExpander(env, fromPlugin));
  if (RESERVED_NAMES.includes(source.name)) reader.reject([], 'is a reserved name', 'Rename the server.');
  const launch = readLaunch(reader);
  reader.ignores(IGNORED_KEYS);

  const timeout = asNumber(reader.entry.timeout);
  const isTimeoutIgnored = timeout !== undefined && timeout < MIN_TIMEOUT_MS;
  if (isTimeoutIgnored) {
    const message = `has a "timeout" of ${timeout} ms, and one below ${MIN_TIMEOUT_MS} is ignored`;
    reader.remark('ignored-key', ['timeout'], message, 'Give it in milliseconds.');
  }
  if (/__|_$/.test(source.name)) {
    const message =
      'has "__" or a final "_" in its name, so permission rules can be read as another server\'s';
    reader.remark('awkward-name', [], message, 'Rename the server.');
  }
  const hostEnv = { ...settings.env, CLAUDE_PROJECT_DIR: survey.machine.project, ...source.hostEnv };
  const timeoutMs = isTimeoutIgnored ? undefined : timeout;
  const definition = survey.define({ ...source, launch, inheritsEnv: true, hostEnv, timeoutMs }, reader);
  if (definition.state === 'active' && reader.entry.url === '' && launch?.transport !== 'stdio')
    Object.assign(definition, {
      state: 'off',
      reason: 'Its "url" is empty, which means not configured.',
      launch: undefined,
    });
  return definition;
}
