import type { UseQueryResult } from '@tanstack/react-query';
import { ListTree, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiOutput } from '@/lib/api';
import type { LoupeError } from '@/lib/errors';
import { formatDuration } from '@/lib/format';
import { failureLines } from '@/lib/scripts/report';
import { tracePath } from '../../traces/paths';
import { Badge, type Tone } from '../../ui/badge';
import { ButtonLink } from '../../ui/button';
import { Pane, Toolbar } from '../../ui/layout';
import { Empty, Loading, ProblemView } from '../../ui/states';
import { CallList } from './call-list';
import { ConsentDialog } from './consent-dialog';
import { RunOutput } from './run-output';
import { TokenFigures } from './token-figures';

type Run = ApiOutput<'scripts.run'>;

interface RunPanelProps {
  traceId?: string;
  run: UseQueryResult<Run, LoupeError>;
  onStop: () => void;
  /** The script has been edited since, so the run's lines are not the editor's. */
  isOutdated: boolean;
  onShowLine: (line: number) => void;
}

function stateOf({ status, failure, questionId }: Run): [label: string, Tone] {
  if (questionId !== undefined) return ['Waiting for you', 'warn'];
  if (status === 'running') return ['Running', 'info'];
  if (failure?.kind === 'cancelled') return ['Stopped', 'neutral'];
  return failure ? ['Failed', 'bad'] : ['Finished', 'good'];
}

function hintFor({ failure, diagnostics, hasUnknown }: Run): string | undefined {
  if (diagnostics.length > 0) return 'The script did not run, so no tool was called.';
  if (hasUnknown) return 'An unknown call may have had its effect. Check before you run it again.';
  return failure?.limit && 'If the script is right, raise this under Limits.';
}

function Report({
  run,
  isOutdated,
  onStop,
  onShowLine,
}: Omit<RunPanelProps, 'run'> & { run: Run }): ReactNode {
  const { traceId, failure, tokens, questionId } = run;
  const [label, tone] = stateOf(run);
  const problem = failure && { message: failureLines(run).join('\n'), hint: hintFor(run) };
  return (
    <>
      <Toolbar>
        <div role="status" className="flex min-w-0 flex-1 items-center gap-2 text-sm">
          <Badge tone={tone}>{label}</Badge>{' '}
          <span className="truncate text-muted tabular-nums">
            {run.callSummary}
            {run.status !== 'running' && ` · ${formatDuration(run.durationMs)}`}
          </span>
        </div>
        {isOutdated && <Badge>Edited since this run</Badge>}
        <ButtonLink href={tracePath(traceId)} size="sm" icon={ListTree}>
          Open the trace
        </ButtonLink>
      </Toolbar>
      {problem && (
        <div role="group" aria-label="Failure" tabIndex={0} className="max-h-1/3 shrink-0 overflow-auto">
          <ProblemView problem={problem} className="rounded-none" />
        </div>
      )}
      {tokens && run.diagnostics.length === 0 && <TokenFigures tokens={tokens} />}
      <div className="flex min-h-0 flex-1 divide-x">
        <CallList
          traceId={traceId}
          count={run.callCount}
          isRunning={run.status === 'running'}
          onShowLine={isOutdated ? undefined : onShowLine}
        />
        <RunOutput run={run} />
      </div>
      {questionId !== undefined && (
        <ConsentDialog key={questionId} traceId={traceId} id={questionId} onStop={onStop} />
      )}
    </>
  );
}

export function RunPanel(props: RunPanelProps): ReactNode {
  const { data, error } = props.run;
  const body = (): ReactNode => {
    if (props.traceId === undefined)
      return (
        <Empty icon={Play} title="Run the script to see its calls">
          Each call is listed as confirmed, failed or unknown, with the tokens that stayed out of a model's
          context.
        </Empty>
      );
    if (error) return <ProblemView problem={error} className="m-3" />;
    return data ? <Report {...props} run={data} /> : <Loading />;
  };
  return <Pane aria-label="Result">{body()}</Pane>;
}
