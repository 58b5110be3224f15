import { type BoundServer, type BoundTool, callPath } from './catalog';
import { Identifiers, keysOf } from './names';
import { block, typeKey } from './source-text';
import { toolTypes } from './tool-types';

/** All that the sandbox has beside the language itself. */
const RUNTIME = `
declare const console: Record<'log' | 'info' | 'warn' | 'error' | 'debug', (...values: unknown[]) => void>;
declare function setTimeout(callback: (...values: any[]) => void, ms?: number, ...values: unknown[]): number;
declare function clearTimeout(id: number | undefined): void;
/** What a tool call throws. After \`unknown\`, the call may have had its effect. */
declare class ToolError extends Error {
  server: string;
  tool: string;
  outcome: 'confirmed' | 'failed' | 'unknown';
}`;

function declareServer(server: BoundServer): string {
  const identifiers = new Identifiers();
  const types: string[] = [];
  const members = server.tools.flatMap((tool) => {
    const { comment, declarations, signature } = toolTypes(tool, identifiers);
    for (const declaration of declarations) types.push(declaration);
    return keysOf(tool).map((key) => `${comment}${typeKey(key)}${signature};`);
  });
  return block(
    `namespace $${server.identifier} {`,
    [...types, block('interface Tools {', members, '}')],
    '}',
  );
}

/** The globals of a script, as one `.d.ts` text for the editor and the type check. */
export function declareGlobals(servers: BoundServer[]): string {
  const typeOf = ({ identifier }: BoundServer): string => `Servers.$${identifier}.Tools`;
  const members = servers.flatMap((server) =>
    keysOf(server).map((key) => `${typeKey(key)}: ${typeOf(server)};`),
  );
  const only = servers.length === 1 ? servers[0] : undefined;
  return [
    block('declare namespace Servers {', servers.map(declareServer), '}'),
    block('declare const servers: {', members, '};'),
    only ? `/** The only server. */\ndeclare const server: ${typeOf(only)};` : '',
    RUNTIME,
  ].join('\n');
}

/** One tool's types, as a model reads them before it writes a script. */
export function describeTool(server: BoundServer, tool: BoundTool): string {
  const { comment, declarations, signature } = toolTypes(tool);
  return [`${comment}${callPath(server, tool)}${signature};`, ...declarations].join('\n');
}
