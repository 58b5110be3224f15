import { countListing, countResult, countText, countTool } from '../cost/count';
import { MODELS, type ModelId } from '../cost/models';
import { priceServers } from '../cost/price';
import { type ServerListing, sumOf } from '../cost/pricing';
import { accuracyOf } from '../cost/wording';
import { plural } from '../format';
import { stringifyJson } from '../json/exact';
import type { BoundServer } from '../scripts/bindings/catalog';
import { describeTool } from '../scripts/bindings/declarations';
import { gatewayTools } from '../scripts/gateway/definitions';
import { valueOfResult } from '../scripts/result-value';
import type { Copy } from './copies';
import type { Piece } from './pieces';
import type { Comparison, Design } from './report';
import type { Step } from './steps';
import type { GeneratedScript } from './to-script';

export interface Session {
  steps: Step[];
  /** The servers whose tool lists were recorded. */
  listings: ServerListing[];
  /** Every server, with its called tools even where they were not listed. */
  servers: BoundServer[];
  script: GeneratedScript;
}

/** How much of each result a script passes on without the model reading it, from 0 to 1. */
function passedShares(passed: Copy[]): Map<Step, number> {
  const ofPieces = new Map<Piece, number>();
  for (const { piece, sourceShare } of passed) ofPieces.set(piece, (ofPieces.get(piece) ?? 0) + sourceShare);
  const chars = new Map<Step, number>();
  for (const [{ step, form, text }, share] of ofPieces) {
    const length = form === 'string' ? JSON.stringify(text).length : text.length;
    chars.set(step, (chars.get(step) ?? 0) + length * Math.min(1, share));
  }
  const shares = [...chars].map(
    ([step, count]) => [step, Math.min(1, count / stringifyJson(valueOfResult(step.result)).length)] as const,
  );
  return new Map(shares);
}

function dataTokens({ steps, script }: Session, model: ModelId): { direct: number; code: number } {
  const passed = passedShares(script.passed);
  let direct = 0;
  let code = countText(script.source, model);
  for (const step of steps) {
    const written = countText(stringifyJson(step.args), model);
    const read = countResult(step.result, model);
    const isInScript = step.call.method === 'tools/call' && step.call.status === 'ok';
    direct += written + read;
    const unread = script.echoing.has(step) ? 1 : (passed.get(step) ?? 0);
    code += isInScript ? read * (1 - unread) : written + read;
  }
  return { direct, code: Math.round(code) };
}

function definitionTokens(
  { steps, listings, servers }: Session,
  model: ModelId,
): Record<Design['id'], number> {
  const called = new Set(steps.map(({ trace, call }) => JSON.stringify([trace.serverName, call.name])));
  const wasCalled = (server: string, tool: string): boolean => called.has(JSON.stringify([server, tool]));
  const whole = priceServers(listings, { host: 'api', model });
  const gateway = gatewayTools(servers.map(({ key }) => key));
  const loaded = sumOf(whole.tools, ({ server, name, tokens }) => (wasCalled(server, name) ? tokens : 0));
  const names = whole.tools.map(({ server, name }) => `mcp__${server}__${name}`).join('\n');
  const types = servers
    .filter(({ name }) => listings.some((listing) => listing.name === name))
    .flatMap((server) =>
      server.tools
        .filter(({ name }) => wasCalled(server.name, name))
        .map((tool) => describeTool(server, tool)),
    );
  if (listings.length === 0) return { upfront: 0, deferred: 0, code: 0 };
  return {
    upfront: whole.tokens.total,
    deferred: MODELS[model].preamble + countTool(gateway[0], model) + countText(names, model) + loaded,
    code: countListing(gateway, model).total + countText(types.join('\n\n'), model),
  };
}

function assumptionsOf({ steps, listings, servers }: Session, model: ModelId): string[] {
  const listed = plural(
    sumOf(listings, ({ tools }) => tools.length),
    'listed tool',
  );
  const unlisted = servers.filter(({ name }) => !listings.some((listing) => listing.name === name));
  const namesOf = (some: BoundServer[]): string => some.map(({ name }) => name).join(', ');
  return [
    `One agent made these ${plural(steps.length, 'call')} to ${namesOf(servers)}. Each token counts once, though a real context is read again at every turn.`,
    ...(unlisted.length > 0
      ? [
          `No tool list was recorded for ${namesOf(unlisted)}, so those definitions are left out of all three.`,
        ]
      : []),
    `Up front: the ${listed}, uncut, and every argument and result.`,
    "Deferred: a search tool, every tool's name, and the definitions of the tools that were called. The data is the same.",
    "Code mode: the gateway's two tools, the types of the tools that were called, and the generated script. The model still reads all that was not relayed or echoed back.",
    'Each search finds the right tools at once. The script is right the first time, and the model did not need to read what it relayed.',
    `Counted for ${MODELS[model].label}. ${accuracyOf({ model, isExact: false })}`,
  ];
}

/** What the same work would put into a model's context under each design. */
export function compareDesigns(session: Session, model: ModelId): Comparison {
  if (!session.steps.some(({ call }) => call.method === 'tools/call'))
    return { designs: [], assumptions: [] };
  const definitions = definitionTokens(session, model);
  const { direct, code } = dataTokens(session, model);
  const designs = (['upfront', 'deferred', 'code'] as const).map((id) => {
    const data = id === 'code' ? code : direct;
    return { id, definitions: definitions[id], data, total: definitions[id] + data };
  });
  return { designs, assumptions: assumptionsOf(session, model) };
}
