import { createHash } from 'node:crypto';
import type { Store } from '@/prisma-free-db/database';
import { hasApproval, insertApproval } from '@/prisma-free-db/servers';
import { maskConfig } from '../credentials/masked-config';
import { placeholdersIn } from '../credentials/placeholders';
import { LoupeError } from '../errors';
import { describeTarget, type ServerConfig } from './config';

/** All that the user sees before a server that they did not enter themselves is started or contacted. */
export interface ApprovalRequest {
  /** Changes whenever any of the config does. */
  fingerprint: string;
  facts: Array<[string, string]>;
}

function fingerprintOf(config: ServerConfig): string {
  return createHash('sha256').update(JSON.stringify(config)).digest('hex');
}

function lines(record: Record<string, string> | undefined, separator: string): string {
  return Object.entries(record ?? {})
    .map((pair) => pair.join(separator))
    .join('\n');
}

/** Undefined when this very config has been approved. */
export function approvalNeededFor(store: Store, config: ServerConfig): ApprovalRequest | undefined {
  const fingerprint = fingerprintOf(config);
  if (hasApproval(store, fingerprint)) return undefined;
  const shown = maskConfig(config).config;
  const text = JSON.stringify(shown);
  const { expand = true } = config;
  const variables =
    expand === true ? Array.from(text.matchAll(/\$\{(\w+)/g), ([, name]) => name) : expand || [];
  const facts: Array<[string, string]> =
    shown.transport === 'stdio'
      ? [
          ['Command', describeTarget(shown)],
          ['Folder', shown.cwd ?? process.cwd()],
          ['Environment', lines(shown.env, '=')],
          ['Inherits', shown.inheritEnv ? "Loupe's whole environment, with any secrets in it" : ''],
        ]
      : [
          ['URL', shown.url],
          ['Headers', lines(shown.headers, ': ')],
          ['Runs for headers', shown.headersHelper?.command ?? ''],
        ];
  facts.push(
    ['Roots', shown.roots?.join('\n') ?? ''],
    ['Credentials', placeholdersIn(text).join(', ')],
    ['Reads variables', [...new Set(variables)].join(', ')],
  );
  return { fingerprint, facts: facts.filter(([, value]) => value !== '') };
}

/** `seen` is the fingerprint of what the user was shown. */
export function approve(store: Store, config: ServerConfig, seen: string): void {
  if (seen !== fingerprintOf(config))
    throw new LoupeError('conflict', 'The server changed after it was shown to you.', 'Review it again.');
  insertApproval(store, seen);
}
