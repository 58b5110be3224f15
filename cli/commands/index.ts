import type { Command } from 'commander';

interface CommandEntry {
  name: string;
  summary: string;
  /** Only the command that runs is loaded. It throws a `LoupeError`, or sets `process.exitCode` to 1 for a "no". */
  load: () => Promise<{ define: (command: Command) => void | Promise<void> }>;
}

export const COMMANDS: CommandEntry[] = [
  {
    name: 'list',
    summary: "List a server's tools, resources, templates or prompts",
    load: () => import('./list'),
  },
  { name: 'call', summary: 'Call a tool', load: () => import('./call') },
  {
    name: 'audit',
    summary: 'Count what tools cost a model, and find what to cut',
    load: () => import('./audit'),
  },
  { name: 'read', summary: 'Read a resource', load: () => import('./read') },
  { name: 'prompt', summary: 'Get a prompt', load: () => import('./prompt') },
  { name: 'send', summary: 'Send any request', load: () => import('./send') },
  { name: 'info', summary: "Show a server's identity and capabilities", load: () => import('./info') },
  {
    name: 'servers',
    summary: 'List, add or remove saved servers, or sign out',
    load: () => import('./servers'),
  },
  {
    name: 'record',
    summary: 'Stand in for a server, and record what a host sends it',
    load: () => import('./record'),
  },
  { name: 'traces', summary: 'List, show, search, check and manage traces', load: () => import('./traces') },
  { name: 'replay', summary: 'Rerun a trace against a server, and compare', load: () => import('./replay') },
  { name: 'mock', summary: 'Serve a trace as a server', load: () => import('./mock') },
  {
    name: 'hosts',
    summary: "Explain, check and record the servers in your agents' configs",
    load: () => import('./hosts'),
  },
  { name: 'codegen', summary: "Write typed bindings for servers' tools", load: () => import('./codegen') },
  { name: 'run', summary: 'Run a TypeScript script over tools, in a sandbox', load: () => import('./run') },
  {
    name: 'gateway',
    summary: 'Offer code mode to an agent, as an MCP server',
    load: () => import('./gateway'),
  },
  { name: 'demo', summary: 'Run the demo server', load: () => import('./demo') },
];
