import { setTimeout as sleep } from 'node:timers/promises';
import { LoupeError, type Problem, toProblem } from '../errors';
import type { ServerConfig } from '../servers/config';
import { resolveConfig } from '../servers/environment';
import type { Wire } from '../wire/wire';
import { Dialer } from './dialer';
import { Handshake, type ServerIdentity } from './handshake';
import type { SignInHost } from './oauth/sign-in';
import { Session, type SessionHost } from './session';

const RECONNECT_DELAYS_MS = [0, 500, 1000, 2000, 4000, 8000];
// A connection that drops sooner than this after it opened does not earn a fresh set of tries.
const STABLE_MS = 10_000;

export type LinkState = 'connecting' | 'connected' | 'reconnecting' | 'failed' | 'closed';

export interface LinkHost extends SessionHost {
  signIn: Omit<SignInHost, 'signal'>;
  onStateChange: () => void;
}

const CLOSED: Problem = { code: 'connection', message: 'The connection was closed.', hint: 'Connect again.' };

/** Keeps one session open to a server: opens it, notices a drop, and reopens it when the server is remote. */
export class Link {
  state: LinkState = 'connecting';
  problem: Problem | undefined;
  identity: ServerIdentity | undefined;
  session: Session | undefined;
  /** Settles when the state is next `connected`, or final. */
  ready: Promise<void>;

  readonly #closing = new AbortController();
  #dialer: Dialer | undefined;
  /** Why the current session's wire ended, if it has. */
  #dropped: Problem | undefined;
  #tries = 0;
  #connectedAt = 0;

  constructor(
    private readonly config: ServerConfig,
    private readonly host: LinkHost,
  ) {
    // Deferred, so that the host has its link before it hears from it.
    this.ready = Promise.resolve()
      .then(() => this.#connect())
      .catch((error) => this.#end('failed', toProblem(error)));
  }

  async close(): Promise<void> {
    if (this.state !== 'failed') await this.#end('closed', CLOSED);
    await this.ready;
  }

  async #connect(): Promise<void> {
    let config = resolveConfig(this.config);
    if (config.transport !== 'stdio' && config.headersHelper && !this.#dialer) {
      const { withHelperHeaders } = await import('./headers-helper');
      config = await withHelperHeaders(config, config.headersHelper, this.#closing.signal);
    }
    const dialer = (this.#dialer ??= new Dialer(config, this.host.trace, {
      ...this.host.signIn,
      signal: this.#closing.signal,
    }));
    this.identity = await new Handshake(config, (transport) => this.#openSession(dialer, transport)).run();
    this.#closing.signal.throwIfAborted();
    if (this.#dropped) throw LoupeError.from(this.#dropped);
    this.#connectedAt = Date.now();
    this.#enter('connected', undefined);
  }

  async #openSession(dialer: Dialer, transport: Wire['transport']): Promise<Session> {
    await this.session?.close(CLOSED);
    this.#closing.signal.throwIfAborted();
    this.#dropped = undefined;
    const wire = await dialer.dial(transport, {
      frame: (text) => session.receive(text),
      dropped: (problem) => this.#onDrop(session, problem),
    });
    const session: Session = new Session(wire, this.host);
    this.session = session;
    if (this.#closing.signal.aborted) await session.close(CLOSED);
    return session;
  }

  #onDrop(session: Session, problem: Problem): void {
    void session.close(problem);
    if (session !== this.session) return;
    this.#dropped = problem;
    if (this.state !== 'connected') return;
    // Restarting a process could hide its crash, or loop on it. That is left to the user.
    this.ready = this.config.transport === 'stdio' ? this.#end('failed', problem) : this.#reconnect(problem);
  }

  async #reconnect(problem: Problem): Promise<void> {
    this.host.trace.record({
      kind: 'note',
      raw: `${problem.message} Reconnecting.`,
      detail: { level: 'warning' },
    });
    this.#enter('reconnecting', problem);
    if (Date.now() - this.#connectedAt > STABLE_MS) this.#tries = 0;
    let last = problem;
    while (
      this.#tries < RECONNECT_DELAYS_MS.length &&
      !this.#closing.signal.aborted &&
      last.code !== 'sign-in'
    ) {
      try {
        await sleep(RECONNECT_DELAYS_MS[this.#tries++], undefined, { signal: this.#closing.signal });
        return await this.#connect();
      } catch (error) {
        last = toProblem(error);
      }
    }
    await this.#end('failed', last);
  }

  async #end(state: 'failed' | 'closed', problem: Problem): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    if (state === 'failed')
      this.host.trace.record({ kind: 'note', raw: problem.message, detail: { level: 'error' } });
    this.#enter(state, problem);
    await this.session?.close(problem);
    await this.#dialer?.close();
  }

  #enter(state: LinkState, problem: Problem | undefined): void {
    this.state = state;
    this.problem = problem;
    this.host.onStateChange();
  }
}
