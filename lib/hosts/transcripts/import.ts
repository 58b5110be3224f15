import { writeBatches } from '@/prisma-free-db/batches';
import type { Store } from '@/prisma-free-db/database';
import { deleteTrace, setTraceMeta } from '@/prisma-free-db/traces';
import { credentialsInEnvironment, maskConfig } from '../../credentials/masked-config';
import { type Credential, placeholderName } from '../../credentials/placeholders';
import { LoupeError } from '../../errors';
import { plural } from '../../format';
import { stringifyJson } from '../../json/exact';
import { storageError } from '../../runtime/store';
import { type NewEvent, newTraceId, type TraceEvent, type TraceHeader, weightOf } from '../../traces/events';
import { TraceIngest } from '../../traces/ingest';
import type { ToolsOf } from '../check';
import { foremost, type Host, readHost } from '../discover';
import type { Machine } from '../machine';
import { HOST_LABELS } from '../model';
import { withoutSecrets } from '../secrets';
import { serverConfigOf } from '../server-config';
import { withSubagents } from './find';
import {
  type CallStep,
  describeUsage,
  Recent,
  type SessionFacts,
  type TranscriptHost,
  type Usage,
} from './reader';
import { Transcript } from './transcript';

const BATCH_WEIGHT = 1_000_000;

/** One file of a session. It gives one trace for each server that was called. */
export interface ImportedTranscript extends SessionFacts {
  path: string;
  usage: Usage;
  traces: { id: string; server: string; calls: number }[];
  warnings: string[];
}

/** Writes one server's calls as the JSON-RPC messages that they must have been. */
class ServerTrace {
  readonly id = newTraceId();
  readonly ingest: TraceIngest;
  calls = 0;
  #events: TraceEvent[] = [];
  #seq = 0;
  #lastAt = 0;

  constructor(header: TraceHeader) {
    this.ingest = new TraceIngest(this.id, header, process.pid);
  }

  add(at: number, event: NewEvent): number {
    this.#lastAt = Math.max(this.#lastAt, at);
    this.#events.push({ ...event, at, seq: ++this.#seq });
    return this.#seq;
  }

  note(raw: string, at = this.#lastAt, detail: NewEvent['detail'] = {}): void {
    this.add(at, { kind: 'note', raw, detail: { level: 'info', ...detail } });
  }

  flush(store: Store, ending?: 'closed'): void {
    if (this.#events.length > 0) writeBatches(store, [this.ingest.batch(this.#events, ending)]);
    this.#events = [];
  }
}

class TranscriptImport {
  readonly traces = new Map<string, ServerTrace>();
  readonly #requests = new Recent<{ trace: ServerTrace; seq: number }>();
  readonly #transcript: Transcript;
  #host: Host | undefined;
  #unwritten = 0;

  constructor(
    private readonly store: Store,
    private readonly machine: Machine,
    path: string,
    toolsOf: ToolsOf,
  ) {
    this.#transcript = new Transcript(path, (host: TranscriptHost) => {
      this.#host = readHost(host, machine);
      return this.#host.definitions.map((one) => ({ name: one.name, tools: toolsOf(one) }));
    });
  }

  /** A transcript holds secrets in clear text. Those that the host's servers are set up with are masked. */
  #credentials(): Credential[] {
    const ofServers = (this.#host?.definitions ?? []).flatMap((definition) => {
      const { name, launch } = definition;
      if (!launch) return [];
      // A variable with a plain name is a credential too, once it fills a secret header or flag.
      const filledIn = maskConfig(serverConfigOf(definition, this.machine)).credentials;
      return [...withoutSecrets(name, launch).secrets, ...filledIn];
    });
    return [
      ...ofServers.map(({ name, value }) => ({ name: placeholderName(name), value })),
      ...credentialsInEnvironment(this.machine.env),
    ];
  }

  #traceFor(server: string, startedAt: number): ServerTrace {
    const known = this.traces.get(server);
    if (known) return known;
    const label = HOST_LABELS[this.#host?.id ?? 'claude-code'];
    const definition = foremost(this.#host?.definitions.filter(({ name }) => name === server) ?? []);
    const name = `${server}, reconstructed from ${label}`;
    const trace = new ServerTrace({
      source: 'transcript',
      serverName: server,
      serverId: definition?.id,
      name,
      startedAt,
    });
    trace.ingest.masker.add(this.#credentials());
    const timing = this.#host?.id === 'codex' ? '' : ' Durations include any wait for approval.';
    trace.note(
      `Reconstructed from a transcript of ${label}: these are not the bytes that were sent.${timing}`,
      startedAt,
    );
    this.traces.set(server, trace);
    return trace;
  }

  #send(trace: ServerTrace, at: number, direction: NewEvent['direction'], message: object): number {
    const event: NewEvent = {
      kind: 'message',
      direction,
      raw: stringifyJson({ jsonrpc: '2.0', ...message }),
    };
    this.#unwritten += weightOf(event);
    return trace.add(at, event);
  }

  #take(step: CallStep): void {
    const { id, at } = step;
    if (step.kind === 'call') {
      const trace = this.#traceFor(step.server, at);
      const params = { name: step.tool, arguments: step.arguments };
      trace.calls++;
      this.#requests.set(id, {
        trace,
        seq: this.#send(trace, at, 'to-server', { id, method: 'tools/call', params }),
      });
      return;
    }
    const { trace, seq } = this.#requests.get(id) ?? {};
    if (!trace) return;
    if (step.kind === 'failure') {
      trace.note(step.message, at, {
        message: seq,
        level: 'warning',
        outcome: step.isRefusal ? 'cancelled' : 'unknown',
      });
      return;
    }
    this.#send(trace, at, 'to-client', { id, result: step.result });
    if (step.remark) trace.note(step.remark, at, { message: seq });
  }

  async run(): Promise<ImportedTranscript> {
    const { store } = this;
    for await (const step of this.#transcript.steps()) {
      this.#take(step);
      if (this.#unwritten < BATCH_WEIGHT) continue;
      for (const trace of this.traces.values()) trace.flush(store);
      this.#unwritten = 0;
    }
    const { path, skipped, facts, usage } = this.#transcript;
    const warnings =
      skipped.count > 0
        ? [
            `${plural(skipped.count, 'torn or damaged line')} left out of ${path}, starting at line ${skipped.firstLine}.`,
          ]
        : [];
    for (const trace of this.traces.values()) {
      for (const warning of warnings) trace.note(warning, undefined, { level: 'warning' });
      trace.note(`The whole session: ${describeUsage(usage)}.`);
      trace.flush(store, 'closed');
      setTraceMeta(store, trace.id, JSON.stringify({ reconstructed: true, ...facts, usage }));
    }
    const traces = [...this.traces].map(([server, { id, calls }]) => ({ id, server, calls }));
    return { ...facts, path, usage, traces, warnings };
  }
}

/** Imports a session's MCP calls, those of its subagents included. After a failure none of its traces remains. */
export async function importTranscript(
  store: Store,
  machine: Machine,
  path: string,
  toolsOf: ToolsOf,
): Promise<ImportedTranscript[]> {
  const imports = (await withSubagents(path)).map(
    (file) => new TranscriptImport(store, machine, file, toolsOf),
  );
  try {
    const imported: ImportedTranscript[] = [];
    for (const one of imports) imported.push(await one.run());
    return imported;
  } catch (error) {
    for (const { traces } of imports) for (const { id } of traces.values()) deleteTrace(store, id);
    throw error instanceof LoupeError ? error : storageError(error);
  }
}
