import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `cleanUp` on the first signal, then exits. A second signal exits at once. Returns a way to stop listening. */
export function onShutdown(cleanUp: () => Promise<unknown>, exitCode?: number): () => void {
  let isStopping = false;
  const stop = (signal: NodeJS.Signals): void => {
    const exit = (): never => process.exit(exitCode ?? 128 + constants.signals[signal]);
    if (isStopping) exit();
    isStopping = true;
    cleanUp().then(exit, exit);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return () => SIGNALS.forEach((signal) => process.off(signal, stop));
}
