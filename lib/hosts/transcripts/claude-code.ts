import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { tryParseJson } from '../../json/exact';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../../json/value';
import { readConfigText } from '../files/config-file';
import type { RecoverName } from './names';
import {
  addUsage,
  type CallStep,
  noUsage,
  Recent,
  type ResponseUsage,
  type SessionFacts,
  type TranscriptReader,
  type Usage,
} from './reader';

const SPILLED =
  /^Error: result \([\d,]+ characters[^)]*\) exceeds maximum allowed tokens\. Output has been saved to (.+?)\.?$/m;
/** Refusals before `toolDenialKind` existed. What follows them can be the user's own words. */
const REFUSED =
  /^(The user doesn't want to proceed with this tool use|Permission to use \S+ has been denied|Claude requested permissions to use \S+)/;

function contentBlocks(content: JsonValue | undefined): JsonValue[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return (asArray(content) ?? []).map((block) => {
    const source = valueAt(block, 'type') === 'image' ? asObject(valueAt(block, 'source')) : undefined;
    return source ? { type: 'image', data: source.data, mimeType: source.media_type } : block;
  });
}

export class ClaudeCodeReader implements TranscriptReader {
  readonly facts: SessionFacts = { host: 'claude-code' };
  readonly usage: Usage = noUsage();
  /** For each call seen, whether it still waits for its result. */
  readonly #waiting = new Recent<boolean>();
  readonly #responses = new Recent<ResponseUsage>();

  constructor(
    private readonly path: string,
    private readonly recoverName: RecoverName,
  ) {}

  read(record: JsonObject, at: number): CallStep[] {
    this.facts.sessionId ??= asString(record.sessionId ?? record.session_id);
    this.facts.cwd ??= asString(record.cwd);
    this.facts.hostVersion ??= asString(record.version);
    const message = asObject(record.message);
    if (!message) return [];
    if (record.type === 'assistant') this.#count(message);
    return (asArray(message.content) ?? []).flatMap((item) => {
      const block = asObject(item);
      if (block?.type === 'tool_use') return this.#call(block, at);
      return block?.type === 'tool_result' ? this.#answer(block, record, at) : [];
    });
  }

  finish(): CallStep[] {
    return [];
  }

  /** A response is written as one line for each content block, and its last line has the final figures. */
  #count(message: JsonObject): void {
    const usage = asObject(message.usage);
    if (!usage || message.model === '<synthetic>') return;
    const tokens = (key: string): number => asNumber(usage[key]) ?? 0;
    const cachedTokens = tokens('cache_read_input_tokens');
    const inputTokens = tokens('input_tokens') + tokens('cache_creation_input_tokens') + cachedTokens;
    const response = { inputTokens, cachedTokens, outputTokens: tokens('output_tokens') };
    const id = asString(message.id);
    addUsage(this.usage, response, id === undefined ? undefined : this.#responses.get(id));
    if (id !== undefined) this.#responses.set(id, response);
    this.facts.model = asString(message.model) ?? this.facts.model;
  }

  #call(block: JsonObject, at: number): CallStep[] {
    const [id, name] = [asString(block.id), asString(block.name)];
    if (id === undefined || !name?.startsWith('mcp__') || this.#waiting.has(id)) return [];
    this.#waiting.set(id, true);
    return [{ kind: 'call', id, at, ...this.recoverName(name), arguments: block.input ?? {} }];
  }

  #answer(block: JsonObject, record: JsonObject, at: number): CallStep[] {
    const id = asString(block.tool_use_id) ?? '';
    if (!this.#waiting.get(id)) return [];
    this.#waiting.set(id, false);
    const content = contentBlocks(block.content);
    const text = asString(valueAt(content[0], 'text')) ?? '';
    const denial =
      asString(record.toolDenialKind) ?? (block.is_error === true ? REFUSED.exec(text)?.[0] : undefined);
    if (denial !== undefined)
      return [
        { kind: 'failure', id, at, isRefusal: true, message: `Claude Code refused the call: ${denial}.` },
      ];

    const meta = asObject(record.mcpMeta);
    const rest = { structuredContent: meta?.structuredContent, _meta: meta?._meta };
    const spill = text.startsWith('Error: result') ? SPILLED.exec(text)?.[1] : undefined;
    if (spill === undefined)
      return [
        {
          kind: 'result',
          id,
          at,
          result: { content, ...rest, isError: block.is_error === true || undefined },
        },
      ];
    const saved = this.#savedResult(spill);
    const remark = `The result was over Claude Code's limit, so the model got only a file's path.${saved ? '' : " That file is not in the session's folder, so the notice stands in for the result."}`;
    return [{ kind: 'result', id, at, result: { content: saved ?? content, ...rest }, remark }];
  }

  /** A server could forge the notice, so only a file inside the session's own folder is opened. */
  #savedResult(path: string): JsonValue[] | undefined {
    const folder = dirname(this.path);
    const session =
      basename(folder) === 'subagents' ? dirname(folder) : join(folder, basename(this.path, '.jsonl'));
    try {
      const real = realpathSync(path);
      const text = real.startsWith(realpathSync(join(session, 'tool-results')) + sep)
        ? readConfigText(real)
        : undefined;
      const blocks = asArray(text && tryParseJson(text));
      const isContent = blocks?.length && blocks.every((one) => valueAt(one, 'type') === 'text');
      return text === undefined ? undefined : contentBlocks(isContent ? blocks : text);
    } catch {
      return undefined;
    }
  }
}
