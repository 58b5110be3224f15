import { asObject, asString, type JsonObject, valueAt } from '../../json/value';
import { taskHandleIn } from '../../protocol/messages';
import { META, TASKS_EXTENSION } from '../../protocol/revisions';
import { type Check, type Report, shown, textIn } from './check';
import { metaOf, type ServerMessage } from './conversation';

export const FINAL_STATUSES = ['completed', 'failed', 'cancelled'];
const STATUSES = ['working', 'input_required', ...FINAL_STATUSES];
const SNAPSHOT_METHODS = ['tasks/get', 'tasks/cancel', 'notifications/tasks', 'notifications/tasks/status'];
const PAYLOADS = { completed: 'result', failed: 'error', input_required: 'inputRequests' };

/** The state of a task that a message reports, in either generation's shape. */
export function taskIn({ role, method, params, result }: ServerMessage): JsonObject | undefined {
  const snapshot =
    role !== 'request' && SNAPSHOT_METHODS.includes(method) ? asObject(result ?? params) : undefined;
  return taskHandleIn(result) ?? (snapshot?.taskId === undefined ? undefined : snapshot);
}

interface Seen {
  final?: { status: string; seq: number };
  /** Input keys that have come and gone. */
  retired: Set<string>;
  asking: string[];
}

function judgeFields(task: JsonObject, isModern: boolean, report: Report): void {
  if (!STATUSES.includes(textIn(task.status))) report('task-fields', `Its status is ${shown(task.status)}.`);
  for (const key of ['createdAt', 'lastUpdatedAt'])
    if (Number.isNaN(Date.parse(asString(task[key]) ?? '')))
      report('task-fields', `Its ${key} is ${shown(task[key])}.`);
  const ttl = isModern ? 'ttlMs' : 'ttl';
  if (task[ttl] !== null && typeof task[ttl] !== 'number')
    report('task-fields', `Its ${ttl} is ${shown(task[ttl])}.`);
}

function judgeHandle(task: JsonObject, { method, request, isModern }: ServerMessage, report: Report): void {
  if (!isModern) {
    if (task.status !== 'working') report('task-start', `It began as ${shown(task.status)}.`);
    return;
  }
  if (method !== 'tools/call') report('task-handle', `${method} was answered with a task.`);
  else if (
    valueAt(metaOf(request?.params, META.clientCapabilities), 'extensions', TASKS_EXTENSION) === undefined
  )
    report('task-handle', 'The client did not declare the tasks extension in this request.');
}

function judgePayload(task: JsonObject, seen: Seen, report: Report): void {
  for (const [status, key] of Object.entries(PAYLOADS))
    if ((task.status === status) !== (task[key] !== undefined))
      report(
        'task-payload',
        `Its status is ${shown(task.status)}, and it has ${task[key] === undefined ? 'no ' : ''}${key}.`,
      );
  const asking = Object.keys(asObject(task.inputRequests) ?? {});
  for (const key of asking)
    if (seen.retired.delete(key)) report('task-payload', `The input key ${shown(key)} is used again.`);
  for (const key of seen.asking) if (!asking.includes(key)) seen.retired.add(key);
  seen.asking = asking;
}

export const tasks: Check = (_conversation, report) => {
  const seenTasks = new Map<string, Seen>();
  let latestRequest = 0;

  return {
    onClientMessage({ seq, method }) {
      latestRequest = seq;
      if (method === 'initialize') seenTasks.clear();
    },

    onServerMessage(message) {
      const { role, method, result, request, isModern } = message;
      if (role === 'result' && method === 'tasks/result' && !isModern) {
        const named = valueAt(metaOf(result, META.relatedTask), 'taskId');
        if (named !== valueAt(request?.params, 'taskId'))
          report('related-task', `The task in its _meta is ${shown(named)}.`);
      }
      const task = taskIn(message);
      if (!task) return;
      const isHandle = taskHandleIn(result) !== undefined;
      const id = textIn(task.taskId);
      const seen = (isHandle ? undefined : seenTasks.get(id)) ?? { retired: new Set(), asking: [] };
      seenTasks.set(id, seen);
      judgeFields(task, isModern, report);
      if (isHandle) judgeHandle(task, message, report);
      else if (isModern) judgePayload(task, seen, report);

      const status = textIn(task.status);
      const isFinal = FINAL_STATUSES.includes(status);
      // A poll that was already on its way may still bring an older state.
      const mayBeStale = !isFinal && request !== undefined && request.seq <= (seen.final?.seq ?? 0);
      if (seen.final && status !== seen.final.status && !mayBeStale)
        report('task-final', `It was ${seen.final.status}, and now it is ${status}.`);
      if (isFinal) seen.final ??= { status, seq: latestRequest };
    },
  };
};
