import { GitCompareArrows, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount, formatDateTime } from '@/lib/format';
import type { RerunProgress } from '@/lib/replay/running-rerun';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi, useApiAction } from '../api/hooks';
import { tracePath } from '../traces/paths';
import { ProgressBar } from '../ui/bars';
import { Button, ButtonLink } from '../ui/button';
import { Select } from '../ui/input';
import { Toolbar } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { ComparisonView } from './comparison-view';
import { RepeatTable } from './repeat-table';

const LISTED_TRACES = 200;

interface CompareViewProps {
  trace: TraceRow;
  /** The other trace's id, or nothing. */
  against: string;
  onChoose: (traceId: string) => void;
  onPlan: () => void;
}

function TracePicker({ trace, against, onChoose }: CompareViewProps): ReactNode {
  const { data: reruns = [] } = useApi(
    'replay.reruns',
    { traceId: trace.id },
    { topics: ['replay', 'traces'] },
  );
  const { data: listed } = useApi('traces.list', { count: LISTED_TRACES }, { topics: ['traces'] });
  const others = (listed?.traces ?? []).filter(
    ({ id }) => id !== trace.id && !reruns.some((rerun) => rerun.id === id),
  );
  const isListed = [...reruns, ...others].some(({ id }) => id === against);
  return (
    <Select
      aria-label="Compare with"
      value={against}
      onChange={(event) => onChoose(event.target.value)}
      className="w-64"
    >
      {!isListed && <option value={against}>{against || 'Choose a trace…'}</option>}
      {reruns.map(({ id, startedAt }) => (
        <option key={id} value={id}>
          Rerun · {formatDateTime(startedAt)}
        </option>
      ))}
      {others.map(({ id, name, startedAt }) => (
        <option key={id} value={id}>
          {name} · {formatDateTime(startedAt)}
        </option>
      ))}
    </Select>
  );
}

function Progress({
  rerunId,
  progress,
  onPlan,
}: {
  rerunId: string;
  progress: RerunProgress;
  onPlan: () => void;
}): ReactNode {
  const { stepsDone, stepsInAll, current, signInUrl, problem } = progress;
  const stop = useApiAction('replay.stop');
  const traceLink = <ButtonLink href={tracePath(rerunId)}>Open its trace</ButtonLink>;
  if (problem)
    return (
      <ProblemView problem={problem} className="m-4">
        <div className="mt-1 flex gap-2">
          <Button onClick={onPlan}>Back to the plan</Button>
          {traceLink}
        </div>
      </ProblemView>
    );
  const stopButton = (
    <Button icon={Square} onClick={() => stop.mutate({ traceId: rerunId })}>
      Stop
    </Button>
  );
  return (
    <Empty
      title={current ? `Sending ${current}` : 'Connecting…'}
      action={
        <>
          {stopButton}
          {traceLink}
        </>
      }
    >
      <ProgressBar label="Rerun" share={current ? stepsDone / stepsInAll : undefined} className="my-2 w-72" />
      {formatCount(stepsDone)} of {formatCount(stepsInAll)} steps done
      {signInUrl && (
        <a href={signInUrl} target="_blank" rel="noreferrer" className="link mt-2 block wrap-anywhere">
          Sign in at {signInUrl}
        </a>
      )}
    </Empty>
  );
}

export function CompareView(props: CompareViewProps): ReactNode {
  const { trace, against, onPlan } = props;
  const { data: status, error } = useApi('replay.status', against ? { traceId: against } : undefined, {
    topics: ['replay'],
  });
  const [openedRound, setOpenedRound] = useState<string>();
  const picker = <TracePicker {...props} />;
  const repeat = openedRound === against ? undefined : status?.repeat;
  if (status && !status.progress && !repeat)
    return <ComparisonView key={against} before={trace.id} after={against} picker={picker} />;
  return (
    <>
      <Toolbar>
        {picker}
        {repeat && <Button onClick={() => setOpenedRound(against)}>Compare the first round</Button>}
      </Toolbar>
      {!against && (
        <Empty
          icon={GitCompareArrows}
          title="Nothing to compare with yet"
          action={<Button onClick={onPlan}>See the plan</Button>}
        >
          Replay this trace, or choose another above. Calls are paired by what they ask, in any order.
        </Empty>
      )}
      {error && <ProblemView problem={error} className="m-4" />}
      {against && !status && !error && <Loading />}
      {status?.progress && <Progress rerunId={against} progress={status.progress} onPlan={onPlan} />}
      {repeat && <RepeatTable report={repeat} />}
    </>
  );
}
