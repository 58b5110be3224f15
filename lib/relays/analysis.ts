import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { DEFAULT_MODEL, type ModelId } from '../cost/models';
import type { ServerListing } from '../cost/pricing';
import { LoupeError } from '../errors';
import { bindServers } from '../scripts/bindings/catalog';
import { nameAll } from '../scripts/bindings/names';
import { memberAccess } from '../scripts/bindings/source-text';
import { readSource, serversOfRun } from '../scripts/stored-run';
import { listingAt } from '../traces/playback/listing';
import { type KnownServer, serverOfTrace } from '../traces/server-of-trace';
import { type Copy, findCopies } from './copies';
import { compareDesigns, type Session } from './designs';
import { relaysOf } from './relays';
import type { Comparison, RelayReport } from './report';
import { callsAround, isScripted, readStep, type Step } from './steps';
import { toScript } from './to-script';

export interface ScriptOfTrace {
  source: string;
  /** The servers that it calls, each with a trace that may say how to reach it. */
  servers: Array<{ name: string; serverId?: string; traceId: string }>;
  /** Set when a limit kept some calls from being read. */
  warning?: string;
}

/** What a trace shows of code mode. It blocks while it reads and counts, so the dashboard keeps it in a worker. */
export class RelayAnalysis {
  readonly #steps: Step[];
  readonly #copies: Copy[];

  constructor(
    private readonly store: Store,
    private readonly trace: TraceRow,
    private readonly found = callsAround(store, trace),
  ) {
    this.#steps = found.calls.map((call) => readStep(store, call));
    this.#copies = this.#steps.length > 1 ? findCopies(this.#steps) : [];
  }

  relays(model: ModelId = DEFAULT_MODEL): RelayReport {
    return {
      model,
      relays: relaysOf(this.#copies, this.trace.id, model),
      isScripted: isScripted(this.trace),
      warning: this.found.warning,
    };
  }

  comparison(model: ModelId = DEFAULT_MODEL): Comparison {
    return compareDesigns(this.#session(), model);
  }

  /** With `known`, a server that is among them is called by the name that it has there. */
  script(known?: KnownServer[]): ScriptOfTrace {
    const describe = (trace: TraceRow): ScriptOfTrace['servers'][number] => {
      const match = known && serverOfTrace(trace, known);
      const serverId = known ? match?.id : (trace.serverId ?? undefined);
      return { name: match?.name ?? trace.serverName, serverId, traceId: trace.id };
    };
    const source = isScripted(this.trace) ? readSource(this.store, this.trace.id) : undefined;
    if (source !== undefined) {
      const servers = serversOfRun(this.trace)?.map((server) => ({ ...server, traceId: this.trace.id }));
      return { source, servers: servers ?? [describe(this.trace)] };
    }
    const { steps, script } = this.#session((trace) => describe(trace).name);
    const calls = steps.filter(({ call }) => call.method === 'tools/call' && call.status === 'ok');
    if (calls.length === 0)
      throw new LoupeError(
        'not-found',
        `Trace ${this.trace.id} has no successful tool call to make a script of.`,
        'Choose a trace in which an agent, or you, called tools.',
      );
    const servers = new Map(calls.map(({ trace }) => [trace.serverName, describe(trace)]));
    return { source: script.source, servers: [...servers.values()], warning: this.found.warning };
  }

  /** This trace and those that relays tie it to, however indirectly. A transcript is one piece of work anyway. */
  #linkedTraces(): Set<string> {
    if (this.trace.source === 'transcript') return new Set(this.#steps.map(({ trace }) => trace.id));
    const linked = new Set([this.trace.id]);
    for (const id of linked)
      for (const { step, piece } of this.#copies)
        if (step.trace.id === id || piece.step.trace.id === id)
          linked.add(step.trace.id).add(piece.step.trace.id);
    return linked;
  }

  #session(nameOf = (trace: TraceRow): string => trace.serverName): Session {
    const linked = this.#linkedTraces();
    const steps = this.#steps.filter(({ trace }) => linked.has(trace.id));
    const traces = [...new Set(steps.map(({ trace }) => trace))];
    const listings = new Map<string, ServerListing>();
    for (const { id, serverName: name } of traces) {
      const tools = listingAt(this.store, id, Number.MAX_SAFE_INTEGER)?.tools;
      if (tools) listings.set(name, { name, tools });
    }
    const servers = bindServers(
      traces.map(({ serverName: name }) => {
        const called = steps.filter(
          ({ trace, call }) => trace.serverName === name && call.method === 'tools/call',
        );
        return {
          name,
          tools: [...(listings.get(name)?.tools ?? []), ...called.map(({ call }) => ({ name: call.name }))],
        };
      }),
    );
    const isNameless = servers.length === 1 && this.trace.serverId === null;
    const named = nameAll(
      traces.map((trace) => ({ name: nameOf(trace) })),
      'api',
    );
    const ownerOf = (trace: TraceRow): string => {
      const name = nameOf(trace);
      const key = named.find((server) => server.name === name)?.key ?? name;
      // A lone `server` holds however the server is given.
      return isNameless ? 'server' : `servers${memberAccess(key)}`;
    };
    const owners = new Map(traces.map((trace) => [trace, ownerOf(trace)]));
    const script = toScript(steps, this.#copies, servers, owners);
    return { steps, listings: [...listings.values()], servers, script };
  }
}
