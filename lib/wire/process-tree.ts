import { type ChildProcess, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const STDIN_GRACE_MS = 250;
const SIGTERM_GRACE_MS = 2000;

/** On POSIX a server leads a process group of its own, so that one signal reaches all that it started. */
export const LEADS_GROUP: boolean = process.platform !== 'win32';

const living = new Set<number>();

function childrenOf(pid: number): number[] {
  try {
    const listed =
      process.platform === 'linux'
        ? readdirSync(`/proc/${pid}/task`)
            .map((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8'))
            .join(' ')
        : spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout;
    return (listed.match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

/** Browsers and daemons leave the group, so they are found by descent. */
function descendantsOf(pid: number): number[] {
  return LEADS_GROUP ? childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]) : [];
}

/** Returns whether any process got the signal. */
function signalTree(pid: number, descendants: number[], signal: NodeJS.Signals | 0): boolean {
  if (!LEADS_GROUP) {
    if (signal !== 0) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
    return false;
  }
  const reached = [-pid, ...descendants].filter((target) => {
    try {
      return process.kill(target, signal);
    } catch {
      return false;
    }
  });
  return reached.length > 0;
}

function killSurvivors(): void {
  for (const pid of living) signalTree(pid, descendantsOf(pid), 'SIGKILL');
}

/** Makes sure that the tree does not outlive Loupe, even when Loupe ends abruptly. */
export function adoptProcessTree(pid: number): void {
  if (living.size === 0) process.off('exit', killSurvivors).on('exit', killSurvivors);
  living.add(pid);
}

/** Ends a server as the protocol says: close its stdin, wait, SIGTERM, wait, SIGKILL. */
export async function stopProcessTree(child: ChildProcess, exited: Promise<unknown>): Promise<void> {
  const { pid } = child;
  if (pid === undefined || !living.has(pid)) return;
  const descendants = child.exitCode === null ? descendantsOf(pid) : [];
  child.stdin?.end();
  await Promise.race([exited, sleep(STDIN_GRACE_MS, undefined, { ref: false })]);
  if (signalTree(pid, descendants, 'SIGTERM')) {
    const deadline = Date.now() + SIGTERM_GRACE_MS;
    while (Date.now() < deadline && signalTree(pid, descendants, 0)) await sleep(10);
    signalTree(pid, descendants, 'SIGKILL');
  }
  living.delete(pid);
}
