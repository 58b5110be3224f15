import type { CallRow, CallStatus } from '@/prisma-free-db/calls';
import type { Store } from '@/prisma-free-db/database';
import { getEvent } from '@/prisma-free-db/events';
import {
  callsRunningAt,
  callsUpTo,
  getEventHead,
  lastToolPage,
  latestMessagesOfCall,
  tasksUpTo,
} from '@/prisma-free-db/inspection';
import { placeOf, seqAtTime } from '@/prisma-free-db/positions';
import { excerpt } from '../../format';
import { tryParseJson } from '../../json/exact';
import { asNumber, asObject, asString, type JsonValue, valueAt } from '../../json/value';
import { taskHandleIn } from '../../protocol/messages';
import { textOf } from '../events';
import { requireTrace } from '../library';
import { describeEvent } from '../waterfall/describe';
import { readRow } from '../waterfall/read-rows';
import { titleOfCall, type WaterfallRow } from '../waterfall/row';
import { hadEnded, type Playhead } from './playhead';

const MAX_RUNNING = 50;
const MAX_TASKS = 20;
const MAX_RESULTS = 20;
/** A result is looked for among this many of the latest calls. */
const RECENT_CALLS = 200;

export interface RunningCall {
  seq: number;
  title: string;
  startedAt: number;
  needsInput: boolean;
  progress?: { done: number; total?: number; message?: string };
}

interface TaskState {
  seq: number;
  title: string;
  taskId: string;
  status: string;
  statusMessage?: string;
}

interface FinishedCall {
  seq: number;
  title: string;
  method: string;
  status: CallStatus;
  duration: number;
  preview: string;
}

/** How a session stood just after one event. Nothing in it comes from a later one. */
export interface Moment {
  /** 0 is before the first event. */
  seq: number;
  at: number;
  /** When the next event comes, unless this is the last. */
  nextAt?: number;
  event?: Pick<WaterfallRow, 'title' | 'preview' | 'direction'>;
  /** The event that last changed the tool list. */
  toolsSeq?: number;
  running: RunningCall[];
  /** Newest first, like `results`. */
  tasks: TaskState[];
  results: FinishedCall[];
}

class MomentReader {
  constructor(
    private readonly store: Store,
    private readonly traceId: string,
    private readonly now: Playhead,
  ) {}

  #message(seq: number): JsonValue | undefined {
    return tryParseJson(textOf(getEvent(this.store, this.traceId, seq) ?? {}));
  }

  running(call: CallRow): RunningCall {
    const messages = latestMessagesOfCall(this.store, this.traceId, call.seq, this.now.seq);
    const report = messages.find(({ method }) => method === 'notifications/progress');
    const params = report && valueAt(this.#message(report.seq), 'params');
    const done = asNumber(valueAt(params, 'progress'));
    const turn = messages.find(({ role }) => role !== 'notification');
    const isQuestion = turn?.role === 'request' && turn.direction !== call.direction;
    const result = turn?.role === 'result' ? valueAt(this.#message(turn.seq), 'result') : undefined;
    const message = asString(valueAt(params, 'message'));
    return {
      seq: call.seq,
      title: titleOfCall(call),
      startedAt: call.startedAt,
      needsInput:
        isQuestion || [valueAt(result, 'resultType'), valueAt(result, 'status')].includes('input_required'),
      progress:
        done === undefined
          ? undefined
          : { done, total: asNumber(valueAt(params, 'total')), message: message && excerpt(message, 200) },
    };
  }

  /** Nothing, until the server has handed the task out. */
  task(call: CallRow): TaskState | undefined {
    const state = { seq: call.seq, title: titleOfCall(call), taskId: call.taskId ?? '' };
    for (const { seq, role, method } of latestMessagesOfCall(
      this.store,
      this.traceId,
      call.seq,
      this.now.seq,
    )) {
      if (role === 'request' || method === 'notifications/progress') continue;
      // The final answer can be large, and need not be read. Only a 2025 task fails for a tool's error.
      if (seq === call.responseSeq) {
        const isCompleted = call.status === 'ok' || (call.status === 'tool-error' && method === 'tasks/get');
        return { ...state, status: isCompleted ? 'completed' : 'failed' };
      }
      const message = this.#message(seq);
      const body = valueAt(message, 'result') ?? valueAt(message, 'params');
      const task = taskHandleIn(body) ?? asObject(body);

      const status = task?.taskId === call.taskId ? asString(task?.status) : undefined;
      if (status)
        return { ...state, status, statusMessage: excerpt(asString(task?.statusMessage) ?? '', 200) };
    }
    return undefined;
  }

  results(): FinishedCall[] {
    return callsUpTo(this.store, this.traceId, this.now.seq, RECENT_CALLS)
      .filter((call) => hadEnded(call, this.now))
      .sort((one, other) => (other.endedAt ?? 0) - (one.endedAt ?? 0))
      .slice(0, MAX_RESULTS)
      .map((call) => {
        const answer = call.responseSeq
          ? getEventHead(this.store, this.traceId, call.responseSeq)
          : undefined;
        return {
          seq: call.seq,
          title: titleOfCall(call),
          method: call.method,
          status: call.status,
          duration: (call.endedAt ?? call.startedAt) - call.startedAt,
          preview: call.summary ?? (answer ? describeEvent(answer).preview : ''),
        };
      });
  }
}

/** The moment just after an event, or at a time in milliseconds from the trace's start. */
export function readMoment(
  store: Store,
  traceId: string,
  when: { seq: number } | { offset: number },
): Moment {
  const { startedAt, eventCount } = requireTrace(store, traceId);
  const seq =
    'seq' in when
      ? Math.min(eventCount, Math.max(0, when.seq))
      : seqAtTime(store, traceId, startedAt + when.offset, 0, eventCount);
  const event = readRow(store, traceId, seq);
  const now = { seq, at: event?.at ?? startedAt };
  const reader = new MomentReader(store, traceId, now);
  // A call's row tells how it ended, which is still to come.
  const head = event && getEventHead(store, traceId, seq);
  return {
    ...now,
    nextAt: placeOf(store, traceId, seq + 1)?.at,
    event: head && { title: event.title, preview: describeEvent(head).preview, direction: event.direction },
    toolsSeq: lastToolPage(store, traceId, seq)?.responseSeq ?? undefined,
    running: callsRunningAt(store, traceId, now, MAX_RUNNING).map((call) => reader.running(call)),
    tasks: tasksUpTo(store, traceId, seq, MAX_TASKS).flatMap((call) => reader.task(call) ?? []),
    results: reader.results(),
  };
}
