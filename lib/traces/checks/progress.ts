import { asNumber, asString, valueAt } from '../../json/value';
import { idKey, taskHandleIn } from '../../protocol/messages';
import { type Check, RACE_MS, shown, textIn } from './check';
import { type ClientMessage, metaOf } from './conversation';
import { FINAL_STATUSES, taskIn } from './tasks';

export const progress: Check = (conversation, report) => {
  const reached = new WeakMap<ClientMessage, number>();
  /** A 2025 task goes on using the token of the request that made it. */
  const tasksByToken = new Map<string, { request: ClientMessage; endedAt?: number }>();
  const tokenOfTask = new Map<string, string>();

  return {
    onServerMessage(message) {
      const { at, method, params, result, request, carrier, isModern } = message;
      const ownToken = metaOf(request?.params, 'progressToken');
      const taskId = asString(taskHandleIn(result)?.taskId);
      if (request && ownToken !== undefined && taskId !== undefined && !isModern) {
        tasksByToken.set(idKey(ownToken), { request });
        tokenOfTask.set(taskId, idKey(ownToken));
      }
      const task = taskIn(message);
      const tracked = task && tasksByToken.get(tokenOfTask.get(textIn(task.taskId)) ?? '');
      if (tracked && FINAL_STATUSES.includes(textIn(task.status))) tracked.endedAt ??= at;
      if (method !== 'notifications/progress') return;

      const token = valueAt(params, 'progressToken');
      const running = conversation.byProgressToken.get(token);
      const ofTask = tasksByToken.get(idKey(token));
      const taskIsLive = ofTask && at <= (ofTask.endedAt ?? at) + RACE_MS;
      const owner =
        running.find((one) => one === carrier) ?? running.at(-1) ?? (taskIsLive ? ofTask.request : undefined);
      if (!owner) {
        if (!conversation.hasGap) report('progress', `No running request has the token ${shown(token)}.`);
        return;
      }
      const value = asNumber(valueAt(params, 'progress'));
      const before = reached.get(owner);
      if (value === undefined) return;
      if (before !== undefined && value <= before) report('progress', `It went from ${before} to ${value}.`);
      reached.set(owner, value);
      if (isModern && at > (owner.cancelledAt ?? at) + RACE_MS)
        report('cancellation', 'Progress went on for a request that the client had cancelled.');
    },
  };
};
