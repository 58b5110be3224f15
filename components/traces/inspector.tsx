import { FileQuestion, MousePointerClick, Play } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { timeRangeOf, withTimeRange } from '@/lib/traces/filter/explain';
import { quote, soughtText } from '@/lib/traces/filter/parse';
import type { TraceOverview } from '@/lib/traces/waterfall/overview';
import { SORT_KEYS } from '@/lib/traces/waterfall/row';
import { lengthOfTrace } from '@/lib/traces/wording';
import { useApi, useApiAction } from '../api/hooks';
import { Button, ButtonLink } from '../ui/button';
import { Pane } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Loading, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useShortcut } from '../ui/use-shortcut';
import { useUrlState } from '../ui/use-url-state';
import { Details } from './details/details';
import { FilterBar } from './filter-bar';
import { PlaybackBar } from './playback/playback-bar';
import { usePlayback } from './playback/use-playback';
import { RelayNotices } from './relays/relay-notices';
import { useRelays } from './relays/use-relays';
import { TimeStrip } from './time-strip';
import { TraceHeader } from './trace-header';
import { useFilter } from './use-filter';
import { useSelection } from './use-selection';
import { useSliced } from './use-sliced';
import { type Span, spanOfRow } from './waterfall/scale';
import { Waterfall } from './waterfall/waterfall';

const SummaryView = lazy(() => import('./summary/summary-view'));
const ChecksView = lazy(() => import('./checks-view'));
const CodeModeView = lazy(() => import('./relays/code-mode-view'));
const MomentView = lazy(() => import('./playback/moment-view'));

const VIEWS = ['waterfall', 'summary', 'checks', 'code'] as const;

function Workspace({ overview }: { overview: TraceOverview }): ReactNode {
  const { trace } = overview;
  const traceId = trace.id;
  const [viewInUrl, setView] = useUrlState('view', 'waterfall');
  const view = VIEWS.find((known) => known === viewInUrl) ?? 'waterfall';
  const [typed, setTyped] = useUrlState('q');
  const [mode, setMode] = useUrlState('mode');
  const [sort, setSort] = useUrlState('sort');
  const filter = useFilter(typed);
  const highlightsOnly = mode === 'highlight';
  const { seq, select, details, open, setOpen } = useSelection(
    overview,
    filter.applied !== '' && !highlightsOnly,
  );
  const check = useSliced('traces.check', { traceId });
  const relays = useRelays(trace, view === 'code');
  const found = relays.report.data?.relays ?? [];
  const playback = usePlayback(trace);
  const now = trace.startedAt + playback.offset;
  const [hovered, setHovered] = useState<Span>();
  const [inView, setInView] = useState<Span>();

  const goTo = (target: number): void => (playback.isOn ? playback.seek({ seq: target }) : select(target));
  const current = playback.isOn ? playback.seq || undefined : seq;
  const jump = useApiAction('traces.seqAt', select);
  const failure = useApiAction('traces.nextFailure', (next) => next && goTo(next));
  const toFailure = (backwards: boolean): void => failure.mutate({ traceId, seq: current ?? 0, backwards });
  useShortcut('e', () => toFailure(false));
  useShortcut('p', playback.playOrPause);

  const side = (): ReactNode => {
    if (playback.isOn) return <MomentView traceId={traceId} now={now} playback={playback} />;
    if (details.error) return <ProblemView problem={details.error} className="m-3" />;
    if (seq === undefined) return <Empty icon={MousePointerClick} title="Pick a row to see its messages" />;
    if (!details.data) return <Loading />;
    return (
      <Details
        trace={trace}
        details={details.data}
        report={check.data}
        term={soughtText(filter.terms)}
        onSelect={select}
      >
        <RelayNotices traceId={traceId} seq={details.data.row.seq} relays={found} onSelect={select} />
      </Details>
    );
  };
  const { must = 0, should = 0 } = check.data?.counts ?? {};
  const selectedSpan = playback.isOn
    ? undefined
    : details.data && spanOfRow(details.data.row, trace.lastEventAt);

  return (
    <>
      <TraceHeader trace={trace} />
      <TimeStrip
        overview={overview}
        range={timeRangeOf(filter.terms, lengthOfTrace(trace))}
        view={view === 'waterfall' ? inView : undefined}
        lit={hovered ?? selectedSpan}
        playhead={playback.isOn ? playback.offset : undefined}
        onJump={(offset) => (playback.isOn ? playback.seek({ offset }) : jump.mutate({ traceId, offset }))}
        onRange={
          playback.isOn
            ? undefined
            : (range) => {
                setTyped(withTimeRange(typed, range));
                setView('waterfall');
              }
        }
      />
      {playback.isOn && <PlaybackBar trace={trace} playback={playback} />}
      <Split name="trace" sizes={[62, 38]}>
        <Pane aria-label="Trace">
          <div className="flex shrink-0 items-center justify-between border-b pr-1.5 pl-3">
            <Tabs
              label="Views"
              value={view}
              onChange={setView}
              tabs={[
                { id: 'waterfall', label: 'Waterfall', count: overview.rowCount },
                { id: 'summary', label: 'Summary' },
                { id: 'checks', label: 'Checks', count: must + should || undefined, alarming: must > 0 },
                { id: 'code', label: 'Code mode', count: found.length || undefined },
              ]}
            />
            {!playback.isOn && (
              <Button
                variant="ghost"
                size="sm"
                icon={Play}
                title="Play back (P)"
                onClick={() => playback.seek({ seq: 0 })}
              >
                Play back
              </Button>
            )}
          </div>
          {view === 'waterfall' && (
            <>
              <FilterBar
                typed={typed}
                filter={filter}
                onChange={setTyped}
                highlightsOnly={highlightsOnly}
                onHighlightsOnly={(only) => setMode(only ? 'highlight' : '')}
                errorCount={trace.errorCount}
                onFailure={toFailure}
              />
              <Waterfall
                traceId={traceId}
                startedAt={trace.startedAt}
                lastEventAt={trace.lastEventAt}
                isLive={trace.ending === null}
                rowCount={overview.rowCount}
                filter={filter}
                highlightsOnly={highlightsOnly}
                sort={SORT_KEYS.find((key) => key === sort)}
                onSort={(key) => setSort(key ?? '')}
                open={open}
                onOpenChange={setOpen}
                selected={current}
                onSelect={goTo}
                links={relays.links}
                checks={{ report: check.data }}
                playhead={playback.isOn ? { seq: playback.seq, at: now } : undefined}
                onHover={setHovered}
                onView={setInView}
              />
            </>
          )}
          <Suspense fallback={<Loading />}>
            {view === 'summary' && (
              <SummaryView
                traceId={traceId}
                selected={current}
                onSelect={goTo}
                onPickTool={(tool) => {
                  setTyped(`tool:${quote(tool)}`);
                  setView('waterfall');
                }}
              />
            )}
            {view === 'checks' && <ChecksView check={check} selected={current} onSelect={goTo} />}
            {view === 'code' && (
              <CodeModeView traceId={traceId} report={relays.report} selected={current} onSelect={goTo} />
            )}
          </Suspense>
        </Pane>
        <div className="h-full bg-surface">
          <Suspense fallback={<Loading />}>{side()}</Suspense>
        </div>
      </Split>
    </>
  );
}

export function Inspector({ traceId }: { traceId: string }): ReactNode {
  const { data: overview, error } = useApi('traces.overview', { traceId }, { topics: ['traces'] });
  if (error?.code === 'not-found')
    return (
      <Empty
        icon={FileQuestion}
        title={error.message}
        action={<ButtonLink href="/traces">See all traces</ButtonLink>}
      >
        It may have been deleted, or belong to another data folder.
      </Empty>
    );
  if (overview) return <Workspace overview={overview} />;
  return error ? <ProblemView problem={error} className="m-3" /> : <Loading />;
}
