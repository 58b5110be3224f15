import type { Call } from '../connections/call';
import type { Connection } from '../connections/connection';
import type { Outcome } from '../connections/outcome';
import { canonicalJson } from '../json/canonical';
import { asObject, type JsonObject, valueAt } from '../json/value';
import { isModern } from '../protocol/revisions';
import type { PlanStep } from './plan';
import { joinPages, listFieldOf } from './steps';

const MAX_PAGES = 10_000;

export interface Sending {
  connection: Connection;
  wasModern: boolean;
  onCall: (call: Call) => void;
}

function startCall(step: PlanStep, params: JsonObject, { connection, wasModern }: Sending): Promise<Call> {
  const isModernNow = isModern(connection.link.identity?.revision);
  // Headers, and whether a legacy server wants a task, depend on the tool's live definition.
  const needsDefinition = connection.mirrorsHeaders() || (wasModern && !isModernNow);
  if (step.method === 'tools/call' && needsDefinition)
    return connection.startTool(String(params.name), params.arguments, { meta: asObject(params._meta) });
  return connection.start(
    step.method,
    isModernNow || step.task === undefined ? params : { ...params, task: step.task },
  );
}

/** Sends a step once, and follows it through live cursors, input rounds and tasks. */
export async function sendStep(step: PlanStep, params: JsonObject, sending: Sending): Promise<Outcome> {
  const pages = [];
  const cursors = new Set<string>();
  for (let next = params; ;) {
    const call = await startCall(step, next, sending);
    sending.onCall(call);
    const outcome = await call.outcome;
    if (outcome.status !== 'ok' || !listFieldOf(step.method)) return outcome;
    pages.push(outcome);
    const cursor = valueAt(outcome.result, 'nextCursor');
    if (cursor == null || cursors.has(canonicalJson(cursor)) || pages.length >= (step.pageLimit ?? MAX_PAGES))
      return { status: 'ok', result: joinPages(step.method, pages)?.result ?? null };
    cursors.add(canonicalJson(cursor));
    next = { ...params, cursor };
  }
}
