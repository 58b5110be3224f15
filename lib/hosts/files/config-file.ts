import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { LoupeError, messageOf, systemCodeOf } from '../../errors';
import { formatBytes } from '../../format';
import { asArray, asObject, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { unreadableFile } from '../../runtime/text-file';
import type { Place } from '../model';
import { type KeyPath, type Outline, piecesOf, reach } from './outline';
import { type Flaw, type Format, PARSERS, type Parsed } from './parse';

const MAX_CONFIG_BYTES = 50_000_000;
const BOM = '\uFEFF';
const FORMATS: Record<string, Format> = { '.toml': 'toml', '.md': 'markdown' };

/** A file's exact text, its byte order mark included, or undefined where there is no such file. */
export function readConfigText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_CONFIG_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_CONFIG_BYTES)}`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return undefined;
    if (error instanceof TypeError)
      throw new LoupeError('invalid-input', `${path} is not UTF-8 text.`, 'Save it as UTF-8.');
    throw unreadableFile(path, error);
  }
}

/** A host's file, read leniently, that knows on which line each of its values stands. */
export class ConfigFile {
  readonly format: Format;
  readonly hasBom: boolean;
  readonly value: JsonObject;
  readonly flaws: Flaw[];
  readonly #parsed: Parsed;
  #outline: Outline | undefined;
  #lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.format = FORMATS[extname(path)] ?? 'json';
    this.hasBom = text.startsWith(BOM);
    this.#parsed = this.#parse();
    const value = asObject(this.#parsed.value);
    this.value = value ?? {};
    this.flaws = value
      ? this.#parsed.flaws
      : [{ kind: 'syntax', offset: 0, message: 'an object was expected' }];
  }

  #parse(): Parsed {
    try {
      // A space in place of the mark keeps every offset true of the file.
      return PARSERS[this.format](this.hasBom ? ` ${this.text.slice(1)}` : this.text);
    } catch (error) {
      const message = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
      return { value: {}, flaws: [{ kind: 'syntax', offset: 0, message }], outline: () => undefined };
    }
  }

  get isBroken(): boolean {
    return this.flaws.some((flaw) => flaw.kind === 'syntax');
  }

  get outline(): Outline | undefined {
    try {
      this.#outline ??= this.#parsed.outline();
    } catch {
      // Too deep to outline: the values still stand, without their lines.
      this.#parsed.outline = () => undefined;
    }
    return this.#outline;
  }

  at(path: KeyPath): JsonValue | undefined {
    let value: JsonValue | undefined = this.value;
    for (const step of path) value = typeof step === 'number' ? asArray(value)?.[step] : valueAt(value, step);
    return value;
  }

  placeOf(path: KeyPath): Place {
    if (!this.outline) return this.placeAt(0);
    const { node, rest } = reach(this.outline, path);
    const firstPiece = rest.length > 0 ? piecesOf(node, rest)[0]?.node : undefined;
    return this.placeAt((firstPiece ?? node).start);
  }

  placeAt(offset: number): Place {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file: this.path, line: low + 1 };
  }
}

const lastParsed = new Map<string, ConfigFile>();

/** Files are read afresh each time so that edits show, but the same text is parsed only once. */
export function parseConfig(path: string, text: string): ConfigFile {
  const known = lastParsed.get(path);
  if (known?.text === text) return known;
  const file = new ConfigFile(path, text);
  lastParsed.set(path, file);
  return file;
}
