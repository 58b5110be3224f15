import { plural } from '../format';
import { asObject, asString, type JsonObject, valueAt } from '../json/value';
import { idKey, roleOf, subjectOf, UNSUPPORTED_VERSION } from '../protocol/messages';
import { META, MODERN_REVISION } from '../protocol/revisions';
import { bareParams, LEGACY_ONLY_METHODS } from '../replay/eras';
import type { Answer, CallRef, Recording } from '../replay/recording';
import { stepTitle } from '../replay/report';
import { CallIndex, type Entry } from './call-index';
import { Miss, missFor } from './miss';
import { type Exchange, errorAnswer, type Peer, type Send } from './peer';
import { Performance, type Stage } from './performance';
import { Persona } from './persona';
import { Showing, type Venue } from './showing';

export interface MockOptions {
  /** Takes as long as the recorded server did. */
  isTimed?: boolean;
  /** Goes on giving a call's last answer when its differing answers are used up. */
  reusesLast?: boolean;
  onHit?: () => void;
  onMiss?: (message: string) => void;
}

/** Answers as a recorded server did, to clients of either era, on any transport. */
export class MockServer {
  readonly #index: CallIndex;
  readonly #persona: Persona;
  readonly #venue: Venue;

  constructor(
    private readonly recording: Recording,
    private readonly options: MockOptions = {},
  ) {
    this.#index = new CallIndex(recording);
    this.#persona = new Persona(recording);
    this.#venue = { isTimed: options.isTimed ?? false, tasks: new Map(), paused: new Map() };
  }

  get callCount(): number {
    return this.#index.entries().reduce((sum, { calls }) => sum + calls.length, 0);
  }

  /** Resolves to the response, if one is due. All else that belongs to the message goes to `send`. */
  async receive(
    message: JsonObject,
    peer: Peer,
    send: Send,
    stopping = new AbortController(),
  ): Promise<JsonObject | undefined> {
    const { id, method } = message;
    const params = asObject(message.params) ?? {};
    const role = roleOf(message);
    if (method === 'notifications/cancelled') peer.running.get(idKey(params.requestId))?.abort();
    if (role === 'result' || role === 'error') peer.onResponse(message);
    if (role !== 'request') return undefined;

    const meta = asObject(params._meta) ?? {};
    const isModern = meta[META.protocolVersion] !== undefined;
    const exchange: Exchange = {
      peer,
      method: String(method),
      params,
      isModern,
      capabilities: isModern ? (asObject(meta[META.clientCapabilities]) ?? {}) : peer.capabilities,
      logLevel: isModern ? meta[META.logLevel] : peer.logLevel,
      send,
      signal: stopping.signal,
    };
    peer.running.set(idKey(id), stopping);
    const answer = await this.#answer(exchange, message).catch((error) => this.#refuse(error));
    peer.running.delete(idKey(id));
    if (stopping.signal.aborted) return undefined;
    return {
      jsonrpc: '2.0',
      id,
      ...(isModern ? this.#persona.inModernEnvelope(exchange.method, answer) : answer),
    };
  }

  /** Ends all that is running for a client that has gone. */
  stop(peer: Peer): void {
    for (const call of peer.running.values()) call.abort();
    for (const task of this.#venue.tasks.values()) if (task.creator.peer === peer) task.stop();
    peer.hangUp();
  }

  #refuse(error: unknown): Answer {
    if (error instanceof Miss) this.options.onMiss?.(error.message);
    return errorAnswer(error);
  }

  async #answer(exchange: Exchange, { id }: JsonObject): Promise<Answer> {
    const { peer, method, params } = exchange;
    const requested = valueAt(params, '_meta', META.protocolVersion);
    if (exchange.isModern && requested !== MODERN_REVISION) {
      const data = { supported: [MODERN_REVISION], requested };
      return { error: { code: UNSUPPORTED_VERSION, message: 'Unsupported protocol version', data } };
    }
    if (method === 'server/discover') {
      // A new client begins with this. Calls that are part-way through their answers belong to one still running.
      for (const [entry, turn] of peer.turns) if (turn >= entry.calls.length) peer.turns.delete(entry);
      return { result: this.#persona.discovery() };
    }
    if (method === 'initialize') {
      peer.capabilities = asObject(params.capabilities) ?? {};
      return { result: this.#persona.initialization(params.protocolVersion) };
    }
    if (method === 'subscriptions/listen') return listenQuietly(exchange, id);
    if (method.startsWith('tasks/')) return this.#aboutTask(exchange);
    if (method === 'logging/setLevel') peer.logLevel = params.level;
    if (params.requestState !== undefined) return this.#resume(exchange);
    const entry = this.#index.find(method, bareParams(params));
    if (entry) return this.#perform(entry, exchange);
    if (method === 'ping' || LEGACY_ONLY_METHODS.has(method)) return { result: {} };
    const tools = method === 'tools/list' && this.#persona.reconstructedTools();
    if (tools) return { result: tools };
    throw missFor(this.#index, method, bareParams(params));
  }

  #nextCall(entry: Entry, { peer, method, params }: Exchange): CallRef {
    const turn = peer.turns.get(entry) ?? 0;
    peer.turns.set(entry, turn + 1);
    const last = entry.calls.at(-1) ?? entry.calls[0];
    if (turn < entry.calls.length || this.options.reusesLast || this.#index.isSteady(entry))
      return entry.calls[turn] ?? last;
    throw new Miss(
      `This call of ${stepTitle({ method, name: subjectOf(params) ?? null })} was recorded ${plural(entry.calls.length, 'time')}, ` +
        `last at event ${last.seq}, with differing answers that are now used up. Start the mock with --reuse to repeat the last.`,
    );
  }

  #perform(entry: Entry, exchange: Exchange): Promise<Answer> {
    const performance = new Performance(
      this.recording,
      entry,
      this.#nextCall(entry, exchange),
      this.#venue.isTimed,
    );
    const play = (stage: Stage): Promise<Answer> =>
      performance.play(stage).then(
        (answer) => {
          this.options.onHit?.();
          return this.#persona.translate(answer, exchange.isModern);
        },
        (error) => this.#refuse(error),
      );
    return new Showing(this.#venue, exchange).open(play, performance.task);
  }

  #resume(exchange: Exchange): Promise<Answer> {
    const state = asString(exchange.params.requestState) ?? '';
    const showing = this.#venue.paused.get(state);
    if (!showing)
      throw new Miss('This mock did not give that requestState, or it has been used. Send the call afresh.');
    this.#venue.paused.delete(state);
    return showing.resume(exchange);
  }

  async #aboutTask(exchange: Exchange): Promise<Answer> {
    const { method, params } = exchange;
    if (method === 'tasks/list')
      return { result: { tasks: [...this.#venue.tasks.values()].map((task) => task.snapshot()) } };
    const task = this.#venue.tasks.get(asString(params.taskId) ?? '');
    if (!task) throw new Miss(`There is no task ${params.taskId}. Call the tool that starts it first.`);
    if (method === 'tasks/get') return { result: task.poll() };
    if (method === 'tasks/cancel') return { result: task.cancel() };
    if (method === 'tasks/result') return task.result(exchange);
    task.update(asObject(params.inputResponses) ?? {});
    return { result: {} };
  }
}

/** A mock never changes by itself, so a subscription only waits to be ended. */
function listenQuietly({ send, params, signal }: Exchange, id: JsonObject['id']): Promise<Answer> {
  const granted = { notifications: params.notifications ?? {}, _meta: { [META.subscriptionId]: id } };
  send({ jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params: granted });
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve({ result: {} })));
}
