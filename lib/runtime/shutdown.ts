import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Duty {
  cleanUp: () => Promise<unknown>;
  exitCode?: number;
}

const duties = new Set<Duty>();
let isStopping = false;

async function stop(signal: NodeJS.Signals): Promise<void> {
  const newestFirst = [...duties].reverse();
  const exitCode = newestFirst[0]?.exitCode ?? 128 + constants.signals[signal];
  if (isStopping) process.exit(exitCode);
  isStopping = true;
  for (const { cleanUp } of newestFirst) await cleanUp().catch(() => {});
  process.exit(exitCode);
}

/**
 * On the first signal, runs every `cleanUp`, the newest first, and then exits. A second signal exits at once.
 * Returns a way to stop listening.
 */
export function onShutdown(cleanUp: () => Promise<unknown>, exitCode?: number): () => void {
  const duty = { cleanUp, exitCode };
  if (duties.size === 0) for (const signal of SIGNALS) process.on(signal, stop);
  duties.add(duty);
  return () => {
    duties.delete(duty);
    if (duties.size === 0) for (const signal of SIGNALS) process.off(signal, stop);
  };
}
