import { sameValue } from '../forms/values';
import { stringifyJson } from '../json/exact';
import { valueAtPointer } from '../json/pointer';
import { asArray, asString, type JsonValue, valueAt } from '../json/value';
import { describeRpcError } from '../protocol/messages';
import { requiredVisits } from '../protocol/required-visits';
import { type Block, BlockReader, jsonInText, type TextBlock } from './blocks';

export const MAX_BLOCKS = 100;
/** A payload past this stays in the local server, and the page asks for windows of it. */
const MAX_INLINE_PAYLOAD = 20_000;
const MAX_INLINE_TOTAL = 100_000;

/** What the page needs to draw an answer of any size. It is always small. */
export interface Outline {
  blocks: Block[];
  /** How many more blocks there are than `MAX_BLOCKS`. */
  omitted: number;
  /** The whole result or error. */
  whole: TextBlock;
  /** A JSON-RPC error's message and code. */
  error?: string;
}

/** A call's result or error. Pointers start at the response, as in `/result/content/0/text`. */
export class Answer {
  readonly #parsedTexts = new Map<string, JsonValue | undefined>();
  readonly #reader = new BlockReader((_text, pointer) => this.jsonAt(pointer));
  #blocks: Block[] | undefined;

  constructor(readonly response: { result?: JsonValue; error?: JsonValue }) {}

  get wholePointer(): string {
    return this.response.error === undefined ? '/result' : '/error';
  }

  textAt(pointer: string): string {
    const value = valueAtPointer(this.response, pointer) ?? null;
    return asString(value) ?? stringifyJson(value, 2);
  }

  /** The value at a pointer, or the JSON in the text there. */
  jsonAt(pointer: string): JsonValue | undefined {
    const value = valueAtPointer(this.response, pointer);
    if (typeof value !== 'string') return value;
    if (!this.#parsedTexts.has(pointer)) this.#parsedTexts.set(pointer, jsonInText(value));
    return this.#parsedTexts.get(pointer);
  }

  get blocks(): Block[] {
    this.#blocks ??= this.#readBlocks();
    return this.#blocks;
  }

  #readBlocks(): Block[] {
    const { result, error } = this.response;
    if (error !== undefined) {
      const data = valueAt(error, 'data');
      const visits = requiredVisits(error).map(
        ({ pointer, url, message }): Block => ({
          kind: 'link',
          pointer: `/error${pointer}`,
          title: 'Open this, then run the call again',
          uri: url,
          name: message,
          isPage: true,
        }),
      );
      return data === undefined ? [] : [...visits, this.#reader.json(data, '/error/data', 'Error data')];
    }
    const key = ['content', 'contents', 'messages'].find((name) => Array.isArray(valueAt(result, name)));
    const structured = valueAt(result, 'structuredContent');
    if (key === undefined && structured === undefined)
      return [this.#reader.json(result ?? null, '/result', 'Result')];

    const blocks = (asArray(valueAt(result, key ?? 'content')) ?? []).map((item, index): Block => {
      const content = key === 'messages' ? valueAt(item, 'content') : undefined;
      if (content === undefined) return this.#reader.block(item, `/result/${key}/${index}`);
      return {
        ...this.#reader.block(content, `/result/messages/${index}/content`),
        note: asString(valueAt(item, 'role'))?.slice(0, 60),
      };
    });
    if (structured === undefined) return blocks;
    // Servers are told to repeat structured content as text, and one copy is enough to read.
    const copy = blocks
      .slice(0, MAX_BLOCKS)
      .find(
        (block) =>
          block.kind === 'text' && block.form === 'json' && sameValue(this.jsonAt(block.pointer), structured),
      );
    if (copy)
      return blocks.map((block) =>
        block === copy ? { ...block, title: 'Text and structured content', isStructured: true } : block,
      );
    const own = {
      ...this.#reader.json(structured, '/result/structuredContent', 'Structured content'),
      isStructured: true,
    };
    return blocks.toSpliced(MAX_BLOCKS - 1, 0, own);
  }

  /** `bytes` is the response's size, which spares a large one from being printed only to be left out. */
  outline(bytes: number): Outline {
    let budget = MAX_INLINE_TOTAL;
    const travels = (payload = ''): boolean =>
      payload.length <= MAX_INLINE_PAYLOAD && (budget -= payload.length) >= 0;
    const blocks = this.blocks.slice(0, MAX_BLOCKS).map((block): Block => {
      if (block.kind === 'link') return block;
      if (block.kind === 'text') return travels(block.text) ? block : { ...block, text: undefined };
      return travels(block.data) ? block : { ...block, data: undefined };
    });
    const { result, error } = this.response;
    const pointer = this.wholePointer;
    const title = error === undefined ? 'Whole result' : 'Whole error';
    const whole: TextBlock =
      bytes > MAX_INLINE_PAYLOAD
        ? { kind: 'text', pointer, title, length: bytes, form: 'json' }
        : this.#reader.json(error ?? result ?? null, pointer, title);
    return {
      blocks,
      omitted: this.blocks.length - blocks.length,
      whole,
      error: error === undefined ? undefined : describeRpcError(error).slice(0, 2000),
    };
  }
}
