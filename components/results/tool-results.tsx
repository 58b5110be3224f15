import { Diff, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi, useApiAction } from '@/components/api/hooks';
import { IconButton } from '@/components/ui/button';
import { Kbd, Pane } from '@/components/ui/layout';
import { Empty, Loading, ProblemView } from '@/components/ui/states';
import type { StartedCall } from '@/lib/api/calls';
import type { ServerView } from '@/lib/api/servers';
import type { CallRef } from '@/lib/results/stored-answers';
import { CallResult } from './call-result';
import { Comparison } from './comparison';
import { isSameCall, RunList } from './run-list';

interface ToolResultsProps {
  server: ServerView;
  tool: string;
  shown: StartedCall | undefined;
  /** The call that the form was filled from, which is what a new result is most usefully compared with. */
  origin: CallRef | undefined;
  isStarting: boolean;
  /** Why the last call could not be started. */
  problem: Error | null;
  onShow: (call: StartedCall) => void;
  onRefill: (call: CallRef) => void;
}

/** The result of the call in hand, over the tool's earlier runs. */
export function ToolResults({
  server,
  tool,
  shown,
  origin,
  isStarting,
  problem,
  onShow,
  onRefill,
}: ToolResultsProps): ReactNode {
  const { data: runs = [], error } = useApi(
    'results.runs',
    { serverName: server.name, tool },
    { topics: ['traces'] },
  );
  const [comparing, setComparing] = useState<{ before: CallRef; after: CallRef }>();
  const reading = useApiAction('calls.start', onShow);
  const failure = problem ?? reading.error;

  const compareWith = ({ traceId, seq }: CallRef): void =>
    setComparing(shown && { before: { traceId, seq }, after: { traceId: shown.traceId, seq: shown.seq } });
  const position = runs.findIndex((run) => isSameCall(run, shown));
  const answeredBefore = runs.slice(position + 1).find((run) => run.responseSeq !== null);
  const previous = origin && !isSameCall(origin, shown) ? origin : answeredBefore;
  const canCompare = previous && position !== -1 && runs[position]?.responseSeq !== null;

  const current = (): ReactNode => {
    if (failure) return <ProblemView problem={failure} className="m-3" />;
    if (isStarting) return <Loading>Sending…</Loading>;
    if (comparing && isSameCall(comparing.after, shown))
      return <Comparison {...comparing} onClose={() => setComparing(undefined)} />;
    if (!shown)
      return (
        <Empty icon={Play} title="No result yet">
          Fill in the form, then press <Kbd>Ctrl</Kbd> <Kbd>Enter</Kbd>.
        </Empty>
      );
    return (
      <CallResult
        {...shown}
        onReadResource={(uri) =>
          reading.mutate({ serverId: server.id, method: 'resources/read', params: { uri } })
        }
        actions={
          canCompare && (
            <IconButton
              icon={Diff}
              label="Compare with the call before"
              onClick={() => compareWith(previous)}
            />
          )
        }
      />
    );
  };

  return (
    <div className="flex h-full min-h-0 flex-col">
      <Pane aria-label="Result" className="flex-1">
        {current()}
      </Pane>
      <RunList
        runs={runs}
        problem={error}
        shown={shown}
        onShow={(call) => {
          reading.reset();
          onShow(call);
        }}
        onRefill={onRefill}
        onCompare={compareWith}
      />
    </div>
  );
}
