import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { deleteSecret, readSecret, writeSecret } from '../../credentials/vault';

/** What a sign-in leaves behind. The SDK stamps both parts with their issuer, and ignores them under another. */
export interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** The scopes asked for so far. */
  scope?: string;
}

/** A token is only ever given to the server that it was issued for. */
function keyOf(serverUrl: string): string {
  return `oauth ${new URL(serverUrl).href}`;
}

export async function readGrant(serverUrl: string): Promise<Grant> {
  return (await readSecret<Grant>(keyOf(serverUrl))) ?? {};
}

export function writeGrant(serverUrl: string, grant: Grant): Promise<void> {
  return writeSecret(keyOf(serverUrl), grant);
}

export function signOut(serverUrl: string): Promise<void> {
  return deleteSecret(keyOf(serverUrl));
}
