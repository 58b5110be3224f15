import { LoupeError } from '../errors';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { headerAnnotationProblem, parameterHeaders } from '../protocol/mirrored-headers';
import { isModern, type LogLevel, META } from '../protocol/revisions';
import { DEFAULT_MAX_TIMEOUT_MS, DEFAULT_TIMEOUT_MS, type ServerConfig } from '../servers/config';
import { credentialsFor } from '../servers/environment';
import type { TraceHeader } from '../traces/events';
import type { LiveTrace, TraceWriter } from '../traces/writer';
import { Call, type CallHost, type CallOptions } from './call';
import { declares, modernEnvelope } from './client-identity';
import type { ServerIdentity } from './handshake';
import { type AnswerInput, INPUT_FEATURES, rootsAnswer } from './inputs';
import { Link } from './link';
import { fetchListing, LIST_KINDS, LISTS, type Listing, type ListKind } from './listings';
import { type Outcome, resultOf } from './outcome';
import type { RequestOptions, Sent, Session } from './session';
import { Subscriptions } from './subscriptions';

export interface ConnectionOptions {
  config: ServerConfig;
  trace: LiveTrace;
  /** Answers elicitation and sampling. Roots come from the config. */
  answerInput: AnswerInput;
  /** Answers `roots/list` in place of the config. */
  answerRoots?: () => JsonValue;
  /** Shows the user where to sign in. */
  offerSignIn?: (authorizationUrl: string) => void;
  /** Keeps lists and resources watched, which a one-off command has no use for. */
  watch?: boolean;
  onChange?: (what: 'state' | 'lists') => void;
  onCallChange?: (call: Call) => void;
}

export interface ToolCallOptions extends CallOptions {
  /** Runs a 2025-11-25 tool whose task support is optional as a task. */
  asTask?: boolean;
  meta?: JsonObject;
}

/** Starts the trace of a connection to `config`, with every secret that it is set up with masked. */
export function openConnectionTrace(
  writer: TraceWriter,
  header: TraceHeader & { config: ServerConfig },
): LiveTrace {
  return writer.open({
    ...header,
    credentials: [...(header.credentials ?? []), ...credentialsFor(header.config)],
  });
}

/** A server as the product uses it, the same in both eras and on every transport. It starts connecting at once. */
export class Connection implements CallHost {
  readonly config: ServerConfig;
  readonly trace: LiveTrace;
  readonly link: Link;
  readonly subscriptions: Subscriptions = new Subscriptions(this);
  readonly calls = new Set<Call>();
  /** The input methods and deprecated options that the server has used. */
  readonly used = new Set<string>();
  logLevel: LogLevel | undefined;
  signInUrl: string | undefined;
  isSignedIn = false;

  readonly #listings = new Map<ListKind, Promise<Listing>>();
  #userWaits = 0;

  constructor(private readonly options: ConnectionOptions) {
    const { config, trace } = options;
    this.config = config;
    this.trace = trace;
    this.link = new Link(config, {
      trace,
      timeoutMs: config.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      maxTimeoutMs: config.maxTimeoutMs ?? Math.max(DEFAULT_MAX_TIMEOUT_MS, config.timeoutMs ?? 0),
      isWaitingForUser: () => this.isWaitingForUser,
      onNotification: (method, params) => this.#onNotification(method, params),
      onRequest: (method, params, signal) => this.#onServerRequest(method, params, signal),
      onStateChange: () => this.#onStateChange(),
      signIn: {
        trace,
        offer: (url) => this.#setSignInUrl(url),
        whileSigningIn: (work) => this.#waitForUser(work).finally(() => this.#setSignInUrl(undefined)),
        onSignedIn: (isRegistered) => {
          this.isSignedIn = true;
          if (isRegistered) this.used.add('registration');
        },
      },
    });
  }

  get isWaitingForUser(): boolean {
    return this.#userWaits > 0;
  }

  /** Waits until it is connected, or throws why it is not. */
  async ready(): Promise<ServerIdentity> {
    await this.link.ready;
    const { state, identity, problem } = this.link;
    if (state === 'reconnecting') return this.ready();
    if (state === 'connected' && identity) return identity;
    throw LoupeError.from(problem ?? { code: 'connection', message: 'The server is not connected.' });
  }

  /** Sends at once, with the modern envelope where it belongs. */
  send(method: string, params: JsonObject | undefined, options?: RequestOptions): Sent {
    const revision = this.link.identity?.revision ?? '';
    const envelope = isModern(revision) && {
      ...modernEnvelope(this.config, revision),
      [META.logLevel]: this.logLevel,
    };
    return this.#session().request(
      method,
      envelope ? { ...params, _meta: { ...envelope, ...asObject(params?._meta) } } : params,
      options,
    );
  }

  /** One plain request, once connected. */
  async request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Outcome> {
    await this.ready();
    return this.send(method, params, options).outcome;
  }

  async sendRaw(raw: string): Promise<Sent> {
    await this.ready();
    return this.#session().sendRaw(raw);
  }

  /** A request that may ask for input or become a task. */
  async start(method: string, params?: JsonObject, options?: CallOptions): Promise<Call> {
    await this.ready();
    const call = new Call(this, method, params, options);
    this.calls.add(call);
    this.onCallChange(call);
    return call;
  }

  /** Adds what the tool's definition asks for: mirrored headers, or a 2025 task. It does not validate. */
  async startTool(name: string, args: JsonValue | undefined, options: ToolCallOptions = {}): Promise<Call> {
    const { capabilities } = await this.ready();
    const offersTasks = valueAt(capabilities, 'tasks') !== undefined && declares(this.config, 'tasks');
    const tool =
      this.mirrorsHeaders() || offersTasks ? await this.findTool(name).catch(() => undefined) : undefined;
    const problem = this.mirrorsHeaders() && headerAnnotationProblem(tool?.inputSchema);
    if (problem)
      throw new LoupeError(
        'invalid-input',
        `${name} cannot be called over HTTP: its ${problem}`,
        "The tool's schema needs to be corrected.",
      );
    const support = offersTasks && valueAt(tool, 'execution', 'taskSupport');
    const task = support === 'required' || (support === 'optional' && options.asTask) ? {} : undefined;
    const headers = this.mirrorsHeaders() ? parameterHeaders(tool?.inputSchema, args) : undefined;
    return this.start(
      'tools/call',
      { name, arguments: args, task, _meta: options.meta },
      { ...options, headers },
    );
  }

  mirrorsHeaders(): boolean {
    return this.link.identity?.transport === 'http' && isModern(this.link.identity.revision);
  }

  /** Every page of a list. It is kept until the server says that it changed, or `forgetLists`. */
  list(kind: ListKind): Promise<Listing> {
    let listing = this.#listings.get(kind);
    if (!listing) {
      listing = this.ready().then(({ capabilities }) =>
        fetchListing(kind, capabilities[LISTS[kind].capability] !== undefined, (method, params) =>
          this.request(method, params),
        ),
      );
      listing.catch(() => this.#listings.get(kind) === listing && this.#listings.delete(kind));
      this.#listings.set(kind, listing);
    }
    return listing;
  }

  forgetLists(kinds: ListKind[] = LIST_KINDS): void {
    for (const kind of kinds) this.#listings.delete(kind);
    this.options.onChange?.('lists');
  }

  async findTool(name: string): Promise<JsonObject | undefined> {
    return asObject((await this.list('tools')).items.find((tool) => valueAt(tool, 'name') === name));
  }

  async setLogLevel(level: LogLevel): Promise<void> {
    if (!isModern((await this.ready()).revision))
      resultOf(await this.request('logging/setLevel', { level }), 'logging/setLevel');
    this.logLevel = level;
    this.options.onChange?.('state');
  }

  readonly answerInput: AnswerInput = async (request, signal) => {
    this.used.add(request.method);
    if (/Servers?$/.test(asString(request.params.includeContext) ?? '')) this.used.add('includeContext');
    if (request.method === 'roots/list') return this.options.answerRoots?.() ?? rootsAnswer(this.config);
    if (!INPUT_FEATURES.has(request.method))
      throw new LoupeError('rpc', `The server asked for input by an unknown method, ${request.method}.`);
    return this.options.answerInput(request, signal);
  };

  onCallChange(call: Call): void {
    if (call.isDone) this.calls.delete(call);
    this.options.onCallChange?.(call);
  }

  /** Ends the server, and resolves when its trace is stored. */
  async close(): Promise<void> {
    await this.link.close();
    await Promise.all([...this.calls].map((call) => call.outcome));
    await this.trace.end(this.link.state === 'failed' ? 'failed' : 'closed');
  }

  #session(): Session {
    if (!this.link.session) throw new LoupeError('connection', 'The server is not connected.');
    return this.link.session;
  }

  #onStateChange(): void {
    const { state, identity, problem } = this.link;
    if (state !== 'connected') this.subscriptions.stop();
    else if (this.options.watch && identity) this.subscriptions.start(identity);
    if (state === 'reconnecting') this.#listings.clear();
    if (problem && state !== 'reconnecting') for (const call of this.calls) call.abandon(problem);
    this.options.onChange?.('state');
  }

  #onNotification(method: string, params: JsonValue | undefined): void {
    if (method.endsWith('/list_changed'))
      this.forgetLists(
        LIST_KINDS.filter((kind) => method === `notifications/${LISTS[kind].capability}/list_changed`),
      );
    if (method !== 'notifications/resources/updated') return;
    this.subscriptions.onUpdated(asString(valueAt(params, 'uri')) ?? '');
    this.options.onChange?.('state');
  }

  async #onServerRequest(
    method: string,
    params: JsonValue | undefined,
    signal: AbortSignal,
  ): Promise<JsonValue | undefined> {
    if (method === 'ping') return {};
    const feature = INPUT_FEATURES.get(method);
    if (!feature || !declares(this.config, feature)) return undefined;
    const taskId = valueAt(params, '_meta', META.relatedTask, 'taskId');
    const candidates = [...this.calls].filter((call) => call.task?.id === taskId);
    const call = candidates.length === 1 ? candidates[0] : undefined;
    const question = { method, params: asObject(params) ?? {}, callSeq: call?.seq };
    return this.#waitForUser(() =>
      this.answerInput(question, call ? AbortSignal.any([signal, call.ended]) : signal),
    );
  }

  async #waitForUser<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#userWaits++;
    try {
      return await work();
    } finally {
      this.#userWaits--;
      this.link.session?.extendTimeouts();
    }
  }

  #setSignInUrl(url: string | undefined): void {
    this.signInUrl = url;
    if (url) this.options.offerSignIn?.(url);
    this.options.onChange?.('state');
  }
}
