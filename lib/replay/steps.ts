import type { CallStatus } from '@/prisma-free-db/calls';
import { LISTS } from '../connections/listings';
import { canonicalJson } from '../json/canonical';
import { asArray, asObject, valueAt } from '../json/value';
import type { Answer, CallRef, Recording } from './recording';

const PLUMBING = /^(initialize|ping|server\/discover|subscriptions\/listen|tasks\/\w+)$/;

const LIST_FIELDS = new Map<string, string>(Object.values(LISTS).map(({ method, field }) => [method, field]));

/** What is rerun and compared as one: a call, or all pages of a list. */
export interface Step {
  /** Counts from 1. */
  number: number;
  calls: [CallRef, ...CallRef[]];
}

/** Whether a connection sends this by itself. */
export function isPlumbing(method: string): boolean {
  return PLUMBING.test(method);
}

/** The field that holds the items, for a method that lists. */
export function listFieldOf(method: string): string | undefined {
  return LIST_FIELDS.get(method);
}

export function stepsOf(recording: Recording): Step[] {
  const steps: Step[] = [];
  const awaitingPage = new Map<string, Step>();
  for (const call of recording.calls) {
    if (isPlumbing(call.method)) continue;
    const isList = LIST_FIELDS.has(call.method);
    const cursorKey = (holder: unknown, key: string): string =>
      call.method + canonicalJson(valueAt(holder, key));
    const requested = isList ? cursorKey(recording.params(call), 'cursor') : '';
    const step: Step = awaitingPage.get(requested) ?? { number: steps.length + 1, calls: [call] };
    if (awaitingPage.delete(requested)) step.calls.push(call);
    else steps.push(step);
    const page = isList ? recording.answer(call)?.result : undefined;
    if (valueAt(page, 'nextCursor') != null) awaitingPage.set(cursorKey(page, 'nextCursor'), step);
  }
  return steps;
}

/** Pages as one answer. A cursor is opaque, so all that is kept of the last one is that there was more. */
export function joinPages(method: string, pages: Array<Answer | undefined>): Answer | undefined {
  const field = LIST_FIELDS.get(method);
  const last = pages.at(-1);
  if (!field || !asArray(valueAt(last?.result, field))) return last;
  const items = pages.flatMap((page) => asArray(valueAt(page?.result, field)) ?? []);
  const nextCursor = valueAt(last?.result, 'nextCursor') == null ? undefined : '…';
  return { result: { ...asObject(pages[0]?.result), [field]: items, nextCursor } };
}

export function answerOf(recording: Recording, { calls }: Step): Answer | undefined {
  return joinPages(
    calls[0].method,
    calls.map((call) => recording.answer(call)),
  );
}

export function lastCallOf({ calls }: Step): CallRef {
  return calls.at(-1) ?? calls[0];
}

export function isAnswered(status: CallStatus): boolean {
  return status === 'ok' || status === 'tool-error' || status === 'error';
}

export function durationOf({ calls }: Step): number | undefined {
  if (!calls.every(({ status }) => isAnswered(status))) return undefined;
  return calls.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? startedAt) - startedAt, 0);
}
