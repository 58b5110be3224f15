import { text } from 'node:stream/consumers';
import { LoupeError, messageOf } from '@/lib/errors';
import { parseJson } from '@/lib/json/exact';
import { isJsonObject, type JsonObject } from '@/lib/json/value';
import { readTextFile } from '@/lib/runtime/text-file';

export const JSON_OPTION_HELP = 'a JSON object, @FILE, or - for stdin';

/** The object that an option holds, names as `@FILE`, or takes from stdin as `-`. */
export async function readJsonOption(option: string, value = '{}'): Promise<JsonObject> {
  const hint = `Write it as in ${option} '{"name": "value"}'.`;
  let source = value;
  if (value === '-') source = await text(process.stdin);
  else if (value.startsWith('@')) source = readTextFile(value.slice(1));
  try {
    const parsed = parseJson(source);
    if (isJsonObject(parsed)) return parsed;
  } catch (error) {
    throw new LoupeError('invalid-input', `${option} is not valid JSON: ${messageOf(error)}.`, hint);
  }
  throw new LoupeError('invalid-input', `${option} must be a JSON object.`, hint);
}
