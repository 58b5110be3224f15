import type { Command } from 'commander';
import type { Connection } from '@/lib/connections/connection';
import type { Sent } from '@/lib/connections/session';
import { JSON_OPTION_HELP, readJsonOption } from '../json-option';
import { addRequestOptions, type RequestOptions, runRequest } from '../request';
import { printJson } from '../terminal/output';

export function define(command: Command): void {
  addRequestOptions(
    command.argument(
      '<method>',
      'a method, such as completion/complete; or a whole JSON-RPC message, sent as it is',
    ),
  )
    .option('--params <json>', `the params: ${JSON_OPTION_HELP}`)
    .action(
      async (method: string, word: string | undefined, options: RequestOptions & { params?: string }) => {
        const params =
          options.params === undefined ? undefined : await readJsonOption('--params', options.params);
        const isWhole = /^\s*[[{]/.test(method);
        const start = (connection: Connection): Promise<Sent> =>
          isWhole ? connection.sendRaw(method) : connection.start(method, params);
        await runRequest(word, options, { method: isWhole ? 'the request' : method, start, show: printJson });
      },
    );
}
