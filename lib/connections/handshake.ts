import { setTimeout as sleep } from 'node:timers/promises';
import { LoupeError } from '../errors';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../json/value';
import { HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION } from '../protocol/messages';
import { isModern, META, MODERN_REVISION, NEWEST_LEGACY_REVISION, REVISIONS } from '../protocol/revisions';
import { DEFAULT_CONNECT_TIMEOUT_MS, type ServerConfig } from '../servers/config';
import type { Wire } from '../wire/wire';
import { CLIENT_INFO, clientCapabilities, modernEnvelope } from './client-identity';
import { type Outcome, problemOf } from './outcome';
import type { Session } from './session';

// Some legacy servers ignore the probe. After this long, `initialize` goes out beside it.
// Over HTTP a server has to answer something, so silence there more likely means that it is slow.
const PROBE_PATIENCE_MS = { stdio: 1500, ws: 1500, http: 15_000 };

export interface ServerIdentity {
  transport: Wire['transport'];
  revision: string;
  serverInfo?: JsonObject;
  instructions?: string;
  capabilities: JsonObject;
  /** The whole result of `server/discover` or `initialize`. */
  greeting: JsonValue;
}

export type OpenSession = (transport: Wire['transport']) => Promise<Session>;

/** Finds the transport and revision that a server speaks, and opens a session in them. */
export class Handshake {
  constructor(
    private readonly config: ServerConfig,
    private readonly openSession: OpenSession,
  ) {}

  async run(): Promise<ServerIdentity> {
    const { protocol, transport } = this.config;
    const session = await this.openSession(transport);
    if (isModern(protocol)) return this.#modern(session, await this.#discover(session));
    if (protocol || transport === 'sse') return this.#legacy(session, await this.#initialize(session));
    const probe = this.#discover(session);
    const answer = await Promise.race([
      probe,
      sleep(PROBE_PATIENCE_MS[transport], undefined, { ref: false }),
    ]);
    return answer ? this.#afterProbe(session, answer) : this.#afterSilence(session, probe);
  }

  async #afterProbe(session: Session, probe: Outcome): Promise<ServerIdentity> {
    const supported = supportedRevisions(probe);
    if (supported?.includes(MODERN_REVISION))
      return this.#modern(session, probe.status === 'ok' ? probe : await this.#discover(session));
    if (supported) {
      const common = REVISIONS.find((revision) => supported.includes(revision));
      if (!common) throw noCommonRevision(supported);
      return this.#legacy(session, await this.#initialize(session, common));
    }
    if (
      isModernRefusal(probe) ||
      (probe.status === 'failed' && (!probe.httpStatus || probe.problem.code === 'sign-in'))
    )
      throw failure(probe, 'server/discover');
    // Some legacy servers exit, or hang up, on any request before `initialize`.
    const next = probe.status === 'unknown' ? await this.openSession(this.config.transport) : session;
    return this.#legacy(next, await this.#initialize(next));
  }

  /** The server ignores the probe, or is still starting. */
  async #afterSilence(session: Session, probe: Promise<Outcome>): Promise<ServerIdentity> {
    if (session.isWaitingForUser()) return this.#afterProbe(session, await probe);
    const initialize = this.#initialize(session);
    const first = await Promise.race([
      probe.then((outcome) => ({ probe: outcome })),
      initialize.then(() => undefined),
    ]);
    const probed = first?.probe;
    if (!probed || probed.status === 'timeout') return this.#legacy(session, await initialize);
    if (probed.status === 'unknown') return this.#afterProbe(session, probed);
    if (!supportedRevisions(probed)?.includes(MODERN_REVISION))
      return this.#legacy(session, await initialize);
    // It was slow and is modern, but `initialize` may have switched it to the old era.
    const fresh = await this.openSession(this.config.transport);
    return this.#modern(fresh, await this.#discover(fresh));
  }

  #send(session: Session, method: string, params: JsonObject): Promise<Outcome> {
    return session.request(method, params, { timeoutMs: this.config.timeoutMs ?? DEFAULT_CONNECT_TIMEOUT_MS })
      .outcome;
  }

  #discover(session: Session): Promise<Outcome> {
    return this.#send(session, 'server/discover', { _meta: modernEnvelope(this.config, MODERN_REVISION) });
  }

  #initialize(
    session: Session,
    protocolVersion: string = this.config.protocol ?? NEWEST_LEGACY_REVISION,
  ): Promise<Outcome> {
    const capabilities = clientCapabilities(this.config, protocolVersion);
    return this.#send(session, 'initialize', { protocolVersion, capabilities, clientInfo: CLIENT_INFO });
  }

  #modern(session: Session, outcome: Outcome): ServerIdentity {
    if (outcome.status !== 'ok') throw failure(outcome, 'server/discover');
    const serverInfo = valueAt(outcome.result, '_meta', META.serverInfo);
    return identityOf(session, MODERN_REVISION, outcome.result, serverInfo);
  }

  async #legacy(session: Session, outcome: Outcome): Promise<ServerIdentity> {
    if (
      outcome.status === 'failed' &&
      session.wire.transport === 'http' &&
      [400, 404, 405].includes(outcome.httpStatus ?? 0)
    ) {
      const old = await this.openSession('sse');
      const second = await this.#initialize(old);
      // Where the old transport is not there either, the first refusal says more.
      if (second.status === 'ok' || second.status === 'error') return this.#legacy(old, second);
    }
    if (outcome.status !== 'ok') throw failure(outcome, 'initialize');
    const { protocol } = this.config;
    const revision =
      asString(valueAt(outcome.result, 'protocolVersion')) ?? protocol ?? NEWEST_LEGACY_REVISION;
    if (protocol && revision !== protocol)
      throw new LoupeError(
        'connection',
        `The server offers revision ${revision}, and not the pinned ${protocol}.`,
        'Pin that one, or let Loupe detect it.',
      );
    session.wire.useLegacyRevision?.(revision);
    await session.notify('notifications/initialized');
    session.wire.listen?.();
    // A server that merely echoes a newer date still opened with `initialize`.
    return identityOf(
      session,
      isModern(revision) ? NEWEST_LEGACY_REVISION : revision,
      outcome.result,
      valueAt(outcome.result, 'serverInfo'),
    );
  }
}

function identityOf(
  session: Session,
  revision: string,
  greeting: JsonValue,
  serverInfo?: JsonValue,
): ServerIdentity {
  return {
    transport: session.wire.transport,
    revision,
    serverInfo: asObject(serverInfo ?? valueAt(greeting, 'serverInfo')),
    instructions: asString(valueAt(greeting, 'instructions')),
    capabilities: asObject(valueAt(greeting, 'capabilities')) ?? {},
    greeting,
  };
}

/** Undefined when the answer is not a modern server's. Some legacy ones answer `{}` to anything. */
function supportedRevisions(probe: Outcome): JsonValue[] | undefined {
  if (probe.status === 'ok') return asArray(valueAt(probe.result, 'supportedVersions'));
  const isVersionError =
    probe.status === 'error' && asNumber(valueAt(probe.error, 'code')) === UNSUPPORTED_VERSION;
  return isVersionError ? asArray(valueAt(probe.error, 'data', 'supported')) : undefined;
}

function isModernRefusal(probe: Outcome): probe is Extract<Outcome, { status: 'error' }> {
  return (
    probe.status === 'error' &&
    [HEADER_MISMATCH, MISSING_CAPABILITY].includes(asNumber(valueAt(probe.error, 'code')) ?? 0)
  );
}

function noCommonRevision(supported: JsonValue[]): LoupeError {
  return new LoupeError(
    'connection',
    `The server speaks only ${supported.join(', ')}, and Loupe ${REVISIONS.join(', ')}.`,
    'Update Loupe.',
  );
}

function failure(outcome: Exclude<Outcome, { status: 'ok' }>, method: string): LoupeError {
  const { code, message, hint } = problemOf(outcome, method);
  if (code === 'rpc')
    return new LoupeError(
      'connection',
      message,
      'If a revision is pinned, let Loupe detect it. The trace has the whole exchange.',
    );
  if (code === 'timeout')
    return new LoupeError(
      code,
      message,
      'Check that this is an MCP server, on this transport. If it is slow to start, raise its timeout (--timeout).',
    );
  return new LoupeError(code, message, hint);
}
