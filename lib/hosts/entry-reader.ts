import { asObject, isJsonObject, type JsonObject, type JsonValue, valueAt } from '../json/value';
import type { KeyPath } from './files/outline';
import { definedMembers } from './files/print';
import type { StdioLaunch } from './launch';
import type { FindingRule } from './model';
import type { Expand, Template } from './template';

export interface Remark {
  rule: FindingRule;
  key: KeyPath;
  /** Continues a sentence that starts with the server's name. */
  message: string;
  hint: string;
  /** The host skips the server because of it. */
  isFatal: boolean;
}

/** Reads the keys of one server's entry, and collects what is wrong with them. */
export class EntryReader {
  readonly entry: JsonObject;
  readonly remarks: Remark[] = [];

  constructor(
    written: JsonValue | undefined,
    private readonly expand: Expand,
  ) {
    this.entry = asObject(written) ?? {};
    if (!isJsonObject(written))
      this.reject([], 'is not an object', 'Give it a "command" or a "url", or remove it.');
  }

  reject(key: KeyPath, message: string, hint: string, rule: FindingRule = 'invalid-entry'): void {
    // What follows from the first fault would only be noise.
    if (!this.fault) this.remarks.push({ rule, key, message, hint, isFatal: true });
  }

  remark(rule: FindingRule, key: KeyPath, message: string, hint: string): void {
    this.remarks.push({ rule, key, message, hint, isFatal: false });
  }

  get fault(): Remark | undefined {
    return this.remarks.find((remark) => remark.isFatal);
  }

  has(key: string): boolean {
    return valueAt(this.entry, key) !== undefined;
  }

  #wrongType(key: KeyPath, expected: string): undefined {
    this.reject(key, `has a "${key.join('.')}" that is not ${expected}`, `Make it ${expected}.`);
    return undefined;
  }

  string(...key: string[]): string | undefined {
    const value = valueAt(this.entry, ...key);
    return value === undefined || typeof value === 'string' ? value : this.#wrongType(key, 'a string');
  }

  strings(...key: string[]): string[] | undefined {
    const value = valueAt(this.entry, ...key);
    if (value === undefined) return undefined;
    const isStringList = Array.isArray(value) && value.every((item) => typeof item === 'string');
    return isStringList ? value : this.#wrongType(key, 'a list of strings');
  }

  template(...key: string[]): Template | undefined {
    const text = this.string(...key);
    return text === undefined ? undefined : this.expand(text, key);
  }

  /** An `env` or `headers` map. `loose` also takes numbers, and leaves nulls out. */
  templates(key: string, { loose = false } = {}): Record<string, Template> {
    const map = valueAt(this.entry, key) ?? {};
    if (!isJsonObject(map)) return this.#wrongType([key], 'an object') ?? {};
    const members = definedMembers(map).flatMap(([name, value]) => {
      if (loose && value === null) return [];
      const text = loose && typeof value === 'number' ? String(value) : this.string(key, name);
      return text === undefined ? [] : [[name, this.expand(text, [key, name])] as const];
    });
    return Object.fromEntries(members);
  }

  /** The keys that every host shares. */
  stdio(envOptions?: { loose: boolean }): StdioLaunch | undefined {
    const command = this.string('command');
    if (!command) {
      this.reject(
        ['command'],
        'has neither a "command" nor a "url"',
        'Add one of them, or remove the entry.',
      );
      return undefined;
    }
    return {
      transport: 'stdio',
      command: this.expand(command, ['command']),
      args: (this.strings('args') ?? []).map((arg, index) => this.expand(arg, ['args', index])),
      env: this.templates('env', envOptions),
    };
  }

  /** Reports keys that other hosts use, and that this one passes over. */
  ignores(keys: Record<string, string>): void {
    for (const [key, hint] of Object.entries(keys))
      if (this.has(key))
        this.remark('ignored-key', [key], `has a "${key}" key, which this host does not read`, hint);
  }
}
