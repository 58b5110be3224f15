import { asArray, type JsonObject, valueAt } from '../../json/value';
import { type Definition, definitionOf } from '../definition';
import { rewriteForClaudeCode } from './claude-code-schema';
import { type Rewrite, rewriteForCodex } from './codex-schema';
import type { HostLimits, ProfileId } from './profiles';

/** A tool as a host hands it to the model. */
export interface Presented extends Omit<Rewrite, 'schema'> {
  definition: Definition;
  descriptionLimit?: number;
}

export interface Placement {
  host: ProfileId;
  limits: HostLimits;
  server: string;
  modelName: string;
  isDeferred: boolean;
}

function rewrite({ schema }: Definition, { host, limits }: Placement): Rewrite {
  if (host === 'claude-code') return rewriteForClaudeCode(schema, limits.flattensRootUnions ?? false);
  if (host === 'codex') return rewriteForCodex(schema, limits.schemaBytes ?? Infinity);
  return { schema, changes: [] };
}

function nameProblem(name: string, { host, limits, server, modelName }: Placement): string | undefined {
  if (host !== 'api' && name === '') return 'it has no name';
  if (modelName.length > (limits.nameChars ?? Infinity))
    return `its full name is over ${limits.nameChars} characters`;
  if (server.length + name.length > (limits.rawNameChars ?? Infinity))
    return `its name and the server's are over ${limits.rawNameChars} characters together`;
  return undefined;
}

export function isForAppsOnly(tool: JsonObject): boolean {
  return asArray(valueAt(tool, '_meta', 'ui', 'visibility'))?.includes('model') === false;
}

export function present(tool: JsonObject, placement: Placement): Presented {
  const { host, limits, modelName, isDeferred } = placement;
  const listed = definitionOf(tool);
  const { schema, changes, isShrunk, dropped } = rewrite(listed, placement);
  const descriptionLimit = isDeferred ? limits.deferredDescriptionChars : limits.descriptionChars;
  const withheld = host === 'claude-code' && isForAppsOnly(tool) ? 'it is meant for apps only' : undefined;
  return {
    definition: { name: modelName, description: listed.description.slice(0, descriptionLimit), schema },
    descriptionLimit,
    changes,
    isShrunk,
    dropped: withheld ?? nameProblem(listed.name, placement) ?? dropped,
  };
}

/** The part of a server's instructions that a host keeps. */
export function keptInstructions(instructions: string, limits: HostLimits): string {
  const { instructionChars, instructionBytes } = limits;
  if (instructionBytes === undefined) return instructions.slice(0, instructionChars);
  return instructions.slice(
    0,
    new TextEncoder().encodeInto(instructions, new Uint8Array(instructionBytes)).read,
  );
}
