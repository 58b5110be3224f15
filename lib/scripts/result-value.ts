import { tryParseJson } from '../json/exact';
import { asArray, type JsonValue, valueAt } from '../json/value';
import { textOfResult } from '../protocol/messages';

/**
 * What a call resolves to in a script: the structured content, else the text parsed as JSON, else the text.
 * A result with no text block, such as an image, gives its blocks.
 */
export function valueOfResult(result: JsonValue | undefined): JsonValue {
  const structured = valueAt(result, 'structuredContent') ?? undefined;
  if (structured !== undefined) return structured;
  const blocks = asArray(valueAt(result, 'content')) ?? [];
  const text = textOfResult(result);
  if (text === '' && blocks.some((block) => valueAt(block, 'type') !== 'text')) return blocks;
  const parsed = tryParseJson(text);
  return parsed === undefined ? text : parsed;
}
