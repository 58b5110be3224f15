import { LoupeError } from '../errors';
import type { RemoteConfig, ServerConfig, StdioConfig } from './config';

const LAUNCHERS =
  /^(npx|bunx|pnpx|pnpm|yarn|npm|dlx|exec|node|tsx|bun|deno|uvx?|pipx|python[\d.]*|py|docker|podman|run|go|dotnet|java|cmd|\/c|sh|bash|env)(\.exe|\.cmd)?$/i;
const FLAGS_WITH_VALUES =
  /^(-e|--env|-v|--volume|--mount|--name|--network|--from|--with|--python|--directory|--project|--import|--require|-r)$/;
const DULL_NAMES = /^(index|main|server|cli|app|mcp|dist|build|src|bin|\.+)$/;

export function looksLikeUrl(text: string): boolean {
  return /^((http|ws)s?:\/\/|(localhost|127\.0\.0\.1|\[::1\]):\d+(\/|$))\S*$/i.test(text);
}

export function configForUrl(text: string): RemoteConfig {
  const url = text.includes('://') ? text : `http://${text}`;
  return { transport: /^ws/i.test(url) ? 'ws' : 'http', url };
}

/** Leading `NAME=value` words become its environment. */
export function configForCommand(words: string[]): StdioConfig {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [command, ...args] = start === -1 ? [] : words.slice(start);
  if (!command)
    throw new LoupeError(
      'usage',
      'There is no command to run.',
      'Give the command that starts the server, such as `node server.js`.',
    );
  const env = words
    .slice(0, start)
    .map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]);
  return { transport: 'stdio', command, args, env: env.length > 0 ? Object.fromEntries(env) : undefined };
}

/** The shell has expanded the command already, and its environment is the user's own. */
export function configForShellCommand(words: string[]): StdioConfig {
  return { ...configForCommand(words), inheritEnv: true, expand: false, cwd: process.cwd() };
}

/** A short name for a server that was given none: its host, or its package or script. */
export function suggestName(config: ServerConfig): string {
  if (config.transport !== 'stdio')
    return URL.parse(config.url)?.host.replace(/^(mcp|api|www)\./, '') || 'server';
  const words = [config.command, ...config.args];
  const lastPart = (word: string): string => word.split(/[\\/]/).at(-1) ?? '';
  const program = words.find(
    (word, index) =>
      !word.startsWith('-') &&
      !LAUNCHERS.test(word) &&
      !LAUNCHERS.test(lastPart(word)) &&
      !FLAGS_WITH_VALUES.test(words[index - 1] ?? ''),
  );
  const parts = (program ?? config.command)
    .replace(/(?<=.)[@:][\w.^~-]+$/, '')
    .replace(/\.(m?[jt]s|cjs|py|exe|cmd|jar)$/, '')
    .split(/[\\/]/);
  const part = parts.findLast((name) => name !== '' && !DULL_NAMES.test(name)) ?? 'server';
  return part.replace(/^@|^(mcp[-_])?server[-_]|[-_]mcp([-_]server)?$/g, '').slice(0, 60) || 'server';
}
