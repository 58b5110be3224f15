import { withinDepth } from '../../cost/definition';
import { asString, isJsonObject, type JsonValue } from '../../json/value';
import { type Named, nameAll } from './names';
import { memberAccess } from './source-text';

/** A server's tools as it listed them, under the name that scripts know it by. */
export interface ToolListing {
  name: string;
  tools: JsonValue[];
}

export interface BoundTool extends Named {
  description?: string;
  inputSchema: JsonValue;
  outputSchema?: JsonValue;
}

export interface BoundServer extends Named {
  tools: BoundTool[];
}

function bindTools(listed: JsonValue[]): BoundTool[] {
  const tools = listed
    .filter(isJsonObject)
    .map(withinDepth)
    .flatMap(({ name, title, description, inputSchema, outputSchema }) => {
      if (typeof name !== 'string') return [];
      return {
        name,
        description: asString(description) ?? asString(title),
        inputSchema: inputSchema ?? {},
        outputSchema: outputSchema ?? undefined,
      };
    });
  return nameAll(tools, 'tool');
}

export function bindServers(listings: ToolListing[]): BoundServer[] {
  return nameAll(
    listings.map(({ name, tools }) => ({ name, tools: bindTools(tools) })),
    'api',
  );
}

/** How a script spells a tool, such as `servers.crm.replaceLeadNotes`. */
export function callPath(server: Pick<Named, 'key'>, tool: Pick<Named, 'key'>): string {
  return `servers${memberAccess(server.key)}${memberAccess(tool.key)}`;
}
