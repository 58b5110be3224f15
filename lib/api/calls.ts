import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { type CallRow, getCall } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import type { Progress } from '../connections/call';
import type { Connection } from '../connections/connection';
import type { Sent } from '../connections/session';
import type { TaskState } from '../connections/tasks';
import { LoupeError } from '../errors';
import { checkArguments, type Issue } from '../forms/check';
import type { JsonValue } from '../json/value';
import { readAnswer, requireCall } from '../traces/stored-call';
import { callKey, jsonObject, jsonValue, noInput, procedure } from './procedure';

// A call that ends this soon comes back with its answer, which saves the page a round trip.
const QUICK_CALL_MS = 100;
const MAX_INLINE_BYTES = 256 * 1024;

export interface StoredCall {
  call: CallRow;
  /** Absent while there is none, and when it is too large to travel whole. */
  answer?: { result?: JsonValue; error?: JsonValue };
}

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

function storedCall(store: Store, traceId: string, call: CallRow): StoredCall {
  return {
    call,
    answer: (call.responseBytes ?? 0) <= MAX_INLINE_BYTES ? readAnswer(store, traceId, call) : undefined,
  };
}

async function started(store: Store, { trace }: Connection, { seq, outcome }: Sent): Promise<StartedCall> {
  await Promise.race([outcome, sleep(QUICK_CALL_MS)]);
  await trace.flush();
  const call = getCall(store, trace.id, seq);
  return { traceId: trace.id, seq, stored: call && storedCall(store, trace.id, call) };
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
