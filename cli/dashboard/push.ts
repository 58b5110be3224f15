import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { Topic } from '@/lib/api/procedure';

const MERGE_MS = 30;
const MAX_UNREAD_BYTES = 64 * 1024;

/** Tells the pages which topics changed, never the data: they fetch the windows that they show. */
export class Push {
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 1024,
    handleProtocols: () => 'loupe',
  });
  readonly #changed = new Set<Topic>();

  get hasListeners(): boolean {
    return this.#sockets.clients.size > 0;
  }

  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#sockets.handleUpgrade(request, socket, head, (client) =>
      client.on('error', () => client.terminate()),
    );
  }

  readonly announce = (topic: Topic): void => {
    if (this.#changed.size === 0) setTimeout(() => this.#send(), MERGE_MS);
    this.#changed.add(topic);
  };

  #send(): void {
    const topics = JSON.stringify([...this.#changed]);
    this.#changed.clear();
    for (const client of this.#sockets.clients) {
      // A tab that stopped reading fetches everything afresh when it reconnects.
      if (client.bufferedAmount > MAX_UNREAD_BYTES) client.terminate();
      else client.send(topics);
    }
  }
}
