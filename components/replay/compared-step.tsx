import { EyeOff, Link2 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/format';
import type { Mapping } from '@/lib/replay/mappings';
import {
  type ComparisonSummary,
  type Difference,
  EXCUSE_LABELS,
  type Side,
  type StepReport,
  stepTitle,
} from '@/lib/replay/report';
import { useApi, useApiAction } from '../api/hooks';
import { DiffEditor } from '../editor/diff-editor';
import { tracePath } from '../traces/paths';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Loading, Notice, ProblemView } from '../ui/states';
import { Figures, StatusBadge } from './figures';

function DifferenceLine({
  difference,
  onIgnore,
}: {
  difference: Difference;
  onIgnore: () => void;
}): ReactNode {
  const { path, kind, before, after, excuse, note } = difference;
  return (
    <li className="flex items-start gap-2 border-b px-3 py-1.5 last:border-0">
      <div className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">
        <p className="font-medium">{path}</p>
        <p className="text-muted">
          {before !== undefined && (
            <del className={excuse ? 'no-underline' : 'text-bad no-underline'}>{before}</del>
          )}
          {kind === 'changed' && ' → '}
          {after !== undefined && (
            <ins className={excuse ? 'no-underline' : 'text-good no-underline'}>{after}</ins>
          )}
          {note && <span className="font-sans"> ({note})</span>}
        </p>
      </div>
      <Badge tone={excuse ? 'neutral' : 'warn'} className="mt-0.75">
        {excuse ? EXCUSE_LABELS[excuse] : kind}
      </Badge>
      {!excuse && (
        <Button
          size="sm"
          variant="ghost"
          icon={EyeOff}
          aria-label={`Ignore ${path}`}
          title="Saves a rule for this tool"
          onClick={onIgnore}
        >
          Ignore
        </Button>
      )}
    </li>
  );
}

function SideHeading({ label, side, seq }: { label: string; side: Side; seq?: number }): ReactNode {
  return (
    <p className="min-w-0 flex-1 truncate px-3 py-1 text-xs text-faint">
      <span className="caption mr-2">{label}</span>
      <Link href={tracePath(side.traceId, { seq })} prefetch={false} className="link">
        {side.name}
      </Link>
      {side.protocolVersion && ` · ${side.protocolVersion}`}
    </p>
  );
}

interface ComparedStepProps {
  step: StepReport;
  summary: ComparisonSummary;
  mappings: Mapping[];
  onIgnore: () => void;
}

export function ComparedStep({
  step,
  summary: { before, after },
  mappings,
  onIgnore,
}: ComparedStepProps): ReactNode {
  const { data: sides, error } = useApi(
    'replay.sides',
    { before: before.traceId, after: after.traceId, mappings, step: step.step },
    { keepPrevious: true, gcTime: 0 },
  );
  const saveRule = useApiAction('replay.saveRule');
  const ignore = ({ path }: Difference): void => {
    onIgnore();
    saveRule.mutate({ serverName: before.serverName, rule: `${step.name ?? step.method}:${path}` });
  };
  const unlisted = step.changeCount + step.excusedCount - step.differences.length;
  const swapped = step.links.filter(({ recorded, live }) => recorded !== live);
  return (
    <Pane aria-label="Compared step">
      <Toolbar>
        <StatusBadge status={step.status} />
        <h2 className="min-w-0 flex-1 truncate text-sm font-medium">
          {step.step}. {stepTitle(step)} {step.isEdited && <Badge tone="warn">edited</Badge>}
        </h2>
        <Figures {...step} />
      </Toolbar>
      {step.reason && (
        <Notice tone={step.status === 'failed' ? 'bad' : 'neutral'} className="shrink-0 rounded-none">
          {step.reason}
        </Notice>
      )}
      {saveRule.error && <ProblemView problem={saveRule.error} className="m-3" />}
      {swapped.length + step.differences.length > 0 && (
        <ul aria-label="Differences" tabIndex={0} className="max-h-[40%] shrink-0 overflow-auto border-b">
          {swapped.slice(0, 50).map(({ path, fromStep, recorded, live }) => (
            <li key={path} className="flex gap-2 border-b px-3 py-1.5 text-xs wrap-anywhere">
              <Link2 size={14} aria-hidden className="shrink-0 text-info" />
              <span>
                <code>{path}</code> was sent as <code>{live}</code> from step {fromStep}, in place of{' '}
                <code>{recorded}</code>
              </span>
            </li>
          ))}
          {step.differences.map((difference, index) => (
            <DifferenceLine key={index} difference={difference} onIgnore={() => ignore(difference)} />
          ))}
          {unlisted > 0 && (
            <li className="px-3 py-1.5 text-xs text-faint">
              And {formatCount(unlisted)} more, which show below.
            </li>
          )}
        </ul>
      )}
      <div className="flex shrink-0 border-b bg-sunken">
        <SideHeading label="Before" side={before} seq={step.seq.before} />
        <SideHeading label="After" side={after} seq={step.seq.after} />
      </div>
      {sides?.isCut && (
        <Notice className="shrink-0 rounded-none">
          Only the first 2 million characters are shown. All were compared.
        </Notice>
      )}
      {error && <ProblemView problem={error} className="m-3" />}
      {sides ? (
        <DiffEditor label="Result" before={sides.before} after={sides.after} className="flex-1" />
      ) : (
        !error && <Loading />
      )}
    </Pane>
  );
}
