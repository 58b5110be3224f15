import type { Command } from 'commander';
import { ownArguments } from '../arguments';

interface Subcommand {
  name: string;
  summary: string;
  load: () => Promise<{ define: (command: Command) => void }>;
}

const SUBCOMMANDS: Subcommand[] = [
  { name: 'list', summary: 'List the stored traces', load: () => import('./traces/list') },
  {
    name: 'show',
    summary: "Show a trace's calls, one message, or a summary",
    load: () => import('./traces/show'),
  },
  { name: 'search', summary: 'Search all traces', load: () => import('./traces/search') },
  {
    name: 'check',
    summary: "Check a trace's server against the protocol",
    load: () => import('./traces/check'),
  },
  { name: 'diff', summary: 'Compare two traces, call by call', load: () => import('./traces/diff') },
  {
    name: 'play',
    summary: 'Play a trace back, or show how it stood at a moment',
    load: () => import('./traces/play'),
  },
  {
    name: 'export',
    summary: 'Write a trace as a trace file, HAR or OpenTelemetry spans',
    load: () => import('./traces/export'),
  },
  {
    name: 'import',
    summary: 'Store a trace file, or the export of another tool',
    load: () => import('./traces/import'),
  },
  {
    name: 'relays',
    summary: 'Find data that a model copied between calls, and what code mode would save',
    load: () => import('./traces/relays'),
  },
  { name: 'script', summary: 'Turn a trace into a script', load: () => import('./traces/script') },
  { name: 'label', summary: 'Name or star a trace', load: () => import('./traces/label') },
  { name: 'rm', summary: 'Delete traces', load: () => import('./traces/rm') },
  { name: 'prune', summary: 'Delete old traces and shrink the store', load: () => import('./traces/prune') },
];

export async function define(command: Command): Promise<void> {
  const wanted = SUBCOMMANDS.find(
    ({ name }) => name === ownArguments.find((word) => word !== 'traces' && word !== 'help'),
  );
  for (const entry of SUBCOMMANDS) {
    const subcommand = command.command(entry.name).description(entry.summary);
    if (entry === wanted) (await entry.load()).define(subcommand);
  }
}
