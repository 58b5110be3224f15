import { LoupeError } from '../../errors';
import { cliEntry } from '../../runtime/paths';
import type { CatalogEntry } from '../../servers/catalog';

export interface GatewayOffer {
  /** For a host's config. */
  entry: { command: string; args: string[]; env?: Record<string, string> };
  allowedCount: number;
}

/** How a host starts the gateway in front of these servers. A rule for any other server is left out. */
export function gatewayOffer(servers: CatalogEntry[], allowed: string[]): GatewayOffer {
  // A discovered server would vanish with the very entry that the gateway replaces.
  const unsaved = servers.find(({ origin }) => origin === 'launch' || origin === 'discovered');
  if (unsaved)
    throw new LoupeError(
      'usage',
      `${unsaved.name} is not saved in Loupe, so the gateway could not count on finding it.`,
      'Add it on the Servers screen, and use that one in the script.',
    );
  const rules = allowed.filter((rule) => servers.some(({ name }) => rule.startsWith(`${name}/`)));
  const options = [...servers.map(({ id }) => `--server=${id}`), ...rules.map((rule) => `--allow=${rule}`)];
  const { MCP_LOUPE_HOME } = process.env;
  return {
    entry: {
      command: process.execPath,
      args: [cliEntry, 'gateway', ...options],
      env: MCP_LOUPE_HOME ? { MCP_LOUPE_HOME } : undefined,
    },
    allowedCount: rules.length,
  };
}
