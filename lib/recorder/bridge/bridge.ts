import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Dialer } from '../../connections/dialer';
import { toProblem } from '../../errors';
import { stringifyJson, tryParseJson } from '../../json/exact';
import { asNumber, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import {
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  idKey,
  METHOD_NOT_FOUND,
  messagesIn,
  roleOf,
} from '../../protocol/messages';
import { META } from '../../protocol/revisions';
import type { RemoteConfig } from '../../servers/config';
import { resolveConfig } from '../../servers/environment';
import { textOf } from '../../traces/events';
import type { LiveTrace } from '../../traces/live-trace';
import type { Payload } from '../../wire/lines';
import { HttpRefusal, NoAnswer, type Outgoing } from '../../wire/wire';
import { lineTap } from '../line-tap';
import { type RecordedServer, Recording } from '../recording';
import { type RemoteRecorderHooks, signInHostFor } from '../remote';
import { ToolHeaders } from './tool-headers';
import { Upstream } from './upstream';

// Hosts kill their children within half a second, and the trace has yet to be ended.
const GOODBYE_MS = 200;

function isHeaderMismatch(response: JsonObject): boolean {
  return asNumber(valueAt(response, 'error', 'code')) === HEADER_MISMATCH;
}

/** Serves a remote server on this process's stdio, so that a host can start it like any other. */
export class Bridge {
  /** Settles when the host has closed its end, and has had every answer that it still waited for. */
  readonly done: Promise<unknown>;
  readonly #recording: Recording;
  readonly #trace: LiveTrace;
  readonly #upstream: Upstream;
  readonly #toolHeaders = new ToolHeaders();
  readonly #closing = new AbortController();
  /** The requests that are cancelled by closing their response, and not by a notification. */
  readonly #abortable = new Map<string, AbortController>();
  readonly #running = new Set<Promise<void>>();
  readonly #isHttp: boolean;
  /** Handshakes and notifications must arrive before what follows them, which separate POSTs do not promise. */
  #inOrder: Promise<unknown> = Promise.resolve();
  #drained: Promise<unknown> | undefined;

  constructor(server: RecordedServer<RemoteConfig>, hooks: RemoteRecorderHooks) {
    const config = resolveConfig(server.config) as RemoteConfig;
    this.#isHttp = config.transport === 'http';
    this.#recording = new Recording(server, hooks.warn);
    this.#trace = this.#recording.begin();
    const dialer = new Dialer(config, this.#trace, signInHostFor(this.#trace, this.#closing.signal, hooks));
    this.#upstream = new Upstream(config, dialer, this.#trace, {
      frame: (text) => this.#toHost(text),
      room: () => this.#drained,
    });
    const lines = lineTap(this.#trace, (line) => this.#fromHost(line));
    process.stdin.on('data', lines.push).on('end', lines.end);
    const answered = once(process.stdin, 'end').then(() => Promise.all([this.#inOrder, ...this.#running]));
    this.done = Promise.race([answered.then(() => this.#drained), once(process.stdout, 'error')]).catch(
      () => {},
    );
  }

  /** Says goodbye to the server, and makes the trace safe. */
  async close(): Promise<void> {
    this.#closing.abort();
    process.stdin.destroy();
    await Promise.race([this.#upstream.close(), sleep(GOODBYE_MS)]);
    await this.#recording.close();
  }

  /** A line break in JSON is only ever white space, and stdio allows none. */
  #toHost(frame: string): void {
    if (process.stdout.write(`${frame.trim().replace(/[\r\n]/g, ' ')}\n`)) return;
    this.#drained ??= new Promise((resolve) => process.stdout.once('drain', resolve)).then(() => {
      this.#drained = undefined;
    });
  }

  #fromHost(line: Payload): void {
    const raw = textOf(line);
    if (raw.trim() === '') return;
    const seq = this.#trace.record({ kind: 'message', direction: 'to-server', ...line });
    const message = tryParseJson(raw);
    const method = valueAt(message, 'method');
    const cancelled = idKey(valueAt(message, 'params', 'requestId'));
    if (method === 'notifications/cancelled' && this.#abortable.has(cancelled))
      return this.#abortable.get(cancelled)?.abort();

    const outgoing = { raw, message, seq };
    const isRequest = roleOf(message) === 'request';
    const signal = isRequest ? this.#abortSignalFor(message) : undefined;
    const send = (): Promise<void> =>
      (isRequest ? this.#ask({ ...outgoing, signal }) : this.#upstream.tell(outgoing)).catch((error) =>
        signal?.aborted ? undefined : this.#fail(outgoing, error),
      );
    // The server may be waiting for this answer before it answers anything itself.
    const isResponse = method === undefined && !Array.isArray(message);
    const sending = isResponse ? send() : this.#inOrder.then(send);
    if (method === 'initialize' || roleOf(message) === 'notification') this.#inOrder = sending;
    if (method !== 'subscriptions/listen') this.#running.add(sending);
    void sending.then(() => {
      this.#running.delete(sending);
      if (signal) this.#abortable.delete(idKey(valueAt(message, 'id')));
    });
  }

  #abortSignalFor(request: JsonValue | undefined): AbortSignal | undefined {
    if (!this.#isHttp || valueAt(request, 'params', '_meta', META.protocolVersion) === undefined)
      return undefined;
    const controller = new AbortController();
    this.#abortable.set(idKey(valueAt(request, 'id')), controller);
    return controller.signal;
  }

  async #ask(outgoing: Outgoing): Promise<void> {
    const request = outgoing.message as JsonObject;
    const isModernHttp = outgoing.signal !== undefined;
    if (isModernHttp && request.method === 'tools/call') return this.#callTool(outgoing);
    const response = await this.#upstream.ask(outgoing);
    if (isModernHttp && request.method === 'tools/list') this.#toolHeaders.learn(response);
  }

  async #callTool(outgoing: Outgoing): Promise<void> {
    const request = outgoing.message as JsonObject;
    const first = await this.#upstream.ask({
      ...outgoing,
      headers: this.#toolHeaders.for(request),
      keeps: isHeaderMismatch,
    });
    if (!isHeaderMismatch(first)) return;
    await this.#toolHeaders.refresh(this.#upstream, request);
    const seq = this.#trace.record({ kind: 'message', direction: 'to-server', raw: outgoing.raw });
    await this.#upstream.ask({ ...outgoing, seq, headers: this.#toolHeaders.for(request) });
  }

  /** Stdio has no status codes, so a failure below JSON-RPC becomes an error reply, or the host would wait forever. */
  #fail({ message, seq }: Outgoing, error: unknown): void {
    if (this.#closing.signal.aborted) return;
    const { message: cause, hint = '' } = toProblem(error);
    const requests = messagesIn(message).filter((each) => roleOf(each) === 'request');
    const isOldServer =
      valueAt(message, 'method') === 'server/discover' &&
      error instanceof HttpRefusal &&
      error.code !== 'sign-in' &&
      error.status < 500;
    const outcome = error instanceof NoAnswer ? 'unknown' : 'failed';
    const level = isOldServer ? 'info' : 'error';
    this.#trace.record({ kind: 'note', raw: cause, detail: { level, message: seq, outcome } });
    if (!isOldServer) this.#recording.warn(`${cause} ${hint}`);
    const reply = {
      code: isOldServer ? METHOD_NOT_FOUND : INTERNAL_ERROR,
      message: `${cause} ${hint}`.trim(),
    };
    for (const { id } of requests) this.#toHost(stringifyJson({ jsonrpc: '2.0', id, error: reply }));
  }
}
