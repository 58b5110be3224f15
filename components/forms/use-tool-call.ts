import { useSearchParams } from 'next/navigation';
import { useEffect, useEffectEvent, useState } from 'react';
import { callApi } from '@/components/api/client';
import { setUrlParams } from '@/components/ui/use-url-state';
import type { StartedCall } from '@/lib/api/calls';
import { unsendableIssues } from '@/lib/forms/draft';
import { readJson } from '@/lib/forms/unparsed';
import type { CallRef } from '@/lib/results/stored-answers';
import type { ToolKey } from '@/prisma-free-db/saved-calls';
import type { Draft } from './use-draft';
import type { Refusal } from './use-issues';

/** A quick call's result replaces the last one directly, with no spinner between them. */
const SPINNER_DELAY_MS = 60;

export interface ToolCall {
  shown: StartedCall | undefined;
  show: (call: StartedCall) => void;
  origin: CallRef | undefined;
  refill: (call: CallRef) => void;
  run: (options: { sendAnyway?: boolean; asTask?: boolean }) => Promise<void>;
  isStarting: boolean;
  refusal: Refusal | undefined;
  problem: Error | null;
}

/** Sends a tool's draft, and keeps which call is shown. `&from=TRACE:SEQ` in the address fills in that call. */
export function useToolCall({ serverId, tool }: ToolKey, draft: Draft): ToolCall {
  const storageKey = `shown-call ${JSON.stringify([serverId, tool])}`;
  const [shown, setShown] = useState<StartedCall | undefined>(
    () => JSON.parse(sessionStorage.getItem(storageKey) ?? 'null') ?? undefined,
  );
  const [origin, setOrigin] = useState<CallRef>();
  const [isStarting, setStarting] = useState(false);
  const [refusal, setRefusal] = useState<Refusal>();
  const [problem, setProblem] = useState<Error | null>(null);

  const show = (call: StartedCall): void => {
    setShown(call);
    setProblem(null);
    sessionStorage.setItem(storageKey, JSON.stringify({ traceId: call.traceId, seq: call.seq }));
  };

  const refill = (call: CallRef): void =>
    void callApi('results.arguments', call).then((text) => {
      draft.replace(readJson(text));
      setOrigin(call);
      show(call);
    }, setProblem);

  const run: ToolCall['run'] = async (options) => {
    const args = draft.value;
    const unsendable = unsendableIssues(args);
    if (unsendable.length > 0) return setRefusal({ draft: args, issues: unsendable });
    const spinner = setTimeout(setStarting, SPINNER_DELAY_MS, true);
    try {
      const { issues, started } = await callApi('calls.startTool', {
        serverId,
        name: tool,
        args,
        ...options,
      });
      setRefusal(started ? undefined : { draft: args, issues });
      if (started) show(started);
    } catch (error) {
      setProblem(error as Error);
    }
    clearTimeout(spinner);
    setStarting(false);
  };

  const from = useSearchParams().get('from');
  const refillFromLink = useEffectEvent(refill);
  useEffect(() => {
    const [, traceId, seq] = /^(.+):(\d+)$/.exec(from ?? '') ?? [];
    if (traceId === undefined) return;
    refillFromLink({ traceId, seq: Number(seq) });
    // A reload must not fill it in again, over the user's changes.
    setUrlParams({ from: undefined });
  }, [from]);

  return { shown, show, origin, refill, run, isStarting, refusal, problem };
}
