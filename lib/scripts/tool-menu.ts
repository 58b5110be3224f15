import { excerpt } from '../format';
import { asArray, valueAt } from '../json/value';
import { type BoundTool, bindServers, callPath, type ToolListing } from './bindings/catalog';
import { valueKey } from './bindings/source-text';

const SUMMARY_CHARS = 300;
const BLANKS: Record<string, string> = {
  number: '0',
  integer: '0',
  boolean: 'false',
  array: '[]',
  object: '{}',
};

/** A tool as the Scripts screen lists it. */
export interface MenuTool {
  name: string;
  summary: string;
  /** A call of it, with a blank for each required argument. */
  code: string;
}

function blankArguments({ inputSchema }: BoundTool): string {
  const blanks = (asArray(valueAt(inputSchema, 'required')) ?? []).map(String).map((key) => {
    const type = String(valueAt(inputSchema, 'properties', key, 'type'));
    return `${valueKey(key)}: ${Object.hasOwn(BLANKS, type) ? BLANKS[type] : '""'}`;
  });
  return blanks.length === 0 ? '' : `{ ${blanks.join(', ')} }`;
}

export function toolMenus(listings: ToolListing[]): Array<{ name: string; tools: MenuTool[] }> {
  return bindServers(listings).map((server) => ({
    name: server.name,
    tools: server.tools.map((tool) => ({
      name: tool.name,
      summary: excerpt(tool.description ?? '', SUMMARY_CHARS),
      code: `await ${callPath(server, tool)}(${blankArguments(tool)})`,
    })),
  }));
}
