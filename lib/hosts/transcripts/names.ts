import { modelNames, type ToolName } from '../../cost/hosts/names';
import type { TranscriptHost } from './reader';

/** A configured server, with its tools' names where it has been listed. */
export interface KnownServer {
  name: string;
  tools?: string[];
}

export type RecoverName = (modelName: string) => ToolName;

/** Hosts rename tools lossily, so a name is matched against known servers first, and split only after that. */
export function nameRecovery(host: TranscriptHost, servers: KnownServer[]): RecoverName {
  const tools = servers.flatMap(({ name, tools: names = [] }) =>
    names.map((tool) => ({ server: name, tool })),
  );
  const exact = new Map(modelNames(host, tools).map((modelName, index) => [modelName, tools[index]]));
  const prefixes = modelNames(
    host,
    servers.map(({ name }) => ({ server: name, tool: '' })),
  )
    .map((prefix, index) => ({ prefix, server: servers[index]?.name ?? '' }))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return (modelName) => {
    const known = prefixes.find(({ prefix }) => modelName.startsWith(prefix));
    const [, server = modelName, tool = ''] = /^mcp__(.+?)__(.*)$/s.exec(modelName) ?? [];
    return (
      exact.get(modelName) ??
      (known ? { server: known.server, tool: modelName.slice(known.prefix.length) } : { server, tool })
    );
  };
}
