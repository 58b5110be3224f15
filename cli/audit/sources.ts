import { existsSync } from 'node:fs';
import type { AuditedServer } from '@/lib/cost/findings/check';
import { type ListingFile, readListingFile } from '@/lib/cost/listing-file';
import { LoupeError } from '@/lib/errors';
import type { JsonObject } from '@/lib/json/value';
import type { Store } from '@/prisma-free-db/database';
import { getTrace } from '@/prisma-free-db/traces';
import { hasTarget, resolveTarget, type TargetOptions } from '../target';

export interface SourceOptions extends TargetOptions {
  listing?: string[];
  trace?: string;
  name?: string;
}

function asSource(server: AuditedServer, warning?: string): ListingFile {
  return { server, warning, withTools: (tools) => ({ tools }) };
}

async function fromTrace(store: Store, reference: string): Promise<ListingFile> {
  const { withTrace } = await import('@/lib/traces/resolve');
  const { serverInTrace } = await import('@/lib/cost/stored/history');
  const server = await withTrace(store, reference, (own, trace) => serverInTrace(own, trace, 'own'));
  if (server) return asSource(server);
  throw new LoupeError(
    'not-found',
    `The trace ${reference} holds no whole tools/list.`,
    'Choose a trace in which the tools were listed, or audit the live server.',
  );
}

async function fromServer(
  store: Store,
  word: string | undefined,
  options: TargetOptions,
): Promise<ListingFile> {
  const { withConnection } = await import('../connect');
  const { serverInTrace } = await import('@/lib/cost/stored/history');
  const target = await resolveTarget(store, word, options);
  const { listing, instructions, traceId } = await withConnection(store, target, {}, async (connection) => ({
    listing: await connection.list('tools'),
    instructions: connection.link.identity?.instructions,
    traceId: connection.trace.id,
  }));
  // A report gets shared, so it is made from the trace, where credentials are masked.
  const trace = getTrace(store, traceId);
  const recorded = trace && serverInTrace(store, trace, 'recent');
  return asSource(
    recorded ?? { name: target.name, tools: listing.items as JsonObject[], instructions },
    listing.warning,
  );
}

/** Two files of one name are still two servers. */
function fromFiles(paths: string[]): ListingFile[] {
  const taken = new Set<string>();
  return paths.map(readListingFile).map((file) => {
    let { name } = file.server;
    for (let copy = 2; taken.has(name); copy++) name = `${file.server.name}-${copy}`;
    taken.add(name);
    return { ...file, server: { ...file.server, name } };
  });
}

function isFile(word: string, extension: RegExp): boolean {
  return extension.test(word) && existsSync(word);
}

async function read(word: string | undefined, options: SourceOptions): Promise<ListingFile[]> {
  const given = [hasTarget(word), options.listing, options.trace].filter(Boolean).length;
  if (given !== 1)
    throw new LoupeError(
      'usage',
      given === 0 ? 'There is nothing to audit.' : 'There is more than one kind of thing to audit.',
      'Give a server such as demo, a command after --, --listing FILE or --trace TRACE.',
    );
  if (options.listing) return fromFiles(options.listing);
  if (word && isFile(word, /\.jsonc?$/)) return fromFiles([word]);

  const store = (await import('@/lib/runtime/store')).openStore();
  const namesTrace = word && (word === 'last' || isFile(word, /\.(jsonl|ndjson)$/) || getTrace(store, word));
  const reference = namesTrace ? word : options.trace;
  return [await (reference ? fromTrace(store, reference) : fromServer(store, word, options))];
}

/** What the command line asks to audit. A trace or a file may also stand in the TARGET's place. */
export async function readSources(word: string | undefined, options: SourceOptions): Promise<ListingFile[]> {
  const { name, listing = [] } = options;
  if (name !== undefined && listing.length > 1)
    throw new LoupeError('usage', '--name suits one server.', 'Name each file after its server instead.');
  const sources = await read(word, options);
  return sources.map((source) => ({
    ...source,
    server: { ...source.server, name: name ?? source.server.name },
  }));
}
