import type { Command } from 'commander';
import type { Connection } from '@/lib/connections/connection';
import { LoupeError } from '@/lib/errors';
import { checkArguments, prepareChecks } from '@/lib/forms/check';
import { asArray, asString, type JsonObject, type JsonValue, valueAt } from '@/lib/json/value';
import { JSON_OPTION_HELP, readJsonOption } from '../json-option';
import { addRequestOptions, type RequestOptions, runRequest } from '../request';
import { print, printJson, remark } from '../terminal/output';
import { describeContent } from '../terminal/results';

interface Options extends RequestOptions {
  args?: string;
  sendAnyway?: boolean;
  task?: boolean;
}

async function checkCall(connection: Connection, name: string, args: JsonObject): Promise<void> {
  const tool = await connection.findTool(name).catch(() => undefined);
  if (!tool) {
    const names = await connection.list('tools').then(
      ({ items }) => items.map((item) => asString(valueAt(item, 'name'))),
      () => [],
    );
    // A server may serve tools that it does not list, so the server has the last word.
    return remark(
      `The server does not list a tool "${name}". It lists: ${names.slice(0, 20).join(', ')}${names.length > 20 ? ', …' : ''}`,
      'yellow',
    );
  }
  const { issues, schemaProblem } = await checkArguments(tool.inputSchema ?? {}, args);
  if (schemaProblem) remark(schemaProblem, 'yellow');
  if (issues.length === 0) return;
  const lines = issues.map(({ pointer, message }) => `  ${pointer || '(the arguments)'}: ${message}`);
  throw new LoupeError(
    'invalid-input',
    [`The arguments do not fit the schema of ${name}, so nothing was sent.`, ...lines].join('\n'),
    'Correct --args, or add --send-anyway to test the server.',
  );
}

function show(result: JsonValue): void {
  const blocks = asArray(valueAt(result, 'content')) ?? [];
  if (valueAt(result, 'isError') === true) remark('The tool reported an error:', 'red');
  for (const block of blocks) print(describeContent(block));
  if (blocks.length === 0) printJson(valueAt(result, 'structuredContent') ?? result);
}

export function define(command: Command): void {
  addRequestOptions(command.argument('<tool>', "the tool's name"))
    .option('-a, --args <json>', `the arguments: ${JSON_OPTION_HELP}`)
    .option('--send-anyway', 'send arguments that do not fit the schema')
    .option('--task', 'run as a 2025-11-25 task where the tool allows it')
    .action(async (name: string, word: string | undefined, options: Options) => {
      const args = await readJsonOption('--args', options.args);
      if (!options.sendAnyway) prepareChecks();
      const start = async (connection: Connection): ReturnType<Connection['startTool']> => {
        if (!options.sendAnyway) await checkCall(connection, name, args);
        return connection.startTool(name, args, { asTask: options.task });
      };
      await runRequest(word, options, { method: 'tools/call', start, show });
    });
}
