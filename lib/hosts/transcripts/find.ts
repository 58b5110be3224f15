import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { claudeFolder } from '../claude-code/settings';
import { codexFolder } from '../codex/layers';
import { isSamePath, type Machine } from '../machine';
import type { TranscriptHost } from './reader';
import { Transcript } from './transcript';

const MAX_LISTED = 50;
/** Claude Code cuts a longer folder name here, and adds a hash. */
const MAX_SLUG_LENGTH = 200;

export interface TranscriptFile {
  host: TranscriptHost;
  path: string;
  sessionId?: string;
  modifiedAt: number;
  bytes: number;
}

async function filesIn(folder: string, pattern: RegExp, recursive = false): Promise<string[]> {
  const names = await readdir(folder, { recursive }).catch(() => []);
  return names
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));
}

async function claudeCodeFiles(machine: Machine): Promise<string[]> {
  const slug = machine.project.replace(/[^A-Za-z\d]/g, '-');
  const pattern = new RegExp(
    slug.length > MAX_SLUG_LENGTH ? `^${slug.slice(0, MAX_SLUG_LENGTH)}` : `^${slug}$`,
    'i',
  );
  const folders = await filesIn(join(claudeFolder(machine), 'projects'), pattern);
  return (await Promise.all(folders.map((folder) => filesIn(folder, /\.jsonl$/)))).flat();
}

async function codexFiles(machine: Machine): Promise<string[]> {
  const folders = ['sessions', 'archived_sessions'].map((name) => join(codexFolder(machine), name));
  const paths = await Promise.all(
    folders.map((folder) => filesIn(folder, /rollout-[^\\/]*\.jsonl(\.zst)?$/, true)),
  );
  return paths.flat().filter((path) => !path.endsWith('.zst') || !existsSync(path.slice(0, -'.zst'.length)));
}

/** A Claude Code session's own file, then those of its subagents. */
export async function withSubagents(path: string): Promise<string[]> {
  return [path, ...(await filesIn(join(path.replace(/\.jsonl$/, ''), 'subagents'), /\.jsonl$/))];
}

/** The newest sessions that ran in this project. Only the start of each file is read. */
export async function findTranscripts(machine: Machine): Promise<TranscriptFile[]> {
  const paths = [...(await claudeCodeFiles(machine)), ...(await codexFiles(machine))];
  const files = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ mtimeMs, size }) => [{ path, modifiedAt: mtimeMs, bytes: size }],
        () => [],
      ),
    ),
  );
  const found: TranscriptFile[] = [];
  for (const file of files.flat().sort((a, b) => b.modifiedAt - a.modifiedAt)) {
    const facts = await new Transcript(file.path).peek();
    if (facts?.cwd && isSamePath(machine, facts.cwd, machine.project))
      found.push({ ...file, host: facts.host, sessionId: facts.sessionId });
    if (found.length === MAX_LISTED) break;
  }
  return found;
}
