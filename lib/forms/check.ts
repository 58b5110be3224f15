import { messageOf } from '../errors';
import { parseJson, stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import { JobThread } from '../runtime/threads';
import type { CheckResult } from './issues';
import type { SchemaJobs } from './schema-check.worker';

export type { Issue } from './issues';

const LIMITS = { timeoutMs: 5000 };
const thread = new JobThread<SchemaJobs>('schema-check');

/** Checks a value against a server's schema, off this thread. A broken schema is reported, never thrown. */
export async function checkArguments(schema: JsonValue, args: JsonValue): Promise<CheckResult> {
  try {
    return await thread.run(
      'check',
      { schemaJson: stringifyJson(schema), valueJson: stringifyJson(args) },
      LIMITS,
    );
  } catch (error) {
    const reason = error instanceof RangeError ? 'They nest too deeply.' : messageOf(error);
    return { issues: [], schemaProblem: `The arguments could not be checked against the schema. ${reason}` };
  }
}

/** Small arguments that fit the schema, or the nearest that could be found. */
export async function exampleArguments(schema: JsonValue): Promise<JsonValue> {
  return parseJson(await thread.run('example', stringifyJson(schema), LIMITS));
}

/** Starts the validator while something else is awaited, such as a connection, so that the first check is quick. */
export function prepareChecks(): void {
  void checkArguments({ type: 'object', properties: { text: { type: 'string' } } }, {});
}
