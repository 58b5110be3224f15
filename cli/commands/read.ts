import type { Command } from 'commander';
import { asArray, valueAt } from '@/lib/json/value';
import { expandTemplate } from '@/lib/protocol/uri-template';
import { JSON_OPTION_HELP, readJsonOption } from '../json-option';
import { addRequestOptions, type RequestOptions, runRequest } from '../request';
import { print } from '../terminal/output';
import { describeContent } from '../terminal/results';

export function define(command: Command): void {
  addRequestOptions(command.argument('<uri>', "the resource's URI, or a URI template"))
    .option('-a, --args <json>', `the template's variables: ${JSON_OPTION_HELP}`)
    .action(
      async (address: string, word: string | undefined, options: RequestOptions & { args?: string }) => {
        const uri =
          options.args === undefined
            ? address
            : expandTemplate(address, await readJsonOption('--args', options.args));
        await runRequest(word, options, {
          method: 'resources/read',
          start: (connection) => connection.start('resources/read', { uri }),
          show: (result) =>
            asArray(valueAt(result, 'contents'))?.forEach((content) => print(describeContent(content))),
        });
      },
    );
}
