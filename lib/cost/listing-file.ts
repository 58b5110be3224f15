import { statSync } from 'node:fs';
import { parse as parsePath } from 'node:path';
import { createScanner, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { LoupeError, messageOf } from '../errors';
import { excerpt, formatBytes } from '../format';
import { parseJson } from '../json/exact';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';
import { isModern } from '../protocol/revisions';
import { readTextFile } from '../runtime/text-file';
import type { AuditedServer } from './findings/check';

const MAX_FILE_BYTES = 100_000_000;
const FORMS =
  'Give an array of tools, a tools/list result or its whole JSON-RPC reply, as `mcp-loupe list --json` writes.';

export interface ListingFile {
  server: AuditedServer;
  /** Set when the file holds only part of a listing. */
  warning?: string;
  /** The file's own shape around other tools. */
  withTools(tools: JsonObject[]): JsonValue;
}

function notAListing(path: string, reason: string): LoupeError {
  return new LoupeError('invalid-input', `${path} is not a tool listing: ${reason}.`, FORMS);
}

/** The same text less its comments and trailing commas. Numbers keep their digits. */
function strictJson(text: string): string {
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenLength() > 0; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    if ((token === '}' || token === ']') && tokens.at(-1) === ',') tokens.pop();
    tokens.push(token);
  }
  return tokens.join('');
}

function parseLeniently(text: string, path: string): JsonValue {
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return parseJson(strictJson(text));
  const line = text.slice(0, errors[0].offset).split('\n').length;
  const cause = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw notAListing(path, `it is not JSON (${cause} on line ${line})`);
}

export function readJsonDocument(path: string): JsonValue {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES)
    throw notAListing(path, `it is over the limit of ${formatBytes(MAX_FILE_BYTES)}`);
  const text = readTextFile(path);
  if (text.trim() === '') throw notAListing(path, 'it is empty');
  try {
    return parseLeniently(text, path);
  } catch (error) {
    if (error instanceof LoupeError) throw error;
    throw notAListing(path, error instanceof RangeError ? 'it nests too deeply to read' : messageOf(error));
  }
}

export function isAuditReport(document: JsonValue): boolean {
  return (
    asNumber(valueAt(document, 'tokens', 'total')) !== undefined && Array.isArray(valueAt(document, 'tools'))
  );
}

function looksLikeTool(entry: JsonValue): boolean {
  return isJsonObject(entry) && (entry.inputSchema !== undefined || (entry.name !== undefined && !entry.uri));
}

function toolsIn(document: JsonValue, result: JsonValue, path: string): JsonObject[] {
  const error = asString(valueAt(document, 'error', 'message'));
  if (error !== undefined) throw notAListing(path, `it is the JSON-RPC error "${excerpt(error, 120)}"`);
  if (isAuditReport(document))
    throw notAListing(path, "it is an audit's report, which suits only --baseline");
  const tools = asArray(result) ?? asArray(valueAt(result, 'tools'));
  if (!tools) throw notAListing(path, 'it has no "tools" array');
  if (tools.length > 0 && !tools.some(looksLikeTool))
    throw notAListing(path, 'nothing in its array is a tool');
  const foreignKey = ['input_schema', 'parameters'].find((key) => tools.some((tool) => valueAt(tool, key)));
  if (foreignKey && !tools.some((tool) => valueAt(tool, 'inputSchema')))
    throw notAListing(path, `its tools have "${foreignKey}" where MCP has "inputSchema"`);
  return tools as JsonObject[];
}

/** Cache hints are owed only by a result of the 2026-07-28 revision or later. */
export function cacheHintsOf(result: JsonValue | undefined, revision?: string): AuditedServer['cacheHints'] {
  const { ttlMs, cacheScope, resultType } = asObject(result) ?? {};
  if (!isModern(revision) && resultType === undefined) return undefined;
  return { ttlMs: asNumber(ttlMs), cacheScope: asString(cacheScope) };
}

export function listingIn(document: JsonValue, path: string): ListingFile {
  const wrapped = valueAt(document, 'result');
  const result = wrapped ?? document;
  const tools = toolsIn(document, result, path);
  return {
    server: {
      name: parsePath(path).name,
      tools,
      instructions: asString(valueAt(result, 'instructions')),
      cacheHints: cacheHintsOf(result),
    },
    warning: valueAt(result, 'nextCursor')
      ? `${path} has a nextCursor, so it is only one page of the listing.`
      : undefined,
    withTools(replacement) {
      const inner = isJsonObject(result) ? { ...result, tools: replacement } : replacement;
      return wrapped ? { ...asObject(document), result: inner } : inner;
    },
  };
}

export function readListingFile(path: string): ListingFile {
  return listingIn(readJsonDocument(path), path);
}
