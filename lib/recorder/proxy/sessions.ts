import { tryParseJson } from '../../json/exact';
import { asString, type JsonValue, valueAt } from '../../json/value';
import { META } from '../../protocol/revisions';
import type { LiveTrace } from '../../traces/live-trace';
import type { HttpClient, SendHttp } from '../../wire/http-client';

/** Hosts seldom say goodbye, so the traces that were quiet longest are ended past this. */
const MAX_OPEN_SESSIONS = 200;

/** One client's conversation with the server, which is one trace. */
export interface Session {
  trace: LiveTrace;
  client: HttpClient;
  send: Promise<SendHttp>;
}

export interface Arrival {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
}

interface Use {
  keys: Set<string>;
  exchanges: number;
}

export function sessionKey(id: string): string {
  return `session ${id}`;
}

export function endpointKey({ pathname, searchParams }: URL): string {
  return `endpoint ${pathname} ${[...searchParams].flat().join(' ')}`;
}

export function agentKey(headers: Record<string, string>): string {
  return `agent ${headers['user-agent']}`;
}

/** Only the transport of 2024-11-05 begins with a GET. */
export function mayOpenOldStream({ method, headers }: Arrival): boolean {
  return method === 'GET' && !headers['mcp-session-id'] && !headers['mcp-protocol-version'];
}

/** Works out whose request each one is: by session, by the old transport's endpoint, or else by the client's name. */
export class Sessions {
  readonly #byKey = new Map<string, Session>();
  /** Least recently used first. */
  readonly #uses = new Map<Session, Use>();

  constructor(
    private readonly begin: () => Session,
    private readonly end: (session: Session) => void,
  ) {}

  /** `isGreeting` marks an `initialize`, whose response says how its client will be known. Call `leave` afterwards. */
  enter(arrival: Arrival): { session: Session; isGreeting: boolean } {
    const { keys, isGreeting = false } = this.#identify(arrival);
    const session = this.#byKey.get(keys[0] ?? '') ?? this.begin();
    const use = this.#uses.get(session) ?? { keys: new Set(), exchanges: 0 };
    use.exchanges++;
    this.#uses.delete(session);
    this.#uses.set(session, use);
    for (const key of keys) this.bind(key, session);
    if (this.#uses.size > MAX_OPEN_SESSIONS) this.#endQuietest();
    return { session, isGreeting };
  }

  leave(session: Session): void {
    const use = this.#uses.get(session);
    if (use) use.exchanges--;
    this.#endIfUnreachable(session);
  }

  bind(key: string, session: Session): void {
    const before = this.#byKey.get(key);
    if (before === session) return;
    this.#byKey.set(key, session);
    this.#uses.get(session)?.keys.add(key);
    if (!before) return;
    this.#uses.get(before)?.keys.delete(key);
    this.#endIfUnreachable(before);
  }

  /** Its trace ends with its last exchange. */
  release(session: Session): void {
    const keys = this.#uses.get(session)?.keys;
    for (const key of keys ?? []) this.#byKey.delete(key);
    keys?.clear();
    this.#endIfUnreachable(session);
  }

  /** The first key finds the session. With none, the request begins a new one. */
  #identify(arrival: Arrival): { keys: string[]; isGreeting?: boolean } {
    const { url, headers, body } = arrival;
    const id = headers['mcp-session-id'];
    if (id) return { keys: [sessionKey(id)] };
    if (mayOpenOldStream(arrival)) return { keys: [] };
    if (this.#byKey.has(endpointKey(url))) return { keys: [endpointKey(url)] };
    const message: JsonValue | undefined = tryParseJson(body.toString());
    if (valueAt(message, 'method') === 'initialize') return { keys: [], isGreeting: true };
    const meta = valueAt(message, 'params', '_meta');
    if (valueAt(meta, META.protocolVersion) === undefined) {
      const isModern = headers['mcp-method'] !== undefined;
      return { keys: [isModern ? `modern ${agentKey(headers)}` : agentKey(headers)] };
    }
    const modernKey = `modern ${agentKey(headers)}`;
    return { keys: [`${modernKey} as ${asString(valueAt(meta, META.clientInfo, 'name'))}`, modernKey] };
  }

  #endQuietest(): void {
    const [quietest] = [...this.#uses].find(([, use]) => use.exchanges === 0) ?? [];
    if (quietest) this.release(quietest);
  }

  #endIfUnreachable(session: Session): void {
    const use = this.#uses.get(session);
    if (!use || use.exchanges > 0 || use.keys.size > 0) return;
    this.#uses.delete(session);
    this.end(session);
  }
}
