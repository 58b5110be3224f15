import { asArray, type JsonValue, valueAt } from '../../json/value';
import { META } from '../../protocol/revisions';
import { type Check, RACE_MS, shown } from './check';
import { type ClientMessage, metaOf } from './conversation';

const LISTEN = 'subscriptions/listen';
const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';

/** The notifications that travel only in a subscription, and the option that asks for each. */
const OPTIONS = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
  ['notifications/resources/updated', 'resourceSubscriptions'],
  ['notifications/tasks', 'taskIds'],
]);
const NEVER_IN_A_SUBSCRIPTION = ['notifications/progress', 'notifications/message'];

function isAskedFor(setting: JsonValue | undefined): boolean {
  return setting === true || (asArray(setting)?.length ?? 0) > 0;
}

export const subscriptions: Check = (conversation, report) => {
  const acknowledged = new WeakSet<ClientMessage>();
  const listenWith = (id: JsonValue | undefined): ClientMessage | undefined =>
    conversation.pending.get(id).findLast(({ method }) => method === LISTEN);
  /** A server may end a subscription with both its result and a cancellation. */
  let lastEnded: JsonValue | undefined;

  return {
    onServerMessage({ at, role, method, params, request, carrier, isModern }) {
      if (request?.method === LISTEN) lastEnded = request.id;
      if (!isModern || role !== 'notification' || conversation.hasGap) return;
      if (method === 'notifications/cancelled') {
        const id = valueAt(params, 'requestId');
        if (!listenWith(id) && id !== lastEnded)
          report('cancellation', `${shown(id)} is not a subscription.`);
        return;
      }
      const id = metaOf(params, META.subscriptionId);
      const option = OPTIONS.get(method);
      if (NEVER_IN_A_SUBSCRIPTION.includes(method)) {
        if (id !== undefined || carrier?.method === LISTEN)
          report('listen', `${method} came in a subscription.`);
        return;
      }
      if (id === undefined && option === undefined && method !== ACKNOWLEDGED) return;

      const listen = listenWith(id);
      if (id === undefined) report('listen', `${method} names no subscription.`);
      else if (!listen) report('listen', `There is no subscription ${shown(id)}.`);
      else if (at > (listen.cancelledAt ?? at) + RACE_MS)
        report('cancellation', 'The client had ended this subscription.');
      else if (method === ACKNOWLEDGED) acknowledged.add(listen);
      else if (!acknowledged.has(listen)) report('listen', `${method} came before the acknowledgement.`);
      else if (option && !isAskedFor(valueAt(listen.params, 'notifications', option)))
        report('listen', `The client did not ask for ${option}.`);
    },
  };
};
