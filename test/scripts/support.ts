import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { openDatabase } from '@/prisma-free-db/database';
import { insertServer } from '@/prisma-free-db/servers';
import { cliPath, repositoryRoot } from '../support/cli';
import type { Sandbox } from '../support/sandbox';
import { stdio } from '../support/servers';

/** The calls that reached the ledger server. */
export function ledgerAt(folder: string) {
  const path = join(folder, 'ledger.jsonl');
  const text = () => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  return {
    path,
    text,
    names: () => (text().match(/.+/g) ?? []).map((line) => JSON.parse(line).params.name),
    clear: () => rmSync(path, { force: true }),
  };
}

export function withStore<Result>(
  sandbox: Sandbox,
  work: (store: ReturnType<typeof openDatabase>) => Result,
) {
  mkdirSync(sandbox.data, { recursive: true });
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  try {
    return work(store);
  } finally {
    store.close();
  }
}

export function saveServer(sandbox: Sandbox, name: string, words: string[], env?: Record<string, string>) {
  withStore(sandbox, (store) => insertServer(store, { name, config: JSON.stringify(stdio(words, { env })) }));
}

/** What `tsc --strict` says of these files. Empty when they compile. */
export function compile(folder: string, files: string[]) {
  const tsc = join(repositoryRoot, 'node_modules/typescript/bin/tsc');
  const args = [tsc, '--strict', '--noEmit', '--module', 'nodenext', ...files];
  return new Promise<string>((resolve) =>
    execFile(process.execPath, args, { cwd: folder }, (error, stdout) =>
      resolve(error ? stdout || error.message : ''),
    ),
  );
}

/** An agent's host, played by the SDK. */
export async function connectToGateway(sandbox: Sandbox, args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'agent', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, 'gateway', ...args],
      cwd: sandbox.project,
      env: { ...sandbox.env, ...env },
      stderr: 'ignore',
    }),
  );
  const call = async (name: string, input: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: (content as Array<{ text: string }>)[0].text, isError };
  };
  return { client, call };
}
