import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';

// What it takes for the host to be unable to tell the recorder's process from the server's.

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const IS_WINDOWS = process.platform === 'win32';
const PASSED_SIGNALS: NodeJS.Signals[] = IS_WINDOWS
  ? ['SIGINT', 'SIGTERM']
  : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** The server decides what a signal means. Once it is gone, `afterExit` is told instead. */
export function passSignalsTo(child: ChildProcess, afterExit: () => void): void {
  for (const signal of PASSED_SIGNALS)
    process.on(signal, () => {
      if (child.exitCode === null && child.signalCode === null) child.kill(signal);
      else afterExit();
    });
}

/** SIGKILL cannot be caught, so a shell waits for this process's end of a pipe to close, and passes it on. */
export function passSigkillTo(child: ChildProcess): void {
  if (IS_WINDOWS) return;
  const script = 'trap "" INT TERM HUP QUIT; read _; kill -9 "$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {} as NodeJS.ProcessEnv,
  });
  watcher.on('error', () => {});
  child.once('exit', () => watcher.kill('SIGKILL'));
}

/** Ends this process as the server ended. */
export function exitLike({ code, signal }: Exit): never {
  if (signal && !IS_WINDOWS) {
    // Removing the last listener restores the default action, even for a signal that Node ignores.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0));
}
