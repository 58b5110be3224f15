import type { Dialer } from '../../connections/dialer';
import { LoupeError, type Problem } from '../../errors';
import { stringifyJson, tryParseJson } from '../../json/exact';
import { asString, type JsonObject, valueAt } from '../../json/value';
import { idKey, messagesIn, roleOf } from '../../protocol/messages';
import type { RemoteConfig } from '../../servers/config';
import type { EventSink } from '../../traces/events';
import { SessionExpired } from '../../wire/streamable-http';
import { HttpRefusal, NoAnswer, type Outgoing, type Wire } from '../../wire/wire';

const NO_SUCH_ENDPOINT = [400, 404, 405];
const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' };

export interface Request extends Outgoing {
  /** Whether this answer is the bridge's own business. Any other goes to the host, in its place among the frames. */
  keeps?: (response: JsonObject) => boolean;
}

export interface UpstreamListener {
  frame: (text: string) => void;
  /** Holds the server back while the host is not reading. */
  room: () => Promise<unknown> | undefined;
}

interface Waiter {
  keeps: Request['keeps'];
  resolve: (response: JsonObject) => void;
  reject: (error: unknown) => void;
}

/** The remote side of a bridge. A stdio host knows nothing of HTTP sessions, so they are opened and reopened here. */
export class Upstream {
  #transport: Wire['transport'];
  #wire: Promise<Wire> | undefined;
  /** The host's `initialize`, once it has worked. */
  #greeting: JsonObject | undefined;
  #ownRequests = 0;
  readonly #waiters = new Map<string, Waiter>();

  constructor(
    config: RemoteConfig,
    private readonly dialer: Dialer,
    private readonly trace: EventSink,
    private readonly listener: UpstreamListener,
  ) {
    this.#transport = config.transport;
  }

  /** Sends what expects no answer of its own: a notification, a response or a batch. */
  async tell(outgoing: Outgoing): Promise<void> {
    const wire = await this.#open();
    await wire.send(outgoing);
    if (valueAt(outgoing.message, 'method') === INITIALIZED.method) wire.listen?.();
  }

  async ask(outgoing: Request): Promise<JsonObject> {
    if (valueAt(outgoing.message, 'method') === 'initialize') return this.#initialize(outgoing);
    const opening = this.#open();
    try {
      return await this.#askOn(await opening, outgoing);
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      // It was refused before it did anything, so it is safe to send again.
      this.#retire(opening);
      return this.#askOn(await this.#open(), outgoing);
    }
  }

  /** A request that the host did not make. It is in the trace like any other, under an id that says whose it is. */
  ownRequest(request: JsonObject): Request {
    return { ...this.#recorded({ ...request, id: `mcp-loupe-${++this.#ownRequests}` }), keeps: () => true };
  }

  async close(): Promise<void> {
    await this.#wire?.then((wire) => wire.close()).catch(() => {});
    await this.dialer.close();
  }

  #recorded(message: JsonObject): Outgoing {
    const raw = stringifyJson(message);
    return { raw, message, seq: this.trace.record({ kind: 'message', direction: 'to-server', raw }) };
  }

  async #initialize(outgoing: Outgoing): Promise<JsonObject> {
    this.#greeting = undefined;
    const greet = async (): Promise<JsonObject> => {
      const answer = await this.#greet(await this.#open(), outgoing);
      if (answer.result) this.#greeting = outgoing.message as JsonObject;
      return answer;
    };
    return greet().catch(async (refusal) => {
      const mayBeOld = refusal instanceof HttpRefusal && NO_SUCH_ENDPOINT.includes(refusal.status);
      if (!mayBeOld || this.#transport !== 'http') throw refusal;
      this.#switchTo('sse');
      return greet().catch(() => {
        this.#switchTo('http');
        throw refusal;
      });
    });
  }

  async #greet(wire: Wire, initialize: Outgoing): Promise<JsonObject> {
    const answer = await this.#askOn(wire, initialize);
    const revision = asString(valueAt(answer, 'result', 'protocolVersion'));
    if (revision) wire.useLegacyRevision?.(revision);
    return answer;
  }

  #askOn(wire: Wire, outgoing: Request): Promise<JsonObject> {
    const key = idKey(valueAt(outgoing.message, 'id'));
    return new Promise<JsonObject>((resolve, reject) => {
      const waiter = { keeps: outgoing.keeps, resolve, reject };
      const isAwaited = (): boolean => this.#waiters.get(key) === waiter;
      const fail = (error: unknown): void => {
        if (isAwaited()) this.#waiters.delete(key);
        reject(error);
      };
      this.#waiters.set(key, waiter);
      outgoing.signal?.addEventListener('abort', () =>
        fail(new LoupeError('cancelled', 'The host cancelled it.')),
      );
      wire.send({ ...outgoing, isAwaited }).catch(fail);
    });
  }

  #open(): Promise<Wire> {
    if (this.#wire) return this.#wire;
    const opening: Promise<Wire> = this.dialer
      .dial(this.#transport, {
        frame: (text) => this.#onFrame(text),
        room: this.listener.room,
        dropped: (problem) => this.#onDrop(opening, problem),
      })
      .then((wire) => this.#resume(wire));
    opening.catch(() => this.#retire(opening));
    return (this.#wire = opening);
  }

  /** Repeats the host's handshake on a new wire. */
  async #resume(wire: Wire): Promise<Wire> {
    if (!this.#greeting) return wire;
    const raw = 'The session was lost, so the bridge opens a new one for the host.';
    this.trace.record({ kind: 'note', raw, detail: { level: 'warning' } });
    await this.#greet(wire, this.ownRequest(this.#greeting));
    await wire.send(this.#recorded(INITIALIZED));
    wire.listen?.();
    return wire;
  }

  #switchTo(transport: Wire['transport']): void {
    this.#transport = transport;
    if (this.#wire) this.#retire(this.#wire);
  }

  /** A Streamable HTTP wire is left to end its requests one by one, since each has a response of its own. */
  #retire(opening: Promise<Wire>): void {
    if (this.#wire !== opening) return;
    this.#wire = undefined;
    opening.then((wire) => (wire.transport === 'http' ? undefined : wire.close())).catch(() => {});
  }

  #onDrop(opening: Promise<Wire>, { message }: Problem): void {
    if (this.#wire !== opening) return;
    this.#retire(opening);
    if (this.#transport === 'http') return;
    for (const { reject } of this.#waiters.values()) reject(new NoAnswer(message));
    this.#waiters.clear();
  }

  #onFrame(frame: string): void {
    const parsed = tryParseJson(frame);
    const [response] = Array.isArray(parsed) ? [] : messagesIn(parsed);
    if (!response || response.method !== undefined) return this.listener.frame(frame);
    // An error without an id belongs to its HTTP response, and reaches the host as the refusal of that request.
    if (roleOf(response) === 'error' && response.id == null && this.#transport === 'http') return;
    const waiter = this.#waiters.get(idKey(response.id));
    this.#waiters.delete(idKey(response.id));
    if (!waiter?.keeps?.(response)) this.listener.frame(frame);
    waiter?.resolve(response);
  }
}
