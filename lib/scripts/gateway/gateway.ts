import { type CallToolResult, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { version } from '@/package.json';
import type { Consent } from '../../connections/consent';
import { messageOf } from '../../errors';
import type { TraceWriter } from '../../traces/writer';
import { bindServers, type ToolListing } from '../bindings/catalog';
import { nameAll } from '../bindings/names';
import { MAX_RUNS_AT_ONCE, type ScriptLimits } from '../limits';
import { consentCovers } from '../permissions';
import { ScriptRun } from '../run';
import { openRunTrace } from '../run-trace';
import { listTools, type ScriptServer } from '../servers';
import { refuseLongScript } from '../typecheck';
import { type GatewayTool, gatewayTools } from './definitions';
import { describeRun } from './run-text';
import { type SearchRequest, searchTools } from './search';

export interface GatewayOptions {
  servers: ScriptServer[];
  writer: TraceWriter;
  consent: Consent;
  limits: ScriptLimits;
}

function reply(lines: string[], isError = false): CallToolResult {
  return { content: [{ type: 'text', text: lines.join('\n') }], ...(isError && { isError }) };
}

/** Code mode for an agent: two tools in front of any number of servers. */
export class Gateway {
  readonly #runs = new Set<ScriptRun>();

  constructor(private readonly options: GatewayOptions) {}

  /** The SDK asks for a server for each connection. */
  readonly createServer = (): McpServer => {
    const server = new McpServer({ name: 'loupe-gateway', version });
    const [search, run] = gatewayTools(nameAll(this.options.servers, 'api').map(({ key }) => key));
    const register = <Input>(
      { name, inputSchema, ...rest }: GatewayTool,
      handle: (input: Input, signal: AbortSignal) => Promise<CallToolResult>,
    ): unknown =>
      server.registerTool(
        name,
        { ...rest, inputSchema: fromJsonSchema<Input>(inputSchema) },
        (input, context) => handle(input, context.mcpReq.signal),
      );
    register<SearchRequest>(search, (request) => this.#search(request));
    register<{ code: string }>(run, ({ code }, signal) => this.#run(code, signal));
    return server;
  };

  /** The tools as they are now. A server that is down does not take the others with it. */
  async listings(): Promise<{ listings: ToolListing[]; problems: string[] }> {
    const problems: string[] = [];
    const lists = this.options.servers.map((server) =>
      listTools([server]).catch((error) => {
        problems.push(`The server ${server.name} is unavailable: ${messageOf(error)}`);
        return [{ name: server.name, tools: [] }];
      }),
    );
    return { listings: (await Promise.all(lists)).flat(), problems };
  }

  /** Stops the scripts that are running. */
  async close(): Promise<void> {
    for (const run of this.#runs) run.cancel();
    await Promise.all([...this.#runs].map((run) => run.done));
  }

  async #search(request: SearchRequest): Promise<CallToolResult> {
    const { consent, servers } = this.options;
    const { listings, problems } = await this.listings();
    const page = searchTools(bindServers(listings), request, (server, tool) =>
      consentCovers(consent, server.name, tool, servers.length),
    );
    return reply([page, ...problems]);
  }

  async #run(source: string, signal: AbortSignal): Promise<CallToolResult> {
    const { servers, writer, consent, limits } = this.options;
    refuseLongScript(source);
    const { listings, problems } = await this.listings();
    signal.throwIfAborted();
    if (this.#runs.size >= MAX_RUNS_AT_ONCE)
      return reply(
        [`${MAX_RUNS_AT_ONCE} scripts are running, which is the limit. This one did not run.`],
        true,
      );
    const trace = openRunTrace(writer, "An agent's script", servers);
    const run = new ScriptRun({ source, servers, listings, trace, consent, limits });
    this.#runs.add(run);
    signal.addEventListener('abort', () => run.cancel());
    const report = await run.done;
    this.#runs.delete(run);
    trace.finish();
    return report.failure ? reply([describeRun(report), ...problems], true) : reply([describeRun(report)]);
  }
}
