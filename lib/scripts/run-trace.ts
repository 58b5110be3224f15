import type { Outcome } from '../connections/outcome';
import { stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import type { EventDetail, EventSink } from '../traces/events';
import type { LiveTrace } from '../traces/live-trace';
import type { TraceWriter } from '../traces/writer';
import { failureLines, type RunReport, type ScriptCall, type ScriptLog } from './report';
import { type ScriptServer, sinkMaskingFor } from './servers';

/** Starts the trace of a run whose connections have traces of their own. */
export function openRunTrace(writer: TraceWriter, name: string, servers: ScriptServer[]): LiveTrace {
  const only = servers.length === 1 ? servers[0] : undefined;
  return writer.open({
    source: 'script',
    name,
    serverName: servers.map((server) => server.name).join(', ') || 'no server',
    serverId: only?.serverId,
    config: only?.connection.config,
    meta: { servers: servers.map((server) => ({ name: server.name, serverId: server.serverId })) },
  });
}

/** Writes a run: its script, calls, logs and report. A call on a connection with another trace is repeated here. */
export class RunRecorder {
  readonly #sink: EventSink;

  constructor(
    private readonly trace: LiveTrace,
    private readonly servers: ScriptServer[],
  ) {
    this.#sink = sinkMaskingFor(trace, servers);
  }

  source(source: string): void {
    this.#note(source, { script: 'source' });
  }

  log({ level, text }: ScriptLog): void {
    this.#note(text, { script: 'log', level: level === 'warn' || level === 'error' ? 'warning' : 'info' });
  }

  heldBack({ number, message }: ScriptCall): void {
    this.#note(`Call ${number} was not sent. ${message}`, { level: 'warning' });
  }

  /** `wireSeq` is the request in its connection's trace. Returns its place in the run's. */
  request({ connection }: ScriptServer, call: ScriptCall, args: JsonValue, wireSeq: number): number {
    if (connection.trace === this.trace) return wireSeq;
    connection.trace.record({
      kind: 'note',
      raw: `Called by the script of trace ${this.trace.id}.`,
      detail: { script: 'call', message: wireSeq },
    });
    const name = this.servers.length === 1 ? call.tool : `${call.server}/${call.tool}`;
    const message = {
      jsonrpc: '2.0',
      id: call.number,
      method: 'tools/call',
      params: { name, arguments: args },
    };
    return this.#sink.record({ kind: 'message', direction: 'to-server', raw: stringifyJson(message) });
  }

  answer({ connection }: ScriptServer, { number, seq }: ScriptCall, outcome: Outcome): void {
    if (connection.trace === this.trace) return;
    if ('problem' in outcome)
      return this.#note(outcome.problem.message, { level: 'error', outcome: outcome.status, message: seq });
    const answer = outcome.status === 'ok' ? { result: outcome.result } : { error: outcome.error };
    const raw = stringifyJson({ jsonrpc: '2.0', id: number, ...answer });
    this.#sink.record({ kind: 'message', direction: 'to-client', raw });
  }

  report(report: RunReport): void {
    if (report.failure) this.#note(failureLines(report).join('\n'), { level: 'error' });
    const { status, tokens, ...rest } = report;
    this.#note(JSON.stringify({ status, tokens, ...rest }), { script: 'report' });
  }

  #note(raw: string, detail: EventDetail): void {
    this.#sink.record({ kind: 'note', raw, detail });
  }
}
