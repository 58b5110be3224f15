import type { UseQueryResult } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { LoupeError } from '@/lib/errors';
import { formatCount, plural } from '@/lib/format';
import { type BrokenRule, type CheckReport, RULES } from '@/lib/traces/checks/rules';
import { verdictOf } from '@/lib/traces/wording';
import { Badge } from '../ui/badge';
import { ProgressBar } from '../ui/bars';
import { Button } from '../ui/button';
import { Card } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { EventButton } from './section';

const SHOWN_AT_FIRST = 5;

interface Choice {
  selected?: number;
  onSelect: (seq: number) => void;
}

function RuleCard({ broken, selected, onSelect }: { broken: BrokenRule } & Choice): ReactNode {
  const { rule, level, count, violations } = broken;
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? violations : violations.slice(0, SHOWN_AT_FIRST);
  return (
    <Card role="group" aria-label={rule}>
      <div className="border-b px-3 py-2">
        <h3 className="flex items-center gap-2">
          <Badge tone={level === 'must' ? 'bad' : 'warn'}>{level.toUpperCase()}</Badge>
          <span className="font-mono text-sm font-medium">{rule}</span>
          <span className="ml-auto text-xs text-faint">{plural(count, 'time')}</span>
        </h3>
        <p className="mt-1 text-sm text-muted">{RULES[rule].text}</p>
      </div>
      <div className="p-1.5">
        {shown.map(({ seq, message }, index) => (
          <EventButton key={index} isCurrent={seq === selected} onClick={() => onSelect(seq)}>
            <span className="shrink-0 text-xs text-faint tabular-nums">Event {formatCount(seq)}</span>
            <span className="min-w-0 wrap-anywhere">{message}</span>
          </EventButton>
        ))}
        {shown.length < violations.length && (
          <Button variant="ghost" size="sm" onClick={() => setShowsAll(true)}>
            Show {count > violations.length ? 'the first' : 'all'} {violations.length}
          </Button>
        )}
      </div>
    </Card>
  );
}

export default function ChecksView({
  check,
  ...choice
}: { check: UseQueryResult<CheckReport, LoupeError> } & Choice): ReactNode {
  const { data: report, error } = check;
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!report) return <Loading>Checking…</Loading>;
  if (report.progress === 1 && report.rules.length === 0)
    return (
      <Empty icon={ShieldCheck} title={verdictOf(report)}>
        The server was held to {Object.keys(RULES).length} rules of the protocol. Run the same checks in CI
        with <code className="whitespace-nowrap">mcp-loupe traces check</code>.
      </Empty>
    );
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto p-3">
      {report.progress < 1 && (
        <ProgressBar label="Checked so far" share={report.progress} className="shrink-0" />
      )}
      <p className="text-sm text-muted">
        {verdictOf(report)} {report.progress < 1 && 'Still checking…'}
      </p>
      {report.rules.map((broken) => (
        <RuleCard key={broken.rule} broken={broken} {...choice} />
      ))}
    </div>
  );
}
