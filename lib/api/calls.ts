import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Store } from '@/prisma-free-db/database';
import type { Progress } from '../connections/call';
import type { Connection } from '../connections/connection';
import type { Outcome } from '../connections/outcome';
import type { Sent } from '../connections/session';
import type { TaskState } from '../connections/tasks';
import { LoupeError } from '../errors';
import { checkArguments, type Issue } from '../forms/check';
import { onceStored, type StoredCall, storedCall } from '../results/call-reply';
import { requireCall } from '../traces/stored-call';
import { callKey, jsonObject, jsonValue, noInput, procedure } from './procedure';

// A call that ends this soon comes back with its answer, which saves the page a round trip.
const QUICK_CALL_MS = 100;
// A browser has few connections to one host, so a longer call is left to the push.
const MAX_WAIT_MS = 5000;

export interface StartedCall {
  traceId: string;
  seq: number;
  stored?: StoredCall;
}

export interface ActiveCall {
  serverId: string;
  serverName: string;
  traceId: string;
  seq: number;
  method: string;
  name?: string;
  startedAt: number;
  progress?: Progress;
  task?: TaskState;
  isDone: boolean;
}

/** The calls that outlasted their first reply, each as it stands at its end or after `MAX_WAIT_MS`. */
const awaited = new Map<string, Promise<StoredCall | undefined>>();

async function started(store: Store, { trace }: Connection, { seq, outcome }: Sent): Promise<StartedCall> {
  const within = (ms: number): Promise<Outcome | undefined> =>
    Promise.race([outcome, sleep(ms, undefined, { ref: false })]);
  const ending = await within(QUICK_CALL_MS);
  if (!ending) {
    const key = `${trace.id} ${seq}`;
    // The page asks again through `get`, which reports a store that does not work.
    awaited.set(
      key,
      within(MAX_WAIT_MS)
        .then((late) => onceStored(store, trace, seq, late))
        .catch(() => undefined),
    );
    setTimeout(() => awaited.delete(key), MAX_WAIT_MS).unref();
  }
  return { traceId: trace.id, seq, stored: await onceStored(store, trace, seq, ending) };
}

const serverKey = z.object({ serverId: z.string() });

export const procedures = {
  /** Nothing is sent when there are `issues`, unless `sendAnyway` is set. */
  startTool: procedure(
    serverKey.extend({
      name: z.string(),
      args: jsonValue,
      sendAnyway: z.boolean().optional(),
      asTask: z.boolean().optional(),
    }),
    async (
      { serverId, name, args, sendAnyway, asTask },
      { hub, store },
    ): Promise<{ issues: Issue[]; started?: StartedCall }> => {
      const connection = hub.require(serverId);
      const schema = sendAnyway ? undefined : (await connection.findTool(name))?.inputSchema;
      const issues = schema === undefined ? [] : (await checkArguments(schema, args)).issues;
      if (issues.length > 0) return { issues };
      return {
        issues,
        started: await started(store, connection, await connection.startTool(name, args, { asTask })),
      };
    },
  ),

  /** Any request, with the envelope of the server's era added. */
  start: procedure(
    serverKey.extend({ method: z.string(), params: jsonObject.optional() }),
    async ({ serverId, method, params }, { hub, store }) => {
      const connection = hub.require(serverId);
      return started(store, connection, await connection.start(method, params));
    },
  ),

  /** Any text, exactly as it is. */
  sendRaw: procedure(serverKey.extend({ raw: z.string() }), async ({ serverId, raw }, { hub, store }) => {
    const connection = hub.require(serverId);
    return started(store, connection, await connection.sendRaw(raw));
  }),

  /** For the forms of prompts, templates and questions. */
  check: procedure(z.object({ schema: jsonValue, value: jsonValue }), ({ schema, value }) =>
    checkArguments(schema, value),
  ),

  get: procedure(callKey, ({ traceId, seq }, { store }) =>
    storedCall(store, traceId, requireCall(store, traceId, seq)),
  ),

  /** Waits a little for a call that has just started to end, which is sooner than the push would say so. */
  awaitEnd: procedure(callKey, async ({ traceId, seq }) => (await awaited.get(`${traceId} ${seq}`)) ?? null),

  cancel: procedure(callKey, ({ traceId, seq }, { hub }) => {
    const activity = hub
      .activity()
      .find((running) => running.traceId === traceId && running.call.seq === seq);
    if (!activity) throw new LoupeError('not-found', 'The call has ended already.');
    activity.call.cancel();
  }),

  activity: procedure(noInput, (_input, { hub, storageProblem }) => ({
    calls: hub.activity().map(({ call, ...place }): ActiveCall => {
      const { seq, method, name, startedAt, progress, task, isDone } = call;
      return { ...place, seq, method, name, startedAt, progress, task, isDone };
    }),
    questions: hub.questions.list(),
    storageProblem,
  })),

  /** With no `answer`, the question is rejected. */
  answer: procedure(z.object({ id: z.int(), answer: jsonObject.optional() }), ({ id, answer }, { hub }) =>
    hub.questions.answer(id, answer),
  ),
};
