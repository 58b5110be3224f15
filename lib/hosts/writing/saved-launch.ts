import type { ServerConfig } from '../../servers/config';
import { type Launch, mapValues } from '../launch';
import { HIDDEN, variableFor } from '../secrets';
import { type Expand, expander, type Template, variable } from '../template';

/** A saved credential's placeholder becomes a variable too, so that the credential is never read. */
function savedExpander(server: string, { expand }: ServerConfig): Expand {
  return expander(
    /\$\{(\w+)(?::-([^}]*))?\}|\{\{masked:([\w.-]+)\}\}/g,
    ([source, name, fallback, credential], key) => {
      if (credential === undefined)
        return expand === false ? source : variable({}, { name: name ?? '', source, fallback }, source);
      return variable({}, { name: variableFor(server, { name: credential, key }), source: HIDDEN }, '');
    },
  );
}

/** One of Loupe's own servers in the hosts' terms, to export it. */
export function launchOfConfig(server: string, config: ServerConfig): Launch {
  const template = (text: string, ...key: string[]): Template => savedExpander(server, config)(text, key);
  const optional = (text?: string): Template | undefined => (text ? template(text) : undefined);
  if (config.transport === 'stdio')
    return {
      transport: 'stdio',
      command: template(config.command),
      args: config.args.map((arg) => template(arg)),
      env: mapValues(config.env ?? {}, (value, name) => template(value, 'env', name)),
      cwd: optional(config.cwd),
    };
  const { transport, url, headers = {}, oauth } = config;
  return {
    transport,
    url: template(url),
    headers: mapValues(headers, (value) => template(value)),
    oauth: oauth && {
      clientId: optional(oauth.clientId),
      clientSecret: optional(oauth.clientSecret),
      scopes: oauth.scope?.split(' ') ?? [],
      callbackPort: oauth.callbackPort,
    },
  };
}
