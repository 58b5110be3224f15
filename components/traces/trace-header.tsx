import { ChevronLeft, SquareCode } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { formatBytes, formatDateTime, formatDuration, plural } from '@/lib/format';
import { tryParseJson } from '@/lib/json/exact';
import { valueAt } from '@/lib/json/value';
import { lengthOfTrace, SOURCE_LABELS } from '@/lib/traces/wording';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApiAction } from '../api/hooks';
import { ExportMenu } from '../files/export-menu';
import { ReplayLinks } from '../replay/replay-links';
import { scriptsPath } from '../scripts/paths';
import { Badge } from '../ui/badge';
import { ButtonLink } from '../ui/button';
import { Toolbar } from '../ui/layout';
import { ProblemView } from '../ui/states';
import { DeleteButton, StarButton, StateBadge } from './trace-controls';

function NameBox({ name, onRename }: { name: string; onRename: (name: string) => void }): ReactNode {
  const [draft, setDraft] = useState(name);
  return (
    <input
      aria-label="Name of the trace"
      title="Rename"
      value={draft}
      maxLength={200}
      spellCheck={false}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => (draft.trim() && draft !== name ? onRename(draft) : setDraft(name))}
      onKeyDown={(event) => {
        if (event.key === 'Escape') setDraft(name);
        if (event.key === 'Enter' && !event.nativeEvent.isComposing) event.currentTarget.blur();
      }}
      className="field-sizing-content h-7 max-w-80 min-w-12 truncate rounded-md px-1.5 font-semibold hover:bg-hover"
    />
  );
}

function ScriptLink({ trace: { id, source, meta } }: { trace: TraceRow }): ReactNode {
  const servesScripts = valueAt(tryParseJson(meta ?? ''), 'servesScripts') === true;
  if (servesScripts) return null;
  const isRun = source === 'script';
  return (
    <ButtonLink href={scriptsPath({ from: id, ...(isRun && { run: id }) })} size="sm" icon={SquareCode}>
      {isRun ? 'Open the script' : 'Turn into a script'}
    </ButtonLink>
  );
}

export function TraceHeader({ trace }: { trace: TraceRow }): ReactNode {
  const router = useRouter();
  const rename = useApiAction('traces.label');
  const facts = [
    formatDateTime(trace.startedAt),
    formatDuration(lengthOfTrace(trace)),
    plural(trace.eventCount, 'event'),
    formatBytes(trace.bytes),
    trace.protocolVersion && `revision ${trace.protocolVersion}`,
    trace.id,
  ];
  return (
    <>
      <Toolbar className="gap-1.5 bg-surface pl-1.5">
        <ButtonLink href="/traces" variant="ghost" size="sm" icon={ChevronLeft}>
          All traces
        </ButtonLink>
        <h1 className="sr-only">{trace.name}</h1>
        <NameBox
          key={trace.name}
          name={trace.name}
          onRename={(name) => rename.mutate({ traceId: trace.id, name })}
        />
        <StarButton trace={trace} />
        <Badge>{SOURCE_LABELS[trace.source]}</Badge>
        <StateBadge trace={trace} />
        <span className="ml-1 min-w-0 flex-1 truncate text-xs text-faint tabular-nums">
          {facts.filter(Boolean).join(' · ')}
        </span>

        <ReplayLinks trace={trace} />
        <ScriptLink trace={trace} />
        <ExportMenu trace={trace} />
        <DeleteButton trace={trace} onDeleted={() => router.push('/traces')} />
      </Toolbar>
      {rename.error && <ProblemView problem={rename.error} className="m-3" />}
    </>
  );
}
