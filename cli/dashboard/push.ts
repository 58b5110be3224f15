import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { Topic } from '@/lib/api/procedure';

const MERGE_MS = 30;
/** These change with every message, and redrawing for each would hold up the result that the user waits for. */
const BUSY_TOPICS: Topic[] = ['traces', 'activity'];
const BUSY_MERGE_MS = 150;
const MAX_UNREAD_BYTES = 64 * 1024;

/** Tells the pages which topics changed, never the data: they fetch the windows that they show. */
export class Push {
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 1024,
    handleProtocols: () => 'loupe',
  });
  readonly #changed = new Set<Topic>();
  readonly #changedOften = new Set<Topic>();

  get hasListeners(): boolean {
    return this.#sockets.clients.size > 0;
  }

  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#sockets.handleUpgrade(request, socket, head, (client) =>
      client.on('error', () => client.terminate()),
    );
  }

  readonly announce = (topic: Topic): void => {
    const [changed, delay] = BUSY_TOPICS.includes(topic)
      ? [this.#changedOften, BUSY_MERGE_MS]
      : [this.#changed, MERGE_MS];
    if (changed.size === 0) setTimeout(() => this.#send(changed), delay);
    changed.add(topic);
  };

  #send(changed: Set<Topic>): void {
    const topics = JSON.stringify([...changed]);
    changed.clear();
    for (const client of this.#sockets.clients) {
      // A tab that stopped reading fetches everything afresh when it reconnects.
      if (client.bufferedAmount > MAX_UNREAD_BYTES) client.terminate();
      else client.send(topics);
    }
  }
}
