import { LoupeError } from '../errors';
import type { Definition, HostReading, ReadHost } from './adapter';
import { readClaudeCode } from './claude-code';
import { readClaudeDesktop } from './claude-desktop';
import { readCodex } from './codex';
import { readCursor } from './cursor';
import { readGeminiCli } from './gemini-cli';
import type { Machine } from './machine';
import { HOST_IDS, type HostId, type ServerState, type Session } from './model';
import { Survey } from './survey';
import { readVsCode } from './vscode';

const READERS: Record<HostId, ReadHost> = {
  'claude-code': readClaudeCode,
  codex: readCodex,
  cursor: readCursor,
  'claude-desktop': readClaudeDesktop,
  vscode: readVsCode,
  'gemini-cli': readGeminiCli,
};

/** Nearest to running first. */
const STATE_RANKS: ServerState[] = ['active', 'off', 'pending', 'rejected', 'blocked', 'invalid', 'shadowed'];

export interface Host extends HostReading {
  id: HostId;
  survey: Survey;
  definitions: Definition[];
}

/** Reads one host's files as they are now, or with `overlay`'s texts in place of some. It starts nothing. */
export function readHost(
  id: HostId,
  machine: Machine,
  session: Session = {},
  overlay?: ReadonlyMap<string, string>,
): Host {
  const survey = new Survey(id, machine, overlay);
  return { ...READERS[id](survey, session), id, survey, definitions: survey.definitions };
}

export function discover(machine: Machine, session: Session = {}, ids: readonly HostId[] = HOST_IDS): Host[] {
  return ids.map((id) => readHost(id, machine, session));
}

/** Of one host's definitions with the same name, the one that the host comes nearest to running. */
export function foremost(definitions: Definition[]): Definition | undefined {
  return definitions.toSorted((a, b) => STATE_RANKS.indexOf(a.state) - STATE_RANKS.indexOf(b.state))[0];
}

export function answersTo({ id, host, name }: Definition, wanted: string): boolean {
  return [name, `${host}:${name}`, id].includes(wanted);
}

/** Each host's foremost definition of `NAME`, `HOST:NAME` or `HOST:SCOPE:NAME`. */
export function definitionsNamed(hosts: Host[], wanted: string): Definition[] {
  return hosts.flatMap(
    ({ definitions }) => foremost(definitions.filter((one) => answersTo(one, wanted))) ?? [],
  );
}

export function onlyDefinition(candidates: Definition[], wanted: string): Definition {
  const [first, second] = candidates;
  if (!first)
    throw new LoupeError(
      'not-found',
      `No host's file defines a server "${wanted}".`,
      'See the names with `mcp-loupe hosts list`.',
    );
  if (!second) return first;
  const choices = candidates.map(({ host, name }) => `${host}:${name}`).join(', ');
  throw new LoupeError('usage', `Several hosts define "${wanted}".`, `Name one of them: ${choices}.`);
}
