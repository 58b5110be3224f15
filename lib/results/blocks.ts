import { excerpt } from '../format';
import { stringifyJson, tryParseJson } from '../json/exact';
import { canOpen, isContainer } from '../json/rows';
import { asArray, asNumber, asString, type JsonValue, valueAt } from '../json/value';
import type { RowWindow } from './windows';

interface BlockBase {
  /** Where its payload is in the response. */
  pointer: string;
  title: string;
  uri?: string;
  mimeType?: string;
  /** Who speaks, in a prompt's messages, or whom the block is meant for. */
  note?: string;
}

export interface TextBlock extends BlockBase {
  kind: 'text';
  /** Absent when it is too long to travel whole. */
  text?: string;
  /** The first rows of a text that is absent, in its `form`. They save the page a round trip. */
  firstWindow?: RowWindow;
  length: number;
  /** The way to show it first. */
  form: 'plain' | 'json' | 'markdown';
  /** It is the result's structured content, or a text with the same JSON. */
  isStructured?: boolean;
}

export interface BinaryBlock extends BlockBase {
  kind: 'image' | 'audio' | 'binary';
  /** Base64. Absent when it is too long to travel whole. */
  data?: string;
  bytes: number;
}

export interface LinkBlock extends BlockBase {
  kind: 'link';
  name?: string;
  description?: string;
  bytes?: number;
  /** It is for a browser, and is no resource of the server's. */
  isPage?: boolean;
}

export type Block = TextBlock | BinaryBlock | LinkBlock;

export const MAX_MARKDOWN_LENGTH = 100_000;
const MARKDOWN_SIGNS = /^(#{2,6} \S|```|\| ?:?-{3,})|\*\*\w[^*\n]{0,80}\*\*|\]\(https?:/m;

/** The object or list that a text holds, if it is JSON with something in it. */
export function jsonInText(text: string): JsonValue | undefined {
  const value = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  return isContainer(value) && canOpen(value) ? value : undefined;
}

function label(value: JsonValue | undefined, key: string): string | undefined {
  return asString(valueAt(value, key))?.slice(0, 2000);
}

/** Reads MCP content blocks and resource contents. Whatever it does not recognise is kept, as JSON. */
export class BlockReader {
  /** `parse` lets a caller keep the JSON that it finds in texts. */
  constructor(
    private readonly parse: (text: string, pointer: string) => JsonValue | undefined = jsonInText,
  ) {}

  block(written: JsonValue, pointer: string): Block {
    const audience = asArray(valueAt(written, 'annotations', 'audience'))?.flatMap(
      (role) => asString(role) ?? [],
    );
    const note = audience?.length ? excerpt(`for the ${audience.join(' and ')}`, 60) : undefined;
    const type = valueAt(written, 'type');
    const block =
      type === 'resource'
        ? this.#payload(valueAt(written, 'resource'), `${pointer}/resource`)
        : this.#payload(written, pointer);
    return { ...(block ?? this.json(written, pointer, 'Unknown content')), note };
  }

  json(value: JsonValue, pointer: string, title: string): TextBlock {
    const text = typeof value === 'string' ? value : stringifyJson(value);
    const form = isContainer(value) && canOpen(value) ? 'json' : 'plain';
    return { kind: 'text', pointer, title, text, length: text.length, form };
  }

  #payload(written: JsonValue | undefined, pointer: string): Block | undefined {
    const type = valueAt(written, 'type');
    const uri = label(written, 'uri');
    const mimeType = label(written, 'mimeType');
    if (type === 'resource_link' && uri !== undefined) {
      const name = label(written, 'title') ?? label(written, 'name');
      const bytes = asNumber(valueAt(written, 'size'));
      return {
        kind: 'link',
        pointer,
        title: 'Link',
        uri,
        mimeType,
        name,
        description: label(written, 'description'),
        bytes,
      };
    }

    const text = asString(valueAt(written, 'text'));
    if (text !== undefined) {
      const place = `${pointer}/text`;
      const form = this.#formOf(text, place, mimeType);
      return {
        kind: 'text',
        pointer: place,
        title: uri ? 'Resource' : 'Text',
        uri,
        mimeType,
        text,
        length: text.length,
        form,
      };
    }

    const key = valueAt(written, 'blob') === undefined ? 'data' : 'blob';
    const data = asString(valueAt(written, key));
    if (data === undefined) return undefined;
    const kind =
      (['image', 'audio'] as const).find((media) => type === media || mimeType?.startsWith(`${media}/`)) ??
      'binary';
    const title = uri ? 'Resource' : { image: 'Image', audio: 'Audio', binary: 'Data' }[kind];
    const padding = data.slice(-2).split('=').length - 1;
    return {
      kind,
      pointer: `${pointer}/${key}`,
      title,
      uri,
      mimeType,
      data,
      bytes: Math.floor((data.length * 3) / 4) - padding,
    };
  }

  #formOf(text: string, pointer: string, mimeType: string | undefined): TextBlock['form'] {
    if (this.parse(text, pointer) !== undefined) return 'json';
    if (text.length > MAX_MARKDOWN_LENGTH) return 'plain';
    const isMarkdown = mimeType === undefined ? MARKDOWN_SIGNS.test(text) : mimeType.includes('markdown');
    return isMarkdown ? 'markdown' : 'plain';
  }
}
