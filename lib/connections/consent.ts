import { LoupeError } from '../errors';

/** Which tools Loupe may call on the user's behalf. A tool's annotations play no part. */
export interface Consent {
  /** `--yes`. */
  all: boolean;
  /** `--allow`: `TOOL`, or `SERVER/TOOL`. */
  allowed: string[];
}

/** With several servers, a bare tool name could grant more than was meant. */
export function checkConsentNames({ allowed }: Consent, serverNames: string[]): void {
  if (serverNames.length < 2) return;
  const unclear = allowed.find((rule) => !serverNames.some((server) => rule.startsWith(`${server}/`)));
  if (unclear !== undefined)
    throw new LoupeError(
      'usage',
      `--allow ${unclear} does not name its server.`,
      `Write SERVER/TOOL, where SERVER is one of: ${serverNames.join(', ')}.`,
    );
}

export function isAllowed({ all, allowed }: Consent, server: string, tool: string, serverCount = 1): boolean {
  return all || allowed.includes(`${server}/${tool}`) || (serverCount === 1 && allowed.includes(tool));
}
