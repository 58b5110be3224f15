import { isDeepStrictEqual } from 'node:util';
import { asString, type JsonValue, valueAt } from '../../json/value';
import type { Status } from '../adapter';
import { firstAt, itemsAt, present } from '../files/lookup';
import { matchesGlob } from '../glob';
import type { Launch } from '../launch';
import { asExpanded, asWritten, type Template } from '../template';
import type { Settings } from './settings';

const URL_PATTERN = /^(?:([^:/]+):\/\/)?(\[[^\]]*\]|[^:/]*)(?::([^/]*))?(\/.*)?$/s;
const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'ws:': '80', 'https:': '443', 'wss:': '443' };

/** Each part is matched by itself, so that a `*` in the host cannot reach into the path. */
export function matchesUrl(pattern: string, text: string): boolean {
  const [whole, scheme = '*', host = '', port, path] = URL_PATTERN.exec(pattern) ?? [];
  if (whole === undefined || !URL.canParse(text)) return false;
  const url = new URL(text);
  const portFits =
    port === undefined
      ? host.includes('*') || url.port === ''
      : matchesGlob(port, url.port || (DEFAULT_PORTS[url.protocol] ?? ''));
  return (
    portFits &&
    matchesGlob(scheme.toLowerCase(), url.protocol.slice(0, -1)) &&
    matchesGlob(host.toLowerCase().replace(/\.$/, ''), url.hostname.replace(/\.$/, '')) &&
    matchesGlob(path ?? '*', url.pathname + url.search)
  );
}

function matchesEndpoint(entry: JsonValue, launch: Launch): boolean {
  const matchesAs = (render: (template: Template) => string): boolean => {
    if (launch.transport === 'stdio')
      return isDeepStrictEqual(valueAt(entry, 'serverCommand'), [launch.command, ...launch.args].map(render));
    const pattern = asString(valueAt(entry, 'serverUrl'));
    return pattern !== undefined && matchesUrl(pattern, render(launch.url));
  };
  return matchesAs(asExpanded) || (launch.transport === 'stdio' && matchesAs(asWritten));
}

/** Why `deniedMcpServers` or `allowedMcpServers` keeps a server out, if one does. */
export function policyBlock(
  { layers, managed }: Settings,
  name: string,
  launch: Launch,
  skipsAllowlist: boolean,
): Status | undefined {
  const matchesName = (entry: JsonValue): boolean => valueAt(entry, 'serverName') === name;
  const denial = itemsAt(layers, ['deniedMcpServers']).find(
    ({ value }) => matchesName(value) || matchesEndpoint(value, launch),
  );
  if (denial) return { state: 'blocked', reason: 'It matches "deniedMcpServers".', cause: denial.place };

  const sources = managed?.value.allowManagedMcpServersOnly === true ? present([managed]) : layers;
  const allowlist = firstAt(sources, ['allowedMcpServers']);
  if (!allowlist || skipsAllowlist) return undefined;
  const entries = itemsAt(sources, ['allowedMcpServers']).map(({ value }) => value);
  const endpointKey = launch.transport === 'stdio' ? 'serverCommand' : 'serverUrl';
  const goesByEndpoint = entries.some((entry) => valueAt(entry, endpointKey) !== undefined);
  if (entries.some((entry) => (goesByEndpoint ? matchesEndpoint(entry, launch) : matchesName(entry))))
    return undefined;
  const reason = `It matches no "${goesByEndpoint ? endpointKey : 'serverName'}" in "allowedMcpServers".`;
  return { state: 'blocked', reason, cause: allowlist.place };
}
