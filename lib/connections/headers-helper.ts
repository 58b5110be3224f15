import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { LoupeError } from '../errors';
import { tryParseJson } from '../json/exact';
import { asObject } from '../json/value';
import type { HeadersHelper, RemoteConfig } from '../servers/config';
import { environmentFor } from '../servers/environment';

const TIMEOUT_MS = 10_000;

function helperFailed(why: string): LoupeError {
  // Its output may hold a token, so none of it is repeated.
  return new LoupeError(
    'connection',
    `The server's headers helper ${why}.`,
    'Run it yourself: it must print a JSON object of strings.',
  );
}

/** The config with the headers that its helper prints, which win over the written ones. */
export async function withHelperHeaders(
  config: RemoteConfig,
  helper: HeadersHelper,
  signal: AbortSignal,
): Promise<RemoteConfig> {
  const env = { ...environmentFor(helper), CLAUDE_CODE_MCP_SERVER_URL: config.url };
  const { stdout } = await promisify(exec)(helper.command, {
    cwd: helper.cwd,
    env,
    signal,
    timeout: TIMEOUT_MS,
  }).catch(({ killed, code }) => {
    throw helperFailed(killed ? `did not finish in ${TIMEOUT_MS / 1000} s` : `failed (${code})`);
  });
  const printed = asObject(tryParseJson(stdout.trim()));
  if (!printed || Object.values(printed).some((value) => typeof value !== 'string'))
    throw helperFailed('printed no headers');
  const replaced = new Set(Object.keys(printed).map((name) => name.toLowerCase()));
  const kept = Object.entries(config.headers ?? {}).filter(([name]) => !replaced.has(name.toLowerCase()));
  return { ...config, headers: { ...Object.fromEntries(kept), ...(printed as Record<string, string>) } };
}
