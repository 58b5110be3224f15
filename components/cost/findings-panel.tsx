import { BellOff, ChevronRight, CircleCheck } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import type { Finding, FindingGroup } from '@/lib/cost/findings/finding';
import { RULES, type RuleId, type Severity } from '@/lib/cost/findings/rules';
import type { CostView } from '@/lib/cost/stored/workspace';
import { formatCount } from '@/lib/format';
import { Badge, type Tone } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Empty } from '../ui/states';
import type { ToolKey } from './use-what-if';

const TONES: Record<Severity, Tone> = { error: 'bad', warning: 'warn', info: 'neutral' };
const FIRST_SHOWN = 3;

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <Badge tone={TONES[severity]}>{severity}</Badge>;
}

export function Saving({ tokens }: { tokens?: number }): ReactNode {
  return tokens ? (
    <span className="shrink-0 text-xs font-medium text-good tabular-nums">saves {formatCount(tokens)}</span>
  ) : null;
}

export function FindingText({ finding: { message, pointer, call } }: { finding: Finding }): ReactNode {
  return (
    <p className="text-sm text-muted wrap-anywhere">
      {message} {pointer && <code className="text-xs text-faint">{pointer}</code>}
      {call && (
        <Link href={`/traces?id=${call.traceId}&seq=${call.seq}`} prefetch={false} className="link">
          Open the call
        </Link>
      )}
    </p>
  );
}

interface GroupProps {
  group: FindingGroup;
  showsServer: boolean;
  onMute: () => void;
  onSelect: (tool: ToolKey) => void;
}

function Group({ group, showsServer, onMute, onSelect }: GroupProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const { title, category, severity, count, fix, isSafe, findings } = group;
  const shown = isWhole ? findings : findings.slice(0, FIRST_SHOWN);
  return (
    <section aria-label={title} className="flex flex-col gap-1.5 border-b px-3 py-2.5">
      <header className="flex items-center gap-2">
        <SeverityBadge severity={severity} />
        <h2 className="truncate text-sm font-semibold">{title}</h2>
        <span className="flex-1 truncate text-xs text-faint">
          {count > 1 ? `${category} · ${formatCount(count)}` : category}
        </span>
        <Saving tokens={group.tokensSaved} />
        <IconButton icon={BellOff} label={`Mute ${title}`} onClick={onMute} />
      </header>
      <p className="text-sm">
        {fix} {isSafe && <span className="text-faint">Export can do this for you.</span>}
      </p>
      <ul className="flex flex-col gap-1.5 border-l-2 pl-2.5">
        {shown.map((finding, index) => {
          const { server, tool } = finding;
          return (
            <li key={index}>
              <div className="flex items-baseline gap-2">
                {tool && (
                  <button
                    type="button"
                    className="link truncate font-mono text-xs"
                    onClick={() => onSelect({ server, name: tool })}
                  >
                    {tool}
                  </button>
                )}
                <span className="flex-1 truncate text-xs text-faint">{(showsServer || !tool) && server}</span>
                {count > 1 && <Saving tokens={finding.tokensSaved} />}
              </div>
              <FindingText finding={finding} />
            </li>
          );
        })}
      </ul>
      {shown.length < findings.length && (
        <Button
          size="sm"
          variant="ghost"
          icon={ChevronRight}
          className="self-start"
          onClick={() => setWhole(true)}
        >
          Show {formatCount(findings.length - shown.length)} more
        </Button>
      )}
      {isWhole && count > findings.length && (
        <p className="text-xs text-faint">An exported report has all {formatCount(count)}.</p>
      )}
    </section>
  );
}

interface FindingsPanelProps {
  view: CostView;
  muted: RuleId[];
  onMute: (rules: RuleId[]) => void;
  onSelect: (tool: ToolKey) => void;
}

export function FindingsPanel({
  view: { groups, servers },
  muted,
  onMute,
  onSelect,
}: FindingsPanelProps): ReactNode {
  return (
    <>
      <div className="min-h-0 flex-1 overflow-auto">
        {groups.length === 0 && (
          <Empty icon={CircleCheck} title="No findings">
            Loupe looked for waste, design faults, caching problems and hidden instructions.
          </Empty>
        )}
        {groups.map((group) => (
          <Group
            key={group.rule}
            group={group}
            showsServer={servers.length > 1}
            onMute={() => onMute([...muted, group.rule])}
            onSelect={onSelect}
          />
        ))}
      </div>
      {muted.length > 0 && (
        <div className="flex shrink-0 flex-wrap items-center gap-1 border-t px-3 py-1.5 text-xs text-faint">
          Muted:
          {muted.map((rule) => (
            <Button
              key={rule}
              size="sm"
              variant="ghost"
              icon={BellOff}
              aria-label={`Unmute ${RULES[rule].title}`}
              title="Unmute"
              onClick={() => onMute(muted.filter((other) => other !== rule))}
            >
              {RULES[rule].title}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
