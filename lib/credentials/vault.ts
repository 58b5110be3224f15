import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '@napi-rs/keyring';
import writeFileAtomic from 'write-file-atomic';
import { dataFolder } from '../runtime/paths';

// Saved secrets: in the OS keychain, or in owner-only files where there is none or it refuses.

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

function fileOf(key: string): string {
  return join(dataFolder(), `secret-${hashOf(key)}.json`);
}

async function inKeychain<Result>(key: string, act: (entry: Entry) => Result): Promise<Result | undefined> {
  if (process.env.MCP_LOUPE_KEYCHAIN === 'off') return undefined;
  try {
    const keyring = await import('@napi-rs/keyring');
    // Linux would fall back to the kernel's keyring, which a reboot empties.
    return act(
      new keyring.Entry('mcp-loupe', hashOf(dataFolder() + key), { linux: { store: 'secret-service' } }),
    );
  } catch {
    return undefined;
  }
}

export async function readSecret<Value>(key: string): Promise<Value | undefined> {
  const text = existsSync(fileOf(key))
    ? readFileSync(fileOf(key), 'utf8')
    : await inKeychain(key, (entry) => entry.getPassword());
  return text ? JSON.parse(text) : undefined;
}

export async function writeSecret(key: string, value: unknown): Promise<void> {
  const text = JSON.stringify(value);
  const isKept = await inKeychain(key, (entry) => {
    entry.setPassword(text);
    return true;
  });
  if (isKept) rmSync(fileOf(key), { force: true });
  else await writeFileAtomic(fileOf(key), text, { mode: 0o600 });
}

export async function deleteSecret(key: string): Promise<void> {
  rmSync(fileOf(key), { force: true });
  await inKeychain(key, (entry) => entry.deletePassword());
}
