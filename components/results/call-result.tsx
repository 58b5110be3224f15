import { useQuery } from '@tanstack/react-query';
import { Columns3, ListTree } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useMemo, useState } from 'react';
import { CallProgress } from '@/components/activity/call-progress';
import { apiQuery, useApi } from '@/components/api/hooks';
import { ButtonLink, IconButton } from '@/components/ui/button';
import { Toolbar } from '@/components/ui/layout';
import { Loading, ProblemView } from '@/components/ui/states';
import { formatBytes, formatDuration } from '@/lib/format';
import { Answer } from '@/lib/results/answer';
import type { StoredCall } from '@/lib/results/call-reply';
import type { CallRef } from '@/lib/results/stored-answers';
import { isOpen } from '@/lib/traces/call-status';
import { AnswerView } from './answer-view';
import { FailureNotice, StatusBadge } from './call-status';
import { OutputCheck, ResultTokens } from './result-facts';

const ThreeFormsDialog = lazy(() => import('./three-forms-dialog'));

interface CallResultProps extends CallRef {
  /** The call as `calls.start` returned it, which saves a round trip. */
  stored?: StoredCall;
  /** Makes a resource link readable. */
  onReadResource?: (uri: string) => void;
  /** More buttons for the top line. */
  actions?: ReactNode;
  /** Leaves out the link to the trace, for a screen that shows it already. */
  isInTrace?: boolean;
}

/** Follows the call until it has an answer, which can come even after a timeout. */
function useStoredCall(
  ref: CallRef,
  stored: StoredCall | undefined,
): { data?: StoredCall; error: Error | null } {
  const [isAnswered, setAnswered] = useState(false);
  const { data: pushed, error } = useQuery({
    ...apiQuery('calls.get', ref, { topics: isAnswered ? [] : ['traces'] }),
    initialData: stored,
    // It may have ended between the reply that `stored` came in and this first draw.
    refetchOnMount: ({ state }) => state.data?.call.responseSeq === null && 'always',
  });
  const awaited = useApi('calls.awaitEnd', stored?.call.responseSeq === null ? ref : undefined).data;
  const data = awaited && awaited.call.responseSeq !== null ? awaited : pushed;
  if (!isAnswered && data && data.call.responseSeq !== null) setAnswered(true);
  return { data, error };
}

function Result({ traceId, seq, stored, onReadResource, actions, isInTrace }: CallResultProps): ReactNode {
  const ref = useMemo(() => ({ traceId, seq }), [traceId, seq]);
  const { data, error } = useStoredCall(ref, stored);
  const { call, answer } = data ?? {};
  const isAnswered = call !== undefined && call.responseSeq !== null;
  const bytes = call?.responseBytes ?? 0;
  const fetched = useApi('results.outline', isAnswered && !answer && !data?.outline ? ref : undefined);
  const local = useMemo(() => answer && new Answer(answer).outline(bytes), [answer, bytes]);
  const outline = local ?? data?.outline ?? fetched.data;
  const [showsThreeForms, setShowsThreeForms] = useState(false);

  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!call) return <Loading />;
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      <Toolbar className="gap-1 pr-1.5">
        <div
          role="status"
          className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 py-1 text-xs whitespace-nowrap text-muted tabular-nums"
        >
          <StatusBadge status={call.status} />
          {call.endedAt !== null && (
            <span title="From the request to its answer, on the wire">
              {formatDuration(call.endedAt - call.startedAt)}
            </span>
          )}
          {isAnswered && <span title="The size of the response">{formatBytes(bytes)}</span>}
          {outline && (
            <ResultTokens call={ref} outline={outline} isToolResult={call.method === 'tools/call'} />
          )}
        </div>
        {actions}
        {call.method === 'tools/call' && (
          <IconButton icon={Columns3} label="Three forms" onClick={() => setShowsThreeForms(true)} />
        )}
        {!isInTrace && (
          <ButtonLink href={`/traces?id=${traceId}&seq=${seq}`} icon={ListTree} variant="ghost" size="sm">
            Trace
          </ButtonLink>
        )}
      </Toolbar>
      {isOpen(call.status) && <CallProgress {...ref} />}
      <FailureNotice call={call} error={outline?.error} />
      {outline && call.method === 'tools/call' && <OutputCheck call={ref} />}
      {fetched.error && <ProblemView problem={fetched.error} className="m-3" />}
      {fetched.isLoading && <Loading>Reading {formatBytes(bytes)}…</Loading>}
      {outline && <AnswerView call={ref} outline={outline} onReadResource={onReadResource} />}
      <Suspense>
        {showsThreeForms && <ThreeFormsDialog call={ref} onClose={() => setShowsThreeForms(false)} />}
      </Suspense>
    </div>
  );
}

/** Any stored call's progress or outcome, and its answer of any size. It fills its place, which must have a height. */
export function CallResult(props: CallResultProps): ReactNode {
  return <Result key={`${props.traceId} ${props.seq}`} {...props} />;
}
