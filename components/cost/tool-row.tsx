import clsx from 'clsx';
import type { ReactNode } from 'react';
import { LONG_DESCRIPTION_CHARS } from '@/lib/cost/hosts/profiles';
import type { ToolCost } from '@/lib/cost/pricing';
import { cutChars } from '@/lib/cost/wording';
import { formatCount } from '@/lib/format';
import { Badge } from '../ui/badge';
import { ShareBar } from '../ui/bars';
import { PartsBar } from './parts';
import type { WhatIf } from './use-what-if';

export const ROW_HEIGHT = 28;
export const ROW_GRID =
  'grid grid-cols-[14px_minmax(0,1fr)_9rem_8.5rem] items-center gap-x-3 px-3 @2xl:grid-cols-[14px_minmax(0,1fr)_9rem_repeat(3,4.75rem)_8.5rem]';
/** The parts have columns of their own only where there is room. */
export const WIDE_ONLY = 'hidden @2xl:block';

interface ToolRowProps {
  tool: ToolCost;
  rowIndex: number;
  /** The largest tool's tokens. */
  scale: number;
  showsServer: boolean;
  isSelected: boolean;
  whatIf: WhatIf;
  onSelect: () => void;
}

function DescriptionLength({ tool }: { tool: ToolCost }): ReactNode {
  const { descriptionChars, descriptionLimit } = tool;
  const limit = descriptionLimit ?? LONG_DESCRIPTION_CHARS;
  const cut = cutChars(tool);
  const title = descriptionLimit
    ? `The host keeps ${formatCount(limit)} characters`
    : `Some hosts keep only ${formatCount(limit)} characters`;
  return (
    <span role="gridcell" title={title} className="flex items-center justify-end gap-2">
      {formatCount(descriptionChars)}
      {descriptionChars > limit ? (
        <Badge tone="warn" className="w-16 justify-center">
          {cut > 0 ? `${formatCount(cut)} cut` : 'long'}
        </Badge>
      ) : (
        <ShareBar share={descriptionChars / limit} className="w-16" />
      )}
    </span>
  );
}

export function ToolRow({
  tool,
  rowIndex,
  scale,
  showsServer,
  isSelected,
  whatIf,
  onSelect,
}: ToolRowProps): ReactNode {
  const { server, name, parts, tokens, state } = tool;
  const isOn = whatIf.isOn(tool);
  return (
    <div
      role="row"
      aria-rowindex={rowIndex}
      aria-selected={isSelected}
      onClick={onSelect}
      style={{ height: ROW_HEIGHT }}
      className={clsx(
        ROW_GRID,
        'cursor-pointer text-sm tabular-nums',
        isSelected ? 'bg-accent-soft' : 'hover:bg-hover',
        !isOn && 'text-faint',
      )}
    >
      <span role="gridcell" className="flex">
        <input
          type="checkbox"
          aria-label={`Include ${name}`}
          tabIndex={-1}
          checked={isOn}
          onClick={(event) => event.stopPropagation()}
          onChange={({ target }) => whatIf.setOn([tool], target.checked)}
          className="size-3.5 accent-accent"
        />
      </span>
      <span role="gridcell" className="flex min-w-0 items-center gap-2">
        <span title={tool.modelName} className={clsx('truncate font-mono text-xs', !isOn && 'line-through')}>
          {name || '(no name)'}
        </span>
        {showsServer && <span className="shrink-[9] truncate text-xs text-faint">{server}</span>}
        {state === 'dropped' && <Badge tone="bad">dropped</Badge>}
        {state === 'upfront' && tool.descriptionLimit !== undefined && <Badge>up front</Badge>}
        {whatIf.editOf(tool) !== undefined && <Badge tone="accent">edited</Badge>}
      </span>
      <span role="gridcell" className="flex items-center gap-2">
        <span className="w-14 shrink-0 text-right font-medium">{formatCount(tokens)}</span>
        <span className="flex-1">
          <span className="block min-w-0.5" style={{ width: `${(tokens / scale) * 100}%` }}>
            <PartsBar parts={parts} className="h-2.5 rounded-xs" />
          </span>
        </span>
      </span>
      {(['description', 'parameters', 'structure'] as const).map((part) => (
        <span key={part} role="gridcell" className={clsx(WIDE_ONLY, 'text-right text-muted')}>
          {formatCount(parts[part])}
        </span>
      ))}
      <DescriptionLength tool={tool} />
    </div>
  );
}
