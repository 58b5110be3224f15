import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { Sandbox } from '../support/sandbox';
import { ensurePackage } from '../support/toolbox';

/** Runs the official conformance suite. */
export async function runHarness(sandbox: Sandbox, args: string[]) {
  const entry = join(ensurePackage('@modelcontextprotocol/conformance', '0.2.0-alpha.12'), 'dist/index.js');
  const child = spawn(process.execPath, [entry, ...args], { cwd: sandbox.project, env: sandbox.env });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, output: stripVTControlCharacters(stdout + stderr) };
}
