import type { Command } from 'commander';
import { asArray, type JsonValue, valueAt } from '@/lib/json/value';
import { JSON_OPTION_HELP, readJsonOption } from '../json-option';
import { addRequestOptions, type RequestOptions, runRequest } from '../request';
import { paint, print } from '../terminal/output';
import { describeContent } from '../terminal/results';

function show(result: JsonValue): void {
  for (const message of asArray(valueAt(result, 'messages')) ?? [])
    print(`${paint('bold', `${valueAt(message, 'role')}:`)} ${describeContent(valueAt(message, 'content'))}`);
}

export function define(command: Command): void {
  addRequestOptions(command.argument('<name>', "the prompt's name"))
    .option('-a, --args <json>', `the arguments: ${JSON_OPTION_HELP}`)
    .action(async (name: string, word: string | undefined, options: RequestOptions & { args?: string }) => {
      const params = { name, arguments: await readJsonOption('--args', options.args) };
      await runRequest(word, options, {
        method: 'prompts/get',
        start: (connection) => connection.start('prompts/get', params),
        show,
      });
    });
}
