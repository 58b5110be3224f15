import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** The first match of `pattern` in what a process prints, on either stream. */
export function waitForOutput(child: ChildProcess, pattern: RegExp) {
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
