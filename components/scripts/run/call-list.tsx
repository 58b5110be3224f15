import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { formatCount, formatDuration, plural } from '@/lib/format';
import type { ScriptCall } from '@/lib/scripts/report';
import { useApi } from '../../api/hooks';
import { tracePath } from '../../traces/paths';
import { Badge, type Tone } from '../../ui/badge';
import { ButtonLink } from '../../ui/button';
import { ProblemView } from '../../ui/states';
import { useUrlState } from '../../ui/use-url-state';
import { VirtualList } from '../../ui/virtual-list';

/** Windows begin at multiples of this, so that scrolling by a few rows asks for nothing. */
const STEP = 100;

const TONES: Record<ScriptCall['outcome'], Tone> = {
  running: 'info',
  confirmed: 'good',
  failed: 'bad',
  unknown: 'warn',
};

interface CallListProps {
  traceId: string;
  count: number;
  isRunning: boolean;
  onShowLine?: (line: number) => void;
}

function CallRow({ call }: { call: ScriptCall }): ReactNode {
  const { number, outcome, server, tool, preview, message, tokens } = call;
  return (
    <>
      <span className="min-w-3 shrink-0 text-right text-xs text-faint">{number}</span>
      <Badge tone={TONES[outcome]} className="w-18 justify-center">
        {outcome === 'running' && call.seq === undefined ? 'waiting' : outcome}
      </Badge>
      <span className="max-w-[60%] shrink-0 truncate font-medium">
        <span className="font-normal text-faint">{server}/</span>
        {tool}
      </span>
      <span className="flex-1 truncate font-mono text-xs text-faint">{message ?? preview}</span>
      {tokens > 0 && <span className="shrink-0 text-xs text-muted">{formatCount(tokens)}</span>}
    </>
  );
}

function CallDetails({ traceId, call }: { traceId: string; call: ScriptCall }): ReactNode {
  const { number, line, durationMs, tokens, seq, message } = call;
  const facts = [
    `Call ${number}`,
    line !== undefined && `line ${line}`,
    durationMs !== undefined && formatDuration(durationMs),
    tokens > 0 && `about ${plural(tokens, 'token')}`,
    call.heldBack && 'not sent',
  ];
  return (
    <div
      role="group"
      aria-label="Call"
      tabIndex={0}
      className="max-h-1/2 shrink-0 overflow-auto border-t px-3 py-1.5"
    >
      <div className="flex min-h-6 items-center justify-between gap-2 text-xs text-faint tabular-nums">
        {facts.filter(Boolean).join(' · ')}
        {seq !== undefined && (
          <ButtonLink href={tracePath(traceId, { seq })} size="sm" className="text-ink">
            See its messages
          </ButtonLink>
        )}
      </div>
      {message && <p className="text-sm whitespace-pre-wrap wrap-anywhere">{message}</p>}
    </div>
  );
}

/** Every call of a run, as it is made. Only those in view are fetched. */
export function CallList({ traceId, count, isRunning, onShowLine }: CallListProps): ReactNode {
  const router = useRouter();
  const [top, setTop] = useState(0);
  const start = Math.max(0, Math.floor(top / STEP) - 1) * STEP;
  const { data: calls = [], error } = useApi(
    'scripts.calls',
    { traceId, start, count: 3 * STEP },
    { topics: ['scripts', 'traces'], keepPrevious: true, gcTime: 2000 },
  );
  const at = (index: number): ScriptCall | undefined => calls[index + 1 - (calls[0]?.number ?? 1)];
  const [inUrl, setInUrl] = useUrlState('call');
  const selected = /^[1-9]\d{0,5}$/.test(inUrl) ? Number(inUrl) - 1 : undefined;
  const chosen = selected === undefined ? undefined : at(selected);
  const select = (index: number): void => {
    setInUrl(String(index + 1));
    const line = at(index)?.line;
    if (line !== undefined) onShowLine?.(line);
  };
  return (
    <div className="flex min-w-0 flex-3 flex-col">
      <div className="flex shrink-0 items-baseline justify-between px-3 pt-2 pb-1">
        <h2 className="caption">Calls</h2>
        {count > 0 && <span className="text-xs text-faint">~Tokens</span>}
      </div>
      {error && <ProblemView problem={error} className="mx-3" />}
      {count === 0 ? (
        <p className="px-3 text-sm text-faint">{isRunning ? 'None yet.' : 'No tool was called.'}</p>
      ) : (
        <VirtualList
          label="Calls"
          count={count}
          rowHeight={26}
          selected={selected}
          follow={isRunning}
          onRange={setTop}
          onSelect={select}
          onOpen={(index) => router.push(tracePath(traceId, { seq: at(index)?.seq }))}
          className="flex-1 text-sm tabular-nums"
          rowClassName="gap-2 px-3"
        >
          {(index) => {
            const call = at(index);
            return call ? <CallRow call={call} /> : <span className="h-2 w-1/3 rounded-full bg-hover" />;
          }}
        </VirtualList>
      )}
      {chosen && <CallDetails traceId={traceId} call={chosen} />}
    </div>
  );
}
