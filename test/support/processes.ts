import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';

// A test that fails halfway never stops what it started.
const awaited = new Set<ChildProcess>();
process.on('exit', () => awaited.forEach((child) => child.kill()));

/** The first match of `pattern` in what a process prints, on either stream. */
export function waitForOutput(child: ChildProcess, pattern: RegExp) {
  awaited.add(child.once('exit', () => awaited.delete(child)));
  return new Promise<string>((resolve, reject) => {
    let output = '';
    let isFound = false;
    const read = (chunk: Buffer) => {
      if (isFound) return;
      output += chunk;
      const [match] = pattern.exec(output) ?? [];
      isFound = match !== undefined;
      if (match) resolve(match);
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.on('close', (code) =>
      reject(new Error(`It exited with ${code} before printing ${pattern}:\n${output}`)),
    );
  });
}

export async function stop(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM') {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, 'exit');
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Linux only. A zombie, which a container may never reap, counts as dead. */
export function isAlive(pid: number) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
