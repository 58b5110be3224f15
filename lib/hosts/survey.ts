import { readdirSync } from 'node:fs';
import { toProblem } from '../errors';
import { asObject, isJsonObject } from '../json/value';
import { type Definition, placeOf, type Status } from './adapter';
import type { EntryReader } from './entry-reader';
import { type ConfigFile, parseConfig, readConfigText } from './files/config-file';
import type { KeyPath } from './files/outline';
import type { Flaw } from './files/parse';
import type { Machine } from './machine';
import {
  FINDING_RULES,
  type FindingRule,
  HOST_LABELS,
  type HostFinding,
  type HostId,
  type Place,
} from './model';

/** The departures from strict JSON that a host is known to refuse in a file. */
export type Refusals = ('comment' | 'trailing-comma' | 'bom')[];
export const STRICT_JSON: Refusals = ['comment', 'trailing-comma', 'bom'];

const FLAW_NAMES: Record<Flaw['kind'], string> = {
  syntax: 'a syntax error',
  comment: 'a comment',
  'trailing-comma': 'a trailing comma',
};

type Draft = Pick<Definition, 'name' | 'scope' | 'file' | 'path' | 'launch' | 'inheritsEnv'> &
  Partial<Definition>;

/** What is found while one host's files are read. */
export class Survey {
  readonly definitions: Definition[] = [];
  readonly findings: HostFinding[] = [];
  /** Every path that was looked at, and whether a file is there. */
  readonly looked = new Map<string, boolean>();
  /** The folders whose contents count. */
  readonly listed = new Set<string>();
  readonly label: string;
  readonly #files = new Map<string, ConfigFile | undefined>();
  readonly #idCounts = new Map<string, number>();
  readonly #refusals = new Map<ConfigFile, Status>();

  constructor(
    readonly host: HostId,
    readonly machine: Machine,
    /** Text to read in place of what is on disk, to try a change before making it. */
    private readonly overlay: ReadonlyMap<string, string> = new Map(),
  ) {
    this.label = HOST_LABELS[host];
  }

  report(rule: FindingRule, place: Place, message: string, hint: string, more?: Partial<HostFinding>): void {
    this.findings.push({
      host: this.host,
      rule,
      severity: FINDING_RULES[rule],
      ...place,
      message,
      hint,
      ...more,
    });
  }

  /** Reads a file without judging its syntax. */
  peek(path: string): ConfigFile | undefined {
    try {
      const text = this.overlay.get(path) ?? readConfigText(path);
      return text === undefined ? undefined : parseConfig(path, text);
    } catch (error) {
      const { message, hint = '' } = toProblem(error);
      this.report('unreadable-file', { file: path, line: 1 }, message, hint);
      return undefined;
    }
  }

  open(path: string, refusals: Refusals = []): ConfigFile | undefined {
    if (!this.#files.has(path)) {
      const file = this.peek(path);
      this.#files.set(path, file);
      this.looked.set(path, file !== undefined);
      if (file) this.#checkSyntax(file, refusals);
    }
    return this.#files.get(path);
  }

  /** Like `open`, for settings, which have no effect when the host refuses their file. */
  openSettings(path: string, refusals?: Refusals): ConfigFile | undefined {
    const file = this.open(path, refusals);
    return file && !this.#refusals.has(file) ? file : undefined;
  }

  get refusedFiles(): string[] {
    return [...this.#refusals.keys()].map((file) => file.path);
  }

  #checkSyntax(file: ConfigFile, refusals: Refusals): void {
    for (const { kind, offset, message } of file.flaws) {
      if (kind !== 'syntax' && !refusals.includes(kind)) continue;
      const cause = file.placeAt(offset);
      const reason = `${this.label} refuses this file: it has ${FLAW_NAMES[kind]}${message ? ` (${message})` : ''}.`;
      const hint = `${kind === 'syntax' ? 'Correct' : 'Remove'} it. Until then nothing in the file has any effect.`;
      this.report(kind === 'syntax' ? 'unreadable-file' : 'refused-syntax', cause, reason, hint);
      if (!this.#refusals.has(file)) this.#refusals.set(file, { state: 'invalid', reason, cause });
    }
    if (file.hasBom && refusals.includes('bom')) {
      const message = `The file starts with a byte order mark, which some versions of ${this.label} refuse.`;
      this.report('byte-order-mark', file.placeAt(0), message, 'Save it as UTF-8 without one.');
    }
  }

  /** The names in a folder, sorted; none where it cannot be listed. */
  list(folder: string): string[] {
    this.listed.add(folder);
    try {
      return readdirSync(folder).sort();
    } catch {
      return [];
    }
  }

  /** The server names in the map at a path. */
  namesAt(file: ConfigFile, path: KeyPath): string[] {
    const map = file.at(path);
    if (map !== undefined && !isJsonObject(map)) {
      const message = `"${path.at(-1)}" is not a map from names to servers.`;
      this.report('invalid-entry', file.placeOf(path), message, 'Key each server by its name.');
    }
    return Object.keys(asObject(map) ?? {});
  }

  /** Reports a key that users expect the host to read in this file. */
  neverRead(file: ConfigFile | undefined, key: string, hint: string): void {
    if (!file || Object.keys(file.at([key]) ?? {}).length === 0) return;
    this.report('never-read', file.placeOf([key]), `${this.label} never reads "${key}" in this file.`, hint);
  }

  #newId({ scope, name }: Draft): string {
    const id = `${this.host}:${scope}:${name}`;
    const count = (this.#idCounts.get(id) ?? 0) + 1;
    this.#idCounts.set(id, count);
    return count === 1 ? id : `${id}#${count}`;
  }

  /** Adds a definition. It is active unless its file or its entry is faulty. */
  define(draft: Draft, reader: EntryReader): Definition {
    const definition: Definition = {
      id: this.#newId(draft),
      host: this.host,
      state: 'active',
      reason: `${this.label} loads it.`,
      isShared: draft.scope === 'project',
      entry: reader.entry,
      fileOf: () => draft.file,
      ...draft,
    };
    for (const { rule, key, message, hint, isFatal } of reader.remarks) {
      const cause = placeOf(definition, key);
      const sentence = `"${draft.name}" ${message}${isFatal ? `, so ${this.label} skips it` : ''}.`;
      if (!draft.file.isBroken) this.report(rule, cause, sentence, hint, { server: draft.name });
      if (isFatal) Object.assign(definition, { state: 'invalid', reason: sentence, cause });
    }
    Object.assign(definition, this.#refusals.get(draft.file));
    this.definitions.push(definition);
    return definition;
  }
}

/** Gives a state to a definition that nothing has ruled out yet. */
export function settle(definition: Definition, status: Status | undefined): void {
  if (status && definition.state === 'active') Object.assign(definition, status);
}

export function shadowedBy(winner: Definition): Status {
  const reason = `The ${winner.scope} definition of "${winner.name}" wins whole; no keys are merged.`;
  return { state: 'shadowed', reason, cause: placeOf(winner) };
}

/** Of definitions that share a name, highest first, the first sound one wins. */
export function shadowByName(ranked: Definition[], keyOf = (name: string): string => name): void {
  const winners = new Map<string, Definition>();
  for (const definition of ranked) {
    if (definition.state !== 'active') continue;
    const winner = winners.get(keyOf(definition.name));
    if (winner) settle(definition, shadowedBy(winner));
    else winners.set(keyOf(definition.name), definition);
  }
}
