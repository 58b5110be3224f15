import { LoupeError } from '../../errors';
import { tryParseJson } from '../../json/exact';
import { asObject, asString, type JsonObject } from '../../json/value';
import { ClaudeCodeReader } from './claude-code';
import { CodexReader } from './codex';
import { linesOf } from './lines';
import { type KnownServer, nameRecovery } from './names';
import type { CallStep, SessionFacts, TranscriptHost, TranscriptReader, Usage } from './reader';

/** A file is given up on when this many lines go by without a record of either host. */
const LINES_TO_RECOGNISE = 1000;
const CODEX_TYPES = ['session_meta', 'turn_context', 'response_item', 'event_msg'];

function hostOf(record: JsonObject): TranscriptHost | undefined {
  if (CODEX_TYPES.includes(String(record.type)) && asObject(record.payload)) return 'codex';
  const isMessage = (record.type === 'user' || record.type === 'assistant') && asObject(record.message);
  return isMessage ? 'claude-code' : undefined;
}

/** One transcript file, read once from start to end. */
export class Transcript {
  /** Lines that were damaged or over the limit, and the first of them. */
  readonly skipped = { count: 0, firstLine: 0 };
  #reader: TranscriptReader | undefined;

  constructor(
    readonly path: string,
    private readonly knownServers: (host: TranscriptHost) => KnownServer[] = () => [],
  ) {}

  get facts(): SessionFacts {
    return this.#recognised().facts;
  }

  get usage(): Usage {
    return this.#recognised().usage;
  }

  #recognised(): TranscriptReader {
    if (this.#reader) return this.#reader;
    throw new LoupeError(
      'invalid-input',
      `${this.path} is not a transcript of Claude Code or Codex.`,
      'See which there are with `mcp-loupe hosts transcripts`.',
    );
  }

  #readerFor(record: JsonObject): TranscriptReader | undefined {
    const host = hostOf(record);
    if (!host) return undefined;
    const recoverName = nameRecovery(host, this.knownServers(host));
    return host === 'codex' ? new CodexReader(recoverName) : new ClaudeCodeReader(this.path, recoverName);
  }

  /** The steps of each record, which are mostly none. */
  async *#records(): AsyncGenerator<CallStep[]> {
    let lineNumber = 0;
    let at = 0;
    for await (const line of linesOf(this.path)) {
      if (++lineNumber > LINES_TO_RECOGNISE && !this.#reader) break;
      const text = line.trim();
      if (text === '' || text.startsWith('#') || text.startsWith('//')) continue;
      const record = asObject(tryParseJson(text));
      if (!record) {
        this.skipped.count++;
        this.skipped.firstLine ||= lineNumber;
        continue;
      }
      at = Date.parse(asString(record.timestamp) ?? '') || at || Date.now();
      this.#reader ??= this.#readerFor(record);
      if (this.#reader) yield this.#reader.read(record, at);
    }
    yield this.#recognised().finish();
  }

  async *steps(): AsyncGenerator<CallStep> {
    for await (const steps of this.#records()) yield* steps;
  }

  /** Reads only as far as the first record. Undefined for a file that is no transcript. */
  async peek(): Promise<SessionFacts | undefined> {
    const records = this.#records();
    try {
      await records.next();
      return this.facts;
    } catch {
      return undefined;
    } finally {
      await records.return(undefined);
    }
  }
}
