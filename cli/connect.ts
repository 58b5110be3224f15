import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '@/lib/connections/call';
import { Connection, type ConnectionOptions, openConnectionTrace } from '@/lib/connections/connection';
import { LoupeError } from '@/lib/errors';
import { onShutdown } from '@/lib/runtime/shutdown';
import type { TraceHeader } from '@/lib/traces/events';
import { TraceWriter } from '@/lib/traces/writer';
import type { Store } from '@/prisma-free-db/database';
import { lastOutput } from '@/prisma-free-db/events';
import type { Target } from './target';
import { terminalAnswers } from './terminal/answers';
import { canAsk } from './terminal/ask';
import { remark } from './terminal/output';

const CANCEL_GRACE_MS = 1500;

export interface ConnectOptions
  extends Partial<Pick<ConnectionOptions, 'answerInput' | 'answerRoots' | 'watch'>> {
  /** The values of `--answer`. */
  answers?: string[];
  header?: Partial<TraceHeader>;
  onCallChange?: (call: Call) => void;
}

export function offerSignIn(url: string): void {
  remark(`The server asks you to sign in. Open this address in a browser:\n${url}`, 'bold');
  if (canAsk()) void import('open').then(({ default: open }) => open(url)).catch(() => {});
}

async function cancelAndClose(connection: Connection): Promise<void> {
  const calls = [...connection.calls];
  for (const call of calls) call.cancel();
  await Promise.race([Promise.all(calls.map((call) => call.outcome)), sleep(CANCEL_GRACE_MS)]);
  await connection.close();
}

function withLastWords(error: LoupeError, store: Store, traceId: string): LoupeError {
  const lines = lastOutput(store, traceId, 15);
  const output = lines.length > 0 ? `\nIts last output:\n${lines.map((line) => `  ${line}`).join('\n')}` : '';
  return new LoupeError(
    error.code,
    error.message + output,
    `${error.hint ?? ''}\nThe whole exchange: mcp-loupe traces show ${traceId}`.trim(),
  );
}

/** Connects, does the work, and ends the server whatever happens. The session is stored as a trace. */
export async function withConnection<Result>(
  store: Store,
  target: Target,
  options: ConnectOptions,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const { name: serverName, serverId, config } = target;
  const writer = new TraceWriter({ onProblem: (problem) => problem && remark(problem.message, 'yellow') });
  const trace = openConnectionTrace(writer, {
    source: 'cli',
    serverName,
    serverId,
    ...options.header,
    config,
  });
  let unanswered: LoupeError | undefined;
  const answerInput = terminalAnswers(serverName, options.answers ?? [], (error) => {
    unanswered = error;
    for (const call of connection.calls) call.cancel();
  });
  const connection: Connection = new Connection({ config, trace, answerInput, offerSignIn, ...options });
  const stopListening = onShutdown(() => cancelAndClose(connection));
  try {
    await connection.ready();
    const result = await work(connection);
    await connection.close();
    return result;
  } catch (error) {
    await connection.close();
    const isServersFault =
      error instanceof LoupeError && ['connection', 'timeout', 'sign-in'].includes(error.code);
    throw unanswered ?? (isServersFault ? withLastWords(error, store, trace.id) : error);
  } finally {
    stopListening();
  }
}
