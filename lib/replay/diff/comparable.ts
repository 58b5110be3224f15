import { isUtf8 } from 'node:buffer';
import { asArray, asObject, asString, isJsonObject, type JsonObject, type JsonValue } from '../../json/value';
import { inLegacyTerms, inModernTerms } from '../eras';
import type { Answer } from '../recording';

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/;

/** A resource that is text in base64 is compared as that text. */
function withReadableBlob(block: JsonValue): JsonValue {
  if (!isJsonObject(block)) return block;
  if (isJsonObject(block.resource)) return { ...block, resource: withReadableBlob(block.resource) };
  if (typeof block.blob !== 'string' || !TEXT_TYPE.test(asString(block.mimeType) ?? '')) return block;
  const bytes = Buffer.from(block.blob, 'base64');
  return isUtf8(bytes) ? { ...block, blob: bytes.toString() } : block;
}

function acrossEras(answer: Answer): Answer {
  const common = inLegacyTerms(inModernTerms(answer));
  const error = asObject(common.error);
  // Only the 1.x SDK, which cannot speak the modern era, puts the code in front of the message.
  const message = asString(error?.message)?.replace(/^(MCP error -?\d+: )+/, '');
  return error ? { error: { ...error, message: message ?? error.message } } : common;
}

/** An answer as the document that is compared: a result's own fields, or `error`. */
export function comparable(answer: Answer, isAcrossEras: boolean): JsonObject {
  const { result, error } = isAcrossEras ? acrossEras(answer) : answer;
  if (!isJsonObject(result)) return { result, error };
  const document = { ...result };
  if (document.isError === false) document.isError = undefined;
  for (const field of ['content', 'contents']) {
    const blocks = asArray(document[field]);
    if (blocks) document[field] = blocks.map(withReadableBlob);
  }
  return document;
}
