import { stringifyJson } from '../json/exact';
import {
  asArray,
  asObject,
  asString,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';
import { imageTokens } from './image-tokens';

export interface ResultContent {
  texts: string[];
  imageTokens: number;
  tools: JsonObject[];
}

function addBlock(content: ResultContent, value: JsonValue | undefined): void {
  const block = asObject(valueAt(value, 'resource') ?? value) ?? {};
  const text = asString(block.text);
  const encoded = asString(block.data ?? block.blob);
  if (text !== undefined) content.texts.push(text);
  else if (encoded === undefined) content.texts.push(stringifyJson(value ?? null));
  // Audio and other binary data are saved to a file or dropped, never read as base64.
  else if (block.type === 'image' || asString(block.mimeType)?.startsWith('image/'))
    content.imageTokens += imageTokens(encoded);
}

/** What a host hands to its model. Hosts send `structuredContent` in place of the text blocks. */
export function resultContent(result: JsonValue | undefined): ResultContent {
  const content: ResultContent = { texts: [], imageTokens: 0, tools: [] };
  if (result === undefined) return content;
  const fields = asObject(result) ?? {};
  const tools = asArray(fields.tools);
  if (tools) return { ...content, tools: tools.filter(isJsonObject) };

  const blocks =
    asArray(fields.content) ??
    asArray(fields.contents) ??
    asArray(fields.messages)?.map((message) => valueAt(message, 'content'));
  const structured = fields.structuredContent ?? undefined;
  if (structured !== undefined) content.texts.push(stringifyJson(structured));
  else if (!blocks) content.texts.push(stringifyJson(result));
  for (const block of blocks ?? [])
    if (structured === undefined || valueAt(block, 'type') !== 'text') addBlock(content, block);
  return content;
}
