import { excerpt } from '../../format';
import type { JsonObject } from '../../json/value';

const DETAILS = ['names', 'summaries', 'types'] as const;
export type Detail = (typeof DETAILS)[number];

/** However many servers there are, their names take no more than this. */
const SERVER_LIST_CHARS = 280;

export interface GatewayTool extends JsonObject {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

/** The gateway's whole listing. An agent pays for it in every request, so each word counts. */
export function gatewayTools(serverKeys: string[]): [search: GatewayTool, run: GatewayTool] {
  return [
    {
      name: 'search_tools',
      description: `Finds tools to call from run_script, by keywords or exact names. Read a tool's types before using it. Servers: ${excerpt(serverKeys.join(', '), SERVER_LIST_CHARS)}`,
      inputSchema: {
        type: 'object',
        properties: {
          query: { type: 'string', description: 'Omit to list all' },
          server: { type: 'string' },
          detail: { type: 'string', enum: [...DETAILS], default: 'summaries' },
          offset: { type: 'integer', minimum: 0 },
        },
      },
      annotations: { readOnlyHint: true },
    },
    {
      name: 'run_script',
      description:
        'Runs TypeScript with top-level await and return. `await servers.NAME.toolName({…})` gives structured content, else parsed JSON, else text, and throws on an error. You see only console.log and the return value, so pass data between calls in variables. No imports, files, network or state between runs.',
      inputSchema: { type: 'object', properties: { code: { type: 'string' } }, required: ['code'] },
    },
  ];
}
