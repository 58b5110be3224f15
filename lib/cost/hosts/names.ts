import { createHash } from 'node:crypto';
import { hostLimits, type ProfileId } from './profiles';

export interface ToolName {
  server: string;
  tool: string;
}

export function claudeCodeName({ server, tool }: ToolName): string {
  return `mcp__${server}__${tool}`.replace(/[^\w-]/g, '_');
}

function hashSuffix(...parts: string[]): string {
  return `_${createHash('sha1').update(parts.join('\0')).digest('hex').slice(0, 12)}`;
}

/** Tells whether a cleaned name stands for more than one of the raw names. */
function clashTest(pairs: Array<[cleaned: string, raw: string]>): (cleaned: string) => boolean {
  const firstRaw = new Map<string, string>();
  const clashes = new Set<string>();
  for (const [cleaned, raw] of pairs) {
    if ((firstRaw.get(cleaned) ?? raw) !== raw) clashes.add(cleaned);
    firstRaw.set(cleaned, raw);
  }
  return (cleaned) => clashes.has(cleaned);
}

/** Codex tells clashing and overlong names apart by a hash. Its length is known; its digits are a prediction. */
function codexNames(names: ToolName[], limit: number): string[] {
  const clean = (name: string): string => name.replace(/\W/g, '_');
  const flat = ({ server, tool }: ToolName): string => `${server}\0${clean(tool)}`;
  const serversClash = clashTest(names.map(({ server }) => [clean(server), server]));
  const toolsClash = clashTest(names.map((name) => [flat(name), name.tool]));

  return names.map(({ server, tool }) => {
    const space = `mcp__${clean(server)}${serversClash(clean(server)) ? hashSuffix(server, server, '') : ''}`;
    const plain = `${space}__${clean(tool)}`;
    if (plain.length <= limit && !toolsClash(flat({ server, tool }))) return plain;
    const suffix = hashSuffix(server, server, '', tool, tool);
    const room = limit - suffix.length;
    return (space.length + 2 <= room ? plain.slice(0, room) : `${space.slice(0, room - 2)}__`) + suffix;
  });
}

/** The names that a host's model sees. Give all the tools at once: one name can depend on the others. */
export function modelNames(host: ProfileId, names: ToolName[], version?: string): string[] {
  switch (host) {
    case 'api':
      return names.map(({ tool }) => tool);
    case 'claude-code':
      return names.map(claudeCodeName);
    case 'codex':
      return codexNames(names, hostLimits(host, version).nameChars ?? Infinity);
    case 'cursor':
      return names.map(({ server, tool }) => `mcp_${server}_${tool}`);
  }
}
