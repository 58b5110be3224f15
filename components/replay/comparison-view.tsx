import { Download, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatDuration, plural } from '@/lib/format';
import type { Mapping } from '@/lib/replay/mappings';
import {
  describeGrowth,
  describeTotals,
  STEP_STATUSES,
  type StepReport,
  type StepStatus,
  stepTitle,
} from '@/lib/replay/report';
import { download } from '../api/client';
import { useApi } from '../api/hooks';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Menu } from '../ui/menu';
import { Split } from '../ui/split';
import { Empty, Loading, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { VirtualList } from '../ui/virtual-list';
import { ComparedStep } from './compared-step';
import { Figures, StatusBadge } from './figures';
import { RulesDialog } from './rules-dialog';
import { useWindow } from './use-window';

const VERDICTS = {
  same: ['No differences', 'text-good'],
  different: ['Results differ', 'text-bad'],
  inconclusive: ['Inconclusive', 'text-warn'],
};

function Row({ row }: { row: StepReport }): ReactNode {
  const { latencyMs, changeCount, excusedCount, tokens } = row;
  const tokenGrowth = describeGrowth(tokens);
  const notes = [
    changeCount > 0 ? plural(changeCount, 'change') : excusedCount > 0 && `${excusedCount} not counted`,
    tokenGrowth && `tokens ${tokenGrowth}`,
  ];
  return (
    <>
      <span className="min-w-5 text-right text-xs text-faint tabular-nums">{row.step}</span>
      <StatusBadge status={row.status} />
      <span className="min-w-0 flex-1 truncate font-medium">{stepTitle(row)}</span>
      <span className="shrink-0 text-xs text-muted">{notes.filter(Boolean).join(', ')}</span>
      <span className="w-12 shrink-0 text-right text-xs text-faint tabular-nums">
        {latencyMs.after !== undefined && formatDuration(latencyMs.after)}
      </span>
    </>
  );
}

export function ComparisonView({
  before,
  after,
  picker,
}: {
  before: string;
  after: string;
  picker: ReactNode;
}): ReactNode {
  const [strict, setStrict] = useUrlState('strict');
  const [filter, setFilter] = useUrlState<StepStatus | 'all'>('status', 'all');
  const [mappings, setMappings] = useState<Mapping[]>([]);
  const [isAdjusting, setIsAdjusting] = useState(false);
  const [chosen, setChosen] = useState<number>();
  const [window, showFrom] = useWindow();
  const query = { before, after, mappings, isStrict: strict !== '' };
  const status = STEP_STATUSES.find((known) => known === filter);
  const { data: view, error } = useApi(
    'replay.compare',
    { ...query, ...window, status },
    { topics: ['replay'], keepPrevious: true, gcTime: 0 },
  );
  if (!view)
    return (
      <>
        <Toolbar>{picker}</Toolbar>
        {error ? <ProblemView problem={error} className="m-4" /> : <Loading>Comparing…</Loading>}
      </>
    );

  const { totals } = view;
  const [verdict, colour] = VERDICTS[view.outcome];
  const selected = Math.min(chosen ?? view.firstFault, view.total - 1);
  const step = view.rows[selected - view.start];
  const tabs = STEP_STATUSES.filter((id) => totals[id] > 0 || id === filter).map((id) => ({
    id,
    label: id.charAt(0).toUpperCase() + id.slice(1),
    count: totals[id],
    alarming: totals[id] > 0 && (id === 'changed' || id === 'failed'),
  }));
  const save = (format: 'json' | 'junit', extension: string) => () =>
    void download('replay.report', { ...query, format }, `replay-${after}.${extension}`);
  const choose = (id: StepStatus | 'all'): void => {
    setFilter(id);
    setChosen(undefined);
  };
  return (
    <>
      <Toolbar className="gap-3">
        {picker}
        <h2 aria-live="polite" title={describeTotals(totals)} className={`shrink-0 font-semibold ${colour}`}>
          {verdict}
        </h2>
        <Figures {...view} />
        <Checkbox
          className="ml-auto shrink-0"
          checked={query.isStrict}
          onChange={(event) => setStrict(event.target.checked ? '1' : '')}
        >
          Strict
        </Checkbox>
        <Button size="sm" icon={SlidersHorizontal} onClick={() => setIsAdjusting(true)}>
          Rules
          {view.ignoreRules.length + mappings.length > 0 && ` (${view.ignoreRules.length + mappings.length})`}
        </Button>
        <Menu
          items={[
            { label: 'JSON', onSelect: save('json', 'json') },
            { label: 'JUnit', onSelect: save('junit', 'xml') },
          ]}
        >
          <Button size="sm" icon={Download}>
            Report
          </Button>
        </Menu>
      </Toolbar>
      <Split name="replay-comparison" sizes={[32, 68]}>
        <Pane aria-label="Compared steps">
          <Toolbar className="overflow-x-auto overflow-y-hidden">
            <Tabs
              label="Show steps"
              tabs={[{ id: 'all', label: 'All' }, ...tabs]}
              value={filter}
              onChange={choose}
            />
          </Toolbar>
          {view.total === 0 ? (
            <Empty title={status ? `No step is ${status}` : 'Neither trace has a call'} />
          ) : (
            <VirtualList
              label="Steps"
              count={view.total}
              rowHeight={30}
              selected={selected}
              onSelect={setChosen}
              onRange={showFrom}
              className="flex-1"
              rowClassName="gap-2 px-3 text-sm"
            >
              {(index) => {
                const row = view.rows[index - view.start];
                return row && <Row row={row} />;
              }}
            </VirtualList>
          )}
        </Pane>
        {step ? (
          <ComparedStep step={step} summary={view} mappings={mappings} onIgnore={() => setChosen(selected)} />
        ) : (
          <Empty title="Choose a step" />
        )}
      </Split>
      {isAdjusting && (
        <RulesDialog
          summary={view}
          mappings={mappings}
          onMappings={setMappings}
          onClose={() => setIsAdjusting(false)}
        />
      )}
    </>
  );
}
