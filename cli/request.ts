import type { Command } from 'commander';
import type { Connection } from '@/lib/connections/connection';
import { resultOf } from '@/lib/connections/outcome';
import type { Sent } from '@/lib/connections/session';
import { type JsonValue, valueAt } from '@/lib/json/value';
import { openStore } from '@/lib/runtime/store';
import { collect } from './arguments';
import { withConnection } from './connect';
import { addTargetOptions, resolveTarget, TARGET_HELP, type TargetOptions } from './target';
import { printJson } from './terminal/output';
import { progressReporter } from './terminal/results';

export interface RequestOptions extends TargetOptions {
  json?: boolean;
  answer?: string[];
}

interface Request {
  method: string;
  start: (connection: Connection) => Promise<Sent>;
  /** Prints the result for people. */
  show: (result: JsonValue) => void;
}

/** Call it after the command's own arguments. */
export function addRequestOptions(command: Command): Command {
  return addTargetOptions(command)
    .argument('[target]', TARGET_HELP)
    .option('--json', 'print the result as JSON')
    .option(
      '--answer <answer>',
      "answer the server's next question: a form's JSON, accept, decline, cancel, or a sampling reply (repeatable)",
      collect,
    );
}

/** Makes one request, follows it to its end, and prints what comes back. */
export async function runRequest(
  word: string | undefined,
  options: RequestOptions,
  { method, start, show }: Request,
): Promise<void> {
  const store = openStore();
  const target = await resolveTarget(store, word, options);
  await withConnection(
    store,
    target,
    { answers: options.answer, onCallChange: progressReporter() },
    async (connection) => {
      const outcome = await (await start(connection)).outcome;
      if (options.json && outcome.status === 'error') printJson({ error: outcome.error });
      const result = resultOf(outcome, method);
      (options.json ? printJson : show)(result);
      if (valueAt(result, 'isError') === true) process.exitCode = 1;
    },
  );
}
