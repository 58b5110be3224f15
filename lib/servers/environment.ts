import { credentialsInEnvironment, maskConfig, refusePlaceholders } from '../credentials/masked-config';
import type { Credential } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { mapConfigText, type ServerConfig, type StdioConfig } from './config';

// What a program needs to run and to reach the network. The shell's secrets stay out.
const BASIC_VARIABLES =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|LC_\w+|TZ|TMPDIR|DISPLAY|XDG_\w+|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NPM_CONFIG_(REGISTRY|CACHE)|APPDATA|LOCALAPPDATA|HOMEDRIVE|HOMEPATH|COMSPEC|PATHEXT|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE)$/i;

const REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g;

export function environmentFor(config: Pick<StdioConfig, 'env' | 'inheritEnv'>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => config.inheritEnv || BASIC_VARIABLES.test(name),
  );
  return { ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv), ...config.env };
}

function expandVariables(
  config: ServerConfig,
  onUse: (name: string, value: string | undefined) => void,
): ServerConfig {
  if (config.expand === false) return config;
  return mapConfigText(config, (text) =>
    text.replace(REFERENCE, (reference, name: string, fallback?: string) => {
      if (Array.isArray(config.expand) && !config.expand.includes(name)) return reference;
      const value = fallback === undefined ? process.env[name] : process.env[name] || fallback;
      onUse(name, value);
      return value ?? reference;
    }),
  );
}

/** The config as it is used: with `${VAR}` and `${VAR:-default}` filled in, and nothing left open. */
export function resolveConfig(config: ServerConfig): ServerConfig {
  const resolved = expandVariables(config, (name, value) => {
    if (value === undefined)
      throw new LoupeError(
        'invalid-input',
        `The server's settings use \${${name}}, which is not set.`,
        `Set ${name} before starting Loupe, or write \${${name}:-default}.`,
      );
  });
  refusePlaceholders(
    JSON.stringify(resolved),
    "The server's settings",
    'Edit the server and enter the value.',
  );
  return resolved;
}

/** Every secret that a connection with this config is set up with. */
export function credentialsFor(config: ServerConfig): Credential[] {
  const used: Record<string, string | undefined> = {};
  const expanded = expandVariables(config, (name, value) => {
    used[name] = value;
  });
  const inherited = config.transport === 'stdio' ? environmentFor({ ...config, env: {} }) : {};
  return maskConfig(expanded, credentialsInEnvironment({ ...inherited, ...used })).credentials;
}
