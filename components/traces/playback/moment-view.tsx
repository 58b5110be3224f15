import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { formatDuration, plural } from '@/lib/format';
import type { Moment, RunningCall } from '@/lib/traces/playback/moment';
import { describeProgress } from '@/lib/traces/wording';
import { useApi } from '../../api/hooks';
import { Badge, type Tone } from '../../ui/badge';
import { ProgressBar } from '../../ui/bars';
import { Pane } from '../../ui/layout';
import { Loading, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { CallStatus } from '../call-status';
import { LazyResult } from '../details/lazy-result';
import { EventButton, None, Section } from '../section';
import { RowIcon } from '../waterfall/row-view';
import type { Playback } from './use-playback';

const TASK_TONES = new Map<string, Tone>([
  ['working', 'info'],
  ['input_required', 'warn'],
  ['completed', 'good'],
  ['failed', 'bad'],
]);
const CHANGE_TONES = { added: 'good', removed: 'bad', changed: 'warn' } as const;

function Running({
  call: { title, startedAt, needsInput, progress },
  now,
}: {
  call: RunningCall;
  now: number;
}): ReactNode {
  return (
    <div className="flex flex-col gap-1 py-0.5 text-sm">
      <p className="flex items-center gap-2">
        <span className="max-w-1/2 shrink-0 truncate font-medium">{title}</span>
        {needsInput && <Badge tone="warn">Needs input</Badge>}
        <span className="flex-1 truncate text-muted">{progress && describeProgress(progress)}</span>
        <span className="shrink-0 text-xs text-faint tabular-nums">
          {formatDuration(Math.max(0, now - startedAt))}
        </span>
      </p>
      {progress && (
        <ProgressBar
          label={`Progress of ${title}`}
          share={progress.total ? progress.done / progress.total : undefined}
        />
      )}
    </div>
  );
}

function Tools({ traceId, seq }: { traceId: string; seq?: number }): ReactNode {
  const { data, error } = useApi('traces.toolsAt', seq === undefined ? undefined : { traceId, seq }, {
    keepPrevious: true,
  });
  const tools = seq === undefined ? undefined : data;
  return (
    <Section
      title="Tools"
      aside={tools && plural(tools.filter(({ change }) => change !== 'removed').length, 'tool')}
    >
      {error && <ProblemView problem={error} />}
      {seq === undefined && <None>Not listed yet.</None>}
      {tools && (
        <VirtualList
          label="Listed tools"
          count={tools.length}
          rowHeight={22}
          className="max-h-56 text-sm"
          rowClassName="gap-2"
        >
          {(index) => {
            const { name, change } = tools[index] ?? {};
            return (
              <>
                <span className={clsx('truncate', change === 'removed' && 'text-faint line-through')}>
                  {name}
                </span>
                {change && <Badge tone={CHANGE_TONES[change]}>{change}</Badge>}
              </>
            );
          }}
        </VirtualList>
      )}
    </Section>
  );
}

function Results({ traceId, results }: { traceId: string; results: Moment['results'] }): ReactNode {
  const [openSeq, setOpenSeq] = useState<number>();
  return (
    <Section title="Results" aside={results.length > 0 && 'newest first'}>
      {results.length === 0 && <None>None yet.</None>}
      <div className="-mx-1.5">
        {results.map((call) => (
          <div key={call.seq}>
            <EventButton
              isCurrent={call.seq === openSeq}
              onClick={() => setOpenSeq(call.seq === openSeq ? undefined : call.seq)}
            >
              <span className="max-w-1/2 shrink-0 truncate font-medium">{call.title}</span>
              <span className="flex-1 truncate font-mono text-xs text-faint">{call.preview}</span>
              <CallStatus call={call} className="self-center text-xs" />
              <span className="w-14 shrink-0 text-right text-xs text-faint tabular-nums">
                {formatDuration(call.duration)}
              </span>
            </EventButton>
            {call.seq === openSeq && (
              <div className="my-1 flex h-72 flex-col overflow-hidden rounded-lg border">
                <LazyResult traceId={traceId} seq={call.seq} />
              </div>
            )}
          </div>
        ))}
      </div>
    </Section>
  );
}

export default function MomentView({
  traceId,
  now,
  playback: { moment, error },
}: {
  traceId: string;
  now: number;
  playback: Playback;
}): ReactNode {
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!moment) return <Loading />;
  const { event, running, tasks } = moment;
  return (
    <Pane aria-label="At this moment">
      <p className="flex h-10 shrink-0 items-center gap-2 border-b px-3 text-sm">
        {event && <RowIcon row={{ kind: 'message', direction: event.direction }} />}
        <span className="max-w-1/2 shrink-0 truncate font-semibold">
          {event?.title ?? 'Before the first message'}
        </span>
        <span className="truncate font-mono text-xs text-faint">{event?.preview}</span>
      </p>
      <div className="min-h-0 flex-1 overflow-auto">
        <div className="flex flex-col gap-5 p-3">
          <Section title="Running">
            <div className="min-h-9">
              {running.length === 0 && <None>Nothing is running.</None>}
              {running.map((call) => (
                <Running key={call.seq} call={call} now={now} />
              ))}
            </div>
          </Section>
          {tasks.length > 0 && (
            <Section title="Tasks">
              {tasks.map(({ seq, title, taskId, status, statusMessage }) => (
                <p key={seq} title={taskId} className="flex items-center gap-2 text-sm">
                  <span className="max-w-1/2 shrink-0 truncate font-medium">{title}</span>
                  <Badge tone={TASK_TONES.get(status)}>{status}</Badge>
                  <span className="truncate text-muted">{statusMessage}</span>
                </p>
              ))}
            </Section>
          )}
          <Results traceId={traceId} results={moment.results} />
          <Tools traceId={traceId} seq={moment.toolsSeq} />
        </div>
      </div>
    </Pane>
  );
}
