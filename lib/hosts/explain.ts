import { withinDepth } from '../cost/definition';
import { modelNames } from '../cost/hosts/names';
import { present } from '../cost/hosts/present';
import { hostLimits, PROFILE_IDS } from '../cost/hosts/profiles';
import { asObject, asString, type JsonObject } from '../json/value';
import { type Definition, placeOf, type Ruling, ruling } from './adapter';
import { foremost, type Host } from './discover';
import type { GateId, Judgement } from './model';

/** A tool as its server lists it, or only its name. */
export type KnownTool = JsonObject | string;

export function toolName(tool: KnownTool): string {
  return asString(typeof tool === 'string' ? tool : tool.name) ?? '';
}

/** The names depend on the host's other servers too, where two of them clash. */
function namesSeenByModel(host: Host, gate: GateId, server: string, tools: string[]): (string | null)[] {
  const profile = PROFILE_IDS.find((id) => id === host.id);
  if (!profile) return tools.map((tool) => host.gates[gate]?.modelName?.(server, tool) ?? null);
  const neighbours = host.definitions
    .filter(({ state }) => state === 'active')
    .map(({ name }) => ({ server: name, tool: '\0' }));
  return modelNames(profile, [...tools.map((tool) => ({ server, tool })), ...neighbours]);
}

/** Why the host keeps a tool from its model, whatever the rules say. */
function dropReason({ id }: Host, server: string, tool: KnownTool, modelName: string): string | undefined {
  const profile = PROFILE_IDS.find((known) => known === id);
  const listed = typeof tool === 'string' ? { name: tool } : withinDepth(tool);
  const placement = profile && {
    host: profile,
    limits: hostLimits(profile),
    server,
    modelName,
    isDeferred: false,
  };
  return placement && present({ inputSchema: { type: 'object' }, ...listed }, placement).dropped;
}

function notConnected(definition: Definition): Ruling {
  const { state, reason, cause = placeOf(definition) } = definition;
  return { ...ruling('off', `The server is ${state}. ${reason}`), ...cause };
}

function generalCaveats({ survey }: Host, server: string, definition: Definition | undefined): string[] {
  return [
    ...(definition
      ? []
      : [
          `No file of ${survey.label} defines "${server}" here. This is what the rules say if it is connected another way.`,
        ]),
    ...survey.refusedFiles.map((path) => `${survey.label} refuses ${path}, so nothing in it counts.`),
  ];
}

/** What one host does with each of a server's tools, and which rule decides that. */
export function explainTools(host: Host, gate: GateId, server: string, tools: KnownTool[]): Judgement[] {
  const definition = foremost(host.definitions.filter(({ name }) => name === server));
  const names = namesSeenByModel(host, gate, server, tools.map(toolName));
  const general = generalCaveats(host, server, definition);

  const rule = (tool: KnownTool, modelName: string): Ruling => {
    if (definition && definition.state !== 'active') return notConnected(definition);
    const facts =
      typeof tool === 'string'
        ? { name: tool, isUnlisted: true }
        : { name: toolName(tool), annotations: asObject(tool.annotations), meta: asObject(tool._meta) };
    const ruled =
      host.gates[gate]?.judge(server, facts) ?? ruling('unknown', 'This host keeps no rules in files.');
    const dropped = ruled.verdict === 'hidden' ? undefined : dropReason(host, server, tool, modelName);
    if (!dropped) return ruled;
    // Cursor's filter is known from users' reports only.
    if (host.id === 'cursor')
      return { ...ruled, caveats: [...ruled.caveats, `Cursor may leave it out: ${dropped}.`] };
    return ruling('hidden', `${host.survey.label} leaves it out: ${dropped}.`);
  };
  return tools.map((tool, index) => {
    const modelName = names[index] ?? null;
    const ruled = rule(tool, modelName ?? '');
    return { ...ruled, modelName, caveats: [...ruled.caveats, ...general] };
  });
}
