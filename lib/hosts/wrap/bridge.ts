import { concealInUrls } from '../../credentials/recognise';
import { concealTokenShapes } from '../../credentials/token-shapes';
import type { RemoteLaunch } from '../launch';
import { referencesIn, type Template } from '../template';

const URL_VARIABLE = 'MCP_LOUPE_URL';

export interface Bridge {
  args: string[];
  env: Record<string, string>;
  /** For Codex, which passes on only the variables that an entry names. */
  forwarded: string[];
}

/**
 * The recorder's arguments for a remote server.
 * Headers, and a URL that may hold a secret, travel in variables: any user can read a process's arguments.
 */
export function bridgeArguments(
  { transport, url, headers, oauth }: RemoteLaunch,
  text: (template: Template) => string,
): Bridge {
  const bridge: Bridge = { args: transport === 'sse' ? ['--transport', 'sse'] : [], env: {}, forwarded: [] };
  for (const [header, template] of Object.entries(headers)) {
    const [key] = template.key;
    const named =
      key === 'bearer_token_env_var' || key === 'env_http_headers'
        ? referencesIn(template)[0]?.name
        : undefined;
    let variable = named ?? `MCP_LOUPE_HEADER_${header.replace(/\W/g, '_').toUpperCase()}`;
    while (!named && variable in bridge.env) variable += '_2';
    if (named) bridge.forwarded.push(named);
    else bridge.env[variable] = text(template);
    bridge.args.push(
      ...(key === 'bearer_token_env_var'
        ? ['--bearer-env', variable]
        : ['--header-env', `${header}=${variable}`]),
    );
  }
  if (oauth?.clientId) bridge.args.push('--client-id', text(oauth.clientId));
  if (oauth?.scopes.length) bridge.args.push('--scope', oauth.scopes.join(' '));
  if (oauth?.callbackPort) bridge.args.push('--callback-port', String(oauth.callbackPort));
  const address = text(url);
  const drop = (): string => '';
  const isPlain =
    referencesIn(url).length === 0 && concealTokenShapes(concealInUrls(address, drop), drop) === address;
  if (!isPlain) bridge.env[URL_VARIABLE] = address;
  bridge.args.push(...(isPlain ? [address] : ['--url-env', URL_VARIABLE]));
  return bridge;
}
