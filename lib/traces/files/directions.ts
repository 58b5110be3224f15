import type { Direction } from '@/prisma-free-db/events';
import { asString, type JsonObject, valueAt } from '../../json/value';
import { idKey, roleOf } from '../../protocol/messages';

const SERVER_REQUESTS = new Set(['sampling/createMessage', 'elicitation/create', 'roots/list']);
const CLIENT_NOTIFICATIONS = new Set(['notifications/initialized', 'notifications/roots/list_changed']);

function answersAServer({ result }: JsonObject): boolean {
  return ['action', 'roots', 'model'].some((field) => valueAt(result, field) !== undefined);
}

/** Works out who sent each message of a log that does not say, from its method and the requests still open. */
export class Directions {
  readonly #open: Record<Direction, Set<string>> = { 'to-server': new Set(), 'to-client': new Set() };

  of(message: JsonObject): Direction {
    const method = asString(message.method);
    if (method === undefined) return this.#ofResponse(message);
    if (roleOf(message) === 'request') {
      const direction = SERVER_REQUESTS.has(method) ? 'to-client' : 'to-server';
      this.#open[direction].add(idKey(message.id));
      return direction;
    }
    if (method !== 'notifications/cancelled')
      return CLIENT_NOTIFICATIONS.has(method) ? 'to-server' : 'to-client';
    const id = idKey(valueAt(message, 'params', 'requestId'));
    return this.#open['to-client'].has(id) && !this.#open['to-server'].has(id) ? 'to-client' : 'to-server';
  }

  /** Both sides count from the same numbers, so an id can be open on both at once. */
  #ofResponse(response: JsonObject): Direction {
    const id = idKey(response.id);
    const fitsServersRequest =
      !this.#open['to-server'].has(id) || response.result === undefined || answersAServer(response);
    if (fitsServersRequest && this.#open['to-client'].delete(id)) return 'to-server';
    this.#open['to-server'].delete(id);
    return 'to-client';
  }
}
