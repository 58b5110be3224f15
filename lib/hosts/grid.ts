import type { Ruling } from './adapter';
import { foremost, type Host } from './discover';
import { explainTools, type KnownTool, toolName } from './explain';
import type { ListingOf } from './listings';
import { GATE_IDS, type GateId, hostOfGate } from './model';

/** One server's tools by the hosts that define it. */
export interface Grid {
  server: string;
  columns: { gate: GateId; serverId: string }[];
  /** A cell's `ruling` is an index into `rulings`, since most tools share theirs. */
  rows: { tool: string; cells: { ruling: number; modelName: string | null }[] }[];
  rulings: Ruling[];
  /** When its tools were last listed, if ever. */
  listedAt?: number;
}

export interface GridScope {
  gate?: GateId;
  /** One tool to judge, whether or not the server lists it. */
  only?: string;
}

export function gridFor(hosts: Host[], server: string, listingOf: ListingOf, scope: GridScope = {}): Grid {
  const columns = (scope.gate ? [scope.gate] : GATE_IDS).flatMap((gate) => {
    const host = hosts.find(({ id }) => id === hostOfGate(gate));
    const definition = foremost(host?.definitions.filter(({ name }) => name === server) ?? []);
    return host && definition
      ? [{ gate, host, serverId: definition.id, listing: listingOf(definition) }]
      : [];
  });
  const listings = columns.flatMap(({ listing }) => listing ?? []);
  const listedNames = listings.flatMap(({ tools }) => tools.map(toolName));
  const names = scope.only === undefined ? [...new Set(listedNames)] : [scope.only];

  const indexes = new Map<string, number>();
  const rulings: Ruling[] = [];
  const cellsByColumn = columns.map(({ gate, host, listing }) => {
    const listed = new Map<string, KnownTool>(listing?.tools.map((tool) => [toolName(tool), tool]));
    const tools = names.map((name) => listed.get(name) ?? name);
    return explainTools(host, gate, server, tools).map(({ modelName, ...ruling }) => {
      const key = JSON.stringify(ruling);
      if (!indexes.has(key)) indexes.set(key, rulings.push(ruling) - 1);
      return { ruling: indexes.get(key) ?? 0, modelName };
    });
  });
  return {
    server,
    columns: columns.map(({ gate, serverId }) => ({ gate, serverId })),
    rows: names.map((tool, index) => ({ tool, cells: cellsByColumn.flatMap((cells) => cells[index] ?? []) })),
    rulings,
    listedAt: listings.length > 0 ? Math.max(...listings.map(({ seenAt }) => seenAt)) : undefined,
  };
}
