import { asObject, type JsonObject, type JsonValue } from '../../json/value';
import type { Definition } from '../adapter';
import { REMOTE_KEYS } from '../codex/entry';
import type { FileChange } from '../files/change';
import type { ConfigFile } from '../files/config-file';
import type { Edit } from '../files/edit';
import type { KeyPath } from '../files/outline';
import { definedMembers } from '../files/print';

// What wrapping and unwrapping share.

export interface WrapPlan {
  /** Empty when the entry is already as wanted. */
  changes: FileChange[];
  notes: string[];
  /** Makes the changes, and returns the backups' paths. */
  apply(): string[];
}

/** The keys that differ between a remote entry and the recorder's bridge to it. */
const TRANSPORT_KEYS = [
  'type',
  'command',
  'args',
  'env',
  'env_vars',
  'envFile',
  'cwd',
  'httpUrl',
  'headers',
  'auth',
  'scopes',
  ...REMOTE_KEYS,
];

export function transportKeysOf(entry: JsonValue | undefined): JsonObject {
  return Object.fromEntries(
    definedMembers(asObject(entry) ?? {}).filter(([key]) => TRANSPORT_KEYS.includes(key)),
  );
}

/** Gives an entry these transport keys and no others. New keys come first, so that its table is never empty. */
export function replaceTransport(file: ConfigFile, path: KeyPath, keys: JsonObject): Edit[] {
  const unwanted = Object.keys(transportKeysOf(file.at(path))).filter((key) => keys[key] === undefined);
  return [
    ...definedMembers(keys).map(([key, value]) => ({ set: [...path, key], value })),
    ...unwanted.map((key) => ({ remove: [...path, key] })),
  ];
}

/** The file that says how the server starts, which in Codex need not be the highest one. */
export function transportFile(definition: Definition): ConfigFile {
  return definition.fileOf([definition.entry.command === undefined ? 'url' : 'command']);
}
