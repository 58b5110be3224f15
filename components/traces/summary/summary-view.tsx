import type { ReactNode } from 'react';
import { sumOf } from '@/lib/cost/pricing';
import { formatCount, plural } from '@/lib/format';
import type { TraceSummary } from '@/lib/traces/summary/summary';
import { tokenCaveat } from '@/lib/traces/wording';
import { ProgressBar, ShareBar } from '../../ui/bars';
import { Card } from '../../ui/layout';
import { Loading, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { EventButton, None, Section } from '../section';
import { useSliced } from '../use-sliced';
import { GrowthChart } from './growth-chart';
import { ToolTable } from './tool-table';

function Figure({ label, value, note }: { label: string; value: number; note: string }): ReactNode {
  return (
    <div className="min-w-0 flex-1 px-3 py-2">
      <p className="truncate text-xs text-faint">{label}</p>
      <p className="text-lg font-semibold tabular-nums">{formatCount(value)}</p>
      <p className="truncate text-xs text-muted">{note}</p>
    </div>
  );
}

function NeverCalled({
  summary: { neverCalled, listedTools, progress },
}: {
  summary: TraceSummary;
}): ReactNode {
  if (progress < 1) return <None>Known once the whole trace is read.</None>;
  if (listedTools === 0) return <None>The trace holds no tool list.</None>;
  if (neverCalled.length === 0) return <None>Every listed tool was called.</None>;
  const most = neverCalled[0]?.tokens || 1;
  return (
    <VirtualList
      label="Tools never called"
      count={neverCalled.length}
      rowHeight={24}
      className="max-h-60 text-sm"
      rowClassName="gap-3"
    >
      {(index) => {
        const { name, tokens = 0 } = neverCalled[index] ?? {};
        return (
          <>
            <span className="flex-1 truncate">{name}</span>
            <span className="text-muted tabular-nums">{formatCount(tokens)}</span>
            <ShareBar share={tokens / most} className="w-[11%]" />
          </>
        );
      }}
    </VirtualList>
  );
}

interface SummaryViewProps {
  traceId: string;
  selected?: number;
  onSelect: (seq: number) => void;
  onPickTool: (tool: string) => void;
}

export default function SummaryView({
  traceId,
  selected,
  onSelect,
  onPickTool,
}: SummaryViewProps): ReactNode {
  const { data: summary, error } = useSliced('traces.summary', { traceId });
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!summary) return <Loading>Counting…</Loading>;
  const { tools, tokens, growth, oversized, oversizedCount, neverCalled, listedTools, progress } = summary;
  const unused = sumOf(neverCalled, (tool) => tool.tokens);
  return (
    <div role="group" aria-label="Summary" tabIndex={0} className="min-h-0 flex-1 overflow-auto">
      <div className="flex flex-col gap-6 p-4">
        {progress < 1 && <ProgressBar label="Counted so far" share={progress} />}
        <Card className="flex divide-x">
          <Figure
            label="Tool calls"
            value={sumOf(tools, (tool) => tool.calls)}
            note={plural(
              sumOf(tools, (tool) => tool.errors),
              'error',
            )}
          />
          <Figure
            label="Tokens in context"
            value={tokens.listing + tokens.arguments + tokens.results}
            note={`${formatCount(tokens.arguments)} of arguments`}
          />
          <Figure
            label="From results"
            value={tokens.results}
            note={`${formatCount(oversizedCount)} over a limit`}
          />
          <Figure
            label="From definitions"
            value={tokens.listing}
            note={`${formatCount(unused)} never used`}
          />
        </Card>
        <Section title="Tools">
          {tools.length > 0 ? (
            <ToolTable tools={tools} onPick={onPickTool} />
          ) : (
            <None>No tool was called.</None>
          )}
        </Section>
        {growth.length > 0 && (
          <Section title="Context growth" aside="tokens">
            <div className="pt-2">
              <GrowthChart points={growth} base={tokens.listing} onSelect={onSelect} />
            </div>
          </Section>
        )}
        <Section
          title="Over a host's limit"
          aside={
            oversizedCount > oversized.length &&
            `the largest ${oversized.length} of ${formatCount(oversizedCount)}`
          }
        >
          {oversized.length === 0 && <None>Every result would reach the model whole.</None>}
          {oversized.map(({ seq, tool, tokens: size, verdicts }) => (
            <EventButton key={seq} isCurrent={seq === selected} onClick={() => onSelect(seq)}>
              <span className="max-w-1/3 shrink-0 truncate font-medium">{tool}</span>
              <span className="shrink-0 text-warn tabular-nums">{plural(size, 'token')}</span>
              <span className="text-muted">{verdicts.join(' ')}</span>
            </EventButton>
          ))}
        </Section>
        <Section
          title="Listed, and never called"
          aside={
            neverCalled.length > 0 &&
            `${formatCount(neverCalled.length)} of ${plural(listedTools, 'tool')}, ${plural(unused, 'token')}`
          }
        >
          <NeverCalled summary={summary} />
        </Section>
        <p className="text-xs text-faint">{tokenCaveat()}</p>
      </div>
    </div>
  );
}
