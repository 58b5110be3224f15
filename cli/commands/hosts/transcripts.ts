import { resolve } from 'node:path';
import type { Command } from 'commander';
import { LoupeError } from '@/lib/errors';
import { formatBytes, formatCount, formatDateTime } from '@/lib/format';
import { storedListings, toolNamesFrom } from '@/lib/hosts/listings';
import { shortPath } from '@/lib/hosts/model';
import { findTranscripts, type TranscriptFile } from '@/lib/hosts/transcripts/find';
import { importTranscript } from '@/lib/hosts/transcripts/import';
import { describeUsage } from '@/lib/hosts/transcripts/reader';
import { openStore } from '@/lib/runtime/store';
import { print, printJson, printTable, remark, safe } from '../../terminal/output';
import { type HostOptions, machineFor, subcommand } from './options';

const HOSTS = ['claude-code', 'codex'] as const;

async function found(options: HostOptions): Promise<TranscriptFile[]> {
  return (await findTranscripts(machineFor(options))).filter(({ host }) => host === (options.host ?? host));
}

async function list(options: HostOptions): Promise<void> {
  const transcripts = await found(options);
  if (options.json) return printJson({ transcripts });
  if (transcripts.length === 0)
    return remark('Neither Claude Code nor Codex has a transcript for this folder.');
  printTable(
    [{ title: 'Host' }, { title: 'Session' }, { title: 'Last written' }, { title: 'Size', align: 'right' }],
    transcripts.map(({ host, sessionId, path, modifiedAt, bytes }) => [
      host,
      sessionId ?? path,
      formatDateTime(modifiedAt),
      formatBytes(bytes),
    ]),
  );
  remark(
    'Import one with `mcp-loupe hosts import SESSION`, or the newest with `mcp-loupe hosts import last`.',
  );
}

async function pathOf(word: string, options: HostOptions): Promise<string> {
  if (!/^(last|[\da-f-]{36})$/.test(word)) return resolve(word);
  const transcript = (await found(options)).find(({ sessionId }) => word === 'last' || sessionId === word);
  if (transcript) return transcript.path;
  throw new LoupeError(
    'not-found',
    `This folder has no transcript "${word}".`,
    "See `mcp-loupe hosts transcripts`, or give a file's path.",
  );
}

async function importOne(word: string, options: HostOptions): Promise<void> {
  const machine = machineFor(options);
  const store = openStore();
  const transcripts = await importTranscript(
    store,
    machine,
    await pathOf(word, options),
    toolNamesFrom(storedListings(store, machine)),
  );
  for (const warning of transcripts.flatMap(({ warnings }) => warnings)) remark(warning, 'yellow');
  if (options.json) return printJson({ transcripts });
  for (const { path, usage, traces } of transcripts) {
    print(safe(`${shortPath(machine, path)}: ${describeUsage(usage)}`));
    if (traces.length === 0) print('It holds no MCP call, so no trace was made.');
    else
      printTable(
        [{ title: 'Trace' }, { title: 'Server' }, { title: 'Calls', align: 'right' }],
        traces.map(({ id, server, calls }) => [id, server, formatCount(calls)]),
      );
  }
}

export function defineTranscripts(parent: Command): void {
  subcommand(parent, 'transcripts', "List this project's sessions of Claude Code and Codex", HOSTS).action(
    list,
  );
  subcommand(parent, 'import', "Import a session's MCP calls as traces, without the conversation", HOSTS)
    .argument('<transcript>', "a file, a session's id, or last")
    .action(importOne);
}
