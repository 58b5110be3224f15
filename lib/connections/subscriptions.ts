import { type JsonObject, valueAt } from '../json/value';
import { isModern } from '../protocol/revisions';
import type { CallHost } from './call';
import type { ServerIdentity } from './handshake';
import { resultOf } from './outcome';

const RELISTEN_MS = 1000;

export interface ResourceWatch {
  uri: string;
  updates: number;
  updatedAt?: number;
}

/** Keeps a server telling of changed lists and resources, in either era's way, across reconnects. */
export class Subscriptions {
  readonly resources = new Map<string, ResourceWatch>();
  #identity: ServerIdentity | undefined;
  #listening: AbortController | undefined;

  constructor(private readonly host: Pick<CallHost, 'send' | 'request'>) {}

  start(identity: ServerIdentity): void {
    this.#identity = identity;
    if (isModern(identity.revision)) this.#listen();
    else for (const uri of this.resources.keys()) void this.host.request('resources/subscribe', { uri });
  }

  stop(): void {
    this.#identity = undefined;
    this.#listening?.abort();
  }

  async setWatched(uri: string, isWatched: boolean): Promise<void> {
    const modern = isModern(this.#identity?.revision);
    const method = isWatched ? 'resources/subscribe' : 'resources/unsubscribe';
    if (!modern) resultOf(await this.host.request(method, { uri }), method);
    if (isWatched) this.resources.set(uri, { uri, updates: 0 });
    else this.resources.delete(uri);
    if (modern) this.#listen();
  }

  onUpdated(uri: string): void {
    const watch = this.resources.get(uri);
    if (watch) Object.assign(watch, { updates: watch.updates + 1, updatedAt: Date.now() });
  }

  #listen(): void {
    this.#listening?.abort();
    if (!this.#identity) return;
    const notifications: JsonObject = {};
    for (const list of ['tools', 'prompts', 'resources'])
      if (valueAt(this.#identity.capabilities, list, 'listChanged') === true)
        notifications[`${list}ListChanged`] = true;
    if (this.resources.size > 0) notifications.resourceSubscriptions = [...this.resources.keys()];
    if (Object.keys(notifications).length === 0) return;
    const listening = new AbortController();
    this.#listening = listening;
    void this.host
      .send('subscriptions/listen', { notifications }, { signal: listening.signal, timeoutMs: 0 })
      .outcome.then(({ status }) => {
        if (status === 'unknown' || status === 'ok')
          setTimeout(() => listening.signal.aborted || this.#listen(), RELISTEN_MS).unref();
      });
  }
}
