import clsx from 'clsx';
import { ShieldBan, Undo2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import type { ToolCost } from '@/lib/cost/pricing';
import type { CostView } from '@/lib/cost/stored/workspace';
import { formatCount, plural } from '@/lib/format';
import { Button, ButtonLink } from '../ui/button';
import { SearchInput } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Empty } from '../ui/states';
import { useRowWindow } from '../ui/use-row-window';
import { useUrlState } from '../ui/use-url-state';
import { ROW_GRID, ROW_HEIGHT, ToolRow, WIDE_ONLY } from './tool-row';
import type { WhatIf } from './use-what-if';

interface Column {
  id: string;
  label: string;
  /** Figures sort largest first. A column without one sorts by name. */
  figure?: (tool: ToolCost) => number;
  className: string;
}

const COLUMNS: Column[] = [
  { id: 'name', label: 'Tool', className: '' },
  { id: 'tokens', label: 'Tokens', figure: ({ tokens }) => tokens, className: '' },
  {
    id: 'description',
    label: 'Descr.',
    figure: ({ parts }) => parts.description,
    className: `${WIDE_ONLY} text-right`,
  },
  {
    id: 'parameters',
    label: 'Params',
    figure: ({ parts }) => parts.parameters,
    className: `${WIDE_ONLY} text-right`,
  },
  {
    id: 'structure',
    label: 'Schema',
    figure: ({ parts }) => parts.structure,
    className: `${WIDE_ONLY} text-right`,
  },
  {
    id: 'length',
    label: 'Descr. chars',
    figure: ({ descriptionChars }) => descriptionChars,
    className: 'text-right',
  },
];

/** An address longer than this would be refused by the server. */
const MAX_LINK_CHARS = 12_000;

/** `sort` is a column's id, with `-` before it for the other way round. */
function arrange(tools: ToolCost[], filter: string, sort: string): ToolCost[] {
  const term = filter.trim().toLowerCase();
  const { figure } = COLUMNS.find(({ id }) => id === sort.replace('-', '')) ?? {};
  const rows = tools
    .filter(({ server, name }) => `${server} ${name}`.toLowerCase().includes(term))
    .sort((a, b) => (figure ? figure(b) - figure(a) : Number(a.name > b.name) - Number(a.name < b.name)));
  return sort.startsWith('-') ? rows.reverse() : rows;
}

function ColumnHeader({
  column,
  sort,
  onSort,
}: {
  column: Column;
  sort: string;
  onSort: (sort: string) => void;
}): ReactNode {
  const { id, label, figure, className } = column;
  const isSorted = sort.replace('-', '') === id;
  const direction = sort.startsWith('-') === Boolean(figure) ? 'ascending' : 'descending';
  return (
    <span role="columnheader" aria-sort={isSorted ? direction : undefined} className={className}>
      <button
        type="button"
        onClick={() => onSort(sort === id ? `-${id}` : id)}
        className="caption cursor-pointer whitespace-nowrap hover:text-ink"
      >
        {label}
        {isSorted && <span aria-hidden>{direction === 'ascending' ? ' ↑' : ' ↓'}</span>}
      </button>
    </span>
  );
}

function WhatIfBar({ whatIf: { hidden, descriptions, reset } }: { whatIf: WhatIf }): ReactNode {
  if (hidden.length + descriptions.length === 0)
    return <span className="truncate text-xs text-faint">Untick a tool to see what it saves</span>;
  const href = `/hosts?view=rules&deny=${encodeURIComponent(JSON.stringify(hidden))}`;
  const changes = [
    hidden.length > 0 && `${formatCount(hidden.length)} off`,
    descriptions.length > 0 && `${formatCount(descriptions.length)} edited`,
  ];
  return (
    <>
      <span className="text-xs whitespace-nowrap text-muted">{changes.filter(Boolean).join(', ')}</span>
      <Button size="sm" variant="ghost" icon={Undo2} onClick={reset}>
        Reset
      </Button>
      {href.length > MAX_LINK_CHARS && (
        <span className="truncate text-xs text-faint">Too many to pass to Hosts</span>
      )}
      {hidden.length > 0 && href.length <= MAX_LINK_CHARS && (
        <ButtonLink size="sm" icon={ShieldBan} href={href}>
          Write rules
        </ButtonLink>
      )}
    </>
  );
}

interface ToolTableProps {
  view: CostView;
  whatIf: WhatIf;
  selected?: ToolCost;
  onSelect: (tool: ToolCost) => void;
}

export function ToolTable({
  view: { tools, servers },
  whatIf,
  selected,
  onSelect,
}: ToolTableProps): ReactNode {
  const [filter, setFilter] = useUrlState('q');
  const [sort, setSort] = useUrlState('sort', 'tokens');
  const rows = useMemo(() => arrange(tools, filter, sort), [tools, filter, sort]);
  const scale = useMemo(() => tools.reduce((most, { tokens }) => Math.max(most, tokens), 1), [tools]);
  const { scroller, onScroll, height, start, end, offset, rowsInView, reveal } = useRowWindow(
    rows.length,
    ROW_HEIGHT,
  );
  const position = selected ? rows.indexOf(selected) : -1;
  const revealRow = useEffectEvent(reveal);
  useEffect(() => {
    if (position >= 0) revealRow(position);
  }, [position]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsInView,
      PageUp: -rowsInView,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    const next = step && rows[Math.min(rows.length - 1, Math.max(0, position + step))];
    if (next) onSelect(next);
    else if (event.key === ' ' && selected && event.target === event.currentTarget)
      whatIf.setOn([selected], !whatIf.isOn(selected));
    else return;
    event.preventDefault();
  };

  return (
    <Pane aria-label="Tools" className="@container">
      <Toolbar>
        <SearchInput
          label="Filter tools"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          className="w-52 shrink-0"
        />
        {rows.length < tools.length && (
          <span className="text-xs whitespace-nowrap text-faint">
            {formatCount(tools.length - rows.length)} hidden
          </span>
        )}
        <span className="flex-1" />
        <WhatIfBar whatIf={whatIf} />
      </Toolbar>
      <div
        role="grid"
        aria-label="Tokens of each tool"
        aria-rowcount={rows.length + 1}
        className="flex min-h-0 flex-1 flex-col"
      >
        <div
          role="row"
          aria-rowindex={1}
          className={clsx(ROW_GRID, 'h-7 shrink-0 overflow-hidden border-b [scrollbar-gutter:stable]')}
        >
          <span role="columnheader" className="flex">
            <input
              type="checkbox"
              aria-label={`Include all ${plural(rows.length, 'tool')} shown`}
              checked={rows.every(whatIf.isOn)}
              onChange={({ target }) => whatIf.setOn(rows, target.checked)}
              className="size-3.5 accent-accent"
            />
          </span>
          {COLUMNS.map((column) => (
            <ColumnHeader key={column.id} column={column} sort={sort} onSort={setSort} />
          ))}
        </div>
        <div
          ref={scroller}
          role="rowgroup"
          aria-label="Tools. Arrow keys move, and Space ticks."
          tabIndex={0}
          onScroll={onScroll}
          onKeyDown={onKeyDown}
          className={clsx(
            'min-h-0 overflow-auto [overflow-anchor:none] [scrollbar-gutter:stable]',
            rows.length > 0 && 'flex-1',
          )}
        >
          <div style={{ height, paddingTop: offset }} className="overflow-y-clip">
            {rows.slice(start, end).map((tool, index) => (
              <ToolRow
                key={start + index}
                tool={tool}
                rowIndex={start + index + 2}
                scale={scale}
                showsServer={servers.length > 1}
                isSelected={tool === selected}
                whatIf={whatIf}
                onSelect={() => onSelect(tool)}
              />
            ))}
          </div>
        </div>
      </div>
      {rows.length === 0 && (
        <div className="flex-[9]">
          <Empty title={filter ? 'No tool matches' : 'No tools are listed'}>
            {filter ? 'Change or clear the filter.' : 'Choose another server.'}
          </Empty>
        </div>
      )}
    </Pane>
  );
}
