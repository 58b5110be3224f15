import { safe } from './output';

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

let turn: Promise<unknown> = Promise.resolve();

/** Keeps a dialogue of several questions from mixing with another. */
export function inTurn<Result>(dialogue: () => Promise<Result>): Promise<Result> {
  const result = turn.then(dialogue);
  turn = result.catch(() => {});
  return result;
}

export async function ask(question: string, signal?: AbortSignal): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await terminal.question(`${safe(question)} `, { signal });
  } finally {
    terminal.close();
  }
}

/** No, unless the user says yes. */
export async function confirm(question: string, signal?: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`, signal)).trim());
}
