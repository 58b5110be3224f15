import { CornerLeftUp } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatBytes, formatDuration, plural } from '@/lib/format';
import { isFailure } from '@/lib/traces/call-status';
import { type CheckReport, RULES, type Violation } from '@/lib/traces/checks/rules';
import type { RowDetails } from '@/lib/traces/waterfall/details';
import { durationOf, sizeOf } from '@/lib/traces/waterfall/row';
import type { TraceRow } from '@/prisma-free-db/traces';
import { Button } from '../../ui/button';
import { Pane } from '../../ui/layout';
import { Notice } from '../../ui/states';
import { type Tab, Tabs } from '../../ui/tabs';
import { CallStatus } from '../call-status';
import { RowIcon } from '../waterfall/row-view';
import { useNotes } from '../waterfall/use-notes';
import { CallActions } from './call-actions';
import { HttpView } from './http-view';
import { LazyResult } from './lazy-result';
import { MessageView } from './message-view';
import { TimingView } from './timing-view';

type TabId = 'messages' | 'result' | 'http' | 'timing';

const REMEMBERED_AS = 'trace-details-tab';
const MAX_VIOLATIONS_SHOWN = 3;

function tabsFor({ row, exchanges }: RowDetails): Array<Tab<TabId>> {
  const tabs: Array<Tab<TabId> | false> = [
    row.bytes > 0 && { id: 'messages', label: row.call ? 'Messages' : 'Message' },
    row.call?.name != null && { id: 'result', label: 'Result' },
    exchanges.length > 0 && {
      id: 'http',
      label: 'HTTP',
      count: exchanges.length > 1 ? exchanges.length : undefined,
    },
    { id: 'timing', label: 'Timing' },
  ];
  return tabs.filter((tab) => tab !== false);
}

function Violations({ violations }: { violations: Violation[] }): ReactNode {
  return violations.slice(0, MAX_VIOLATIONS_SHOWN).map(({ rule, message }, index) => (
    <Notice key={index} tone="warn" className="text-xs">
      <b className="font-semibold">
        {RULES[rule].level.toUpperCase()} {rule}:
      </b>{' '}
      {RULES[rule].text} <span className="text-ink">{message}</span>
    </Notice>
  ));
}

interface DetailsProps {
  trace: TraceRow;
  details: RowDetails;
  report?: CheckReport;
  term?: string;
  onSelect: (seq: number) => void;
  /** More notices about this row. */
  children?: ReactNode;
}

export function Details({ trace, details, report, term, onSelect, children }: DetailsProps): ReactNode {
  const { row, masked, exchanges } = details;
  const { call, parent, seq } = row;
  const { tokens, violations = [] } = useNotes(trace.id, [seq], report).get(seq) ?? {};
  const [preferred, setPreferred] = useState(() => localStorage.getItem(REMEMBERED_AS));
  const tabs = tabsFor(details);
  const tab = (tabs.find(({ id }) => id === preferred) ?? tabs[0])?.id ?? 'timing';
  const choose = (id: TabId): void => {
    localStorage.setItem(REMEMBERED_AS, id);
    setPreferred(id);
  };
  const duration = call && durationOf(call);
  const facts = [
    call?.name && call.method,
    duration !== undefined && formatDuration(duration),
    row.bytes > 0 && formatBytes(sizeOf(row)),
    tokens !== undefined && `about ${plural(tokens, 'token')}`,
    row.bytes === 0 && row.preview,
  ];

  return (
    <Pane aria-label="Details">
      <header className="flex max-h-1/2 shrink-0 flex-col gap-2 overflow-auto px-3 pt-2.5 pb-1">
        <div>
          <div className="flex items-center gap-2">
            <RowIcon row={row} />
            <h2 className="truncate font-semibold">{row.title}</h2>
            {call && <CallStatus call={call} className="ml-auto text-sm font-medium" />}
            {parent && (
              <Button
                variant="ghost"
                size="sm"
                icon={CornerLeftUp}
                className="ml-auto max-w-1/2"
                onClick={() => onSelect(parent.seq)}
              >
                <span className="truncate">Part of {parent.title}</span>
              </Button>
            )}
          </div>
          <p className="truncate pl-5 text-xs text-faint tabular-nums">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        {call?.summary && isFailure(call) && <Notice tone="bad">{call.summary}</Notice>}
        <Violations violations={violations} />
        {children}
        {masked.length > 0 && (
          <p className="text-xs text-faint">Masked before it was stored: {masked.join(', ')}.</p>
        )}
        {call && <CallActions key={seq} trace={trace} call={call} />}
      </header>
      <Tabs label="Details" tabs={tabs} value={tab} onChange={choose} className="border-b px-3" />
      {tab === 'messages' && (
        <div className="flex min-h-0 flex-1 flex-col divide-y *:last:flex-[1.4]">
          <MessageView traceId={trace.id} seq={seq} label={call ? 'Request' : 'Message'} term={term} />
          {call?.responseSeq && (
            <MessageView traceId={trace.id} seq={call.responseSeq} label="Response" term={term} />
          )}
        </div>
      )}
      {tab === 'result' && <LazyResult traceId={trace.id} seq={seq} />}
      {tab === 'http' && <HttpView exchanges={exchanges} />}
      {tab === 'timing' && (
        <TimingView details={details} startedAt={trace.startedAt} tokens={tokens} onSelect={onSelect} />
      )}
    </Pane>
  );
}
