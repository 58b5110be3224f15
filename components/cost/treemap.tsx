import clsx from 'clsx';
import { type HierarchyRectangularNode, hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { groupBy } from '@/lib/cost/findings/finding';
import { isSent, PARTS, type Part, sumOf, type ToolCost } from '@/lib/cost/pricing';
import { formatCount, plural } from '@/lib/format';
import { Empty } from '../ui/states';
import { PartsBar, PartsLegend } from './parts';

/** Tools under this share of the whole would be specks, and are drawn together. */
const SMALLEST_SHARE = 1 / 400;
/** Laid out this much narrower and then stretched, tiles come out wide enough for a name. */
const STRETCH = 2;
const SERVER_LABEL_HEIGHT = 18;

interface Tile {
  label: string;
  parts?: Record<Part, number>;
  tool?: ToolCost;
  children?: Tile[];
}

type Placed = HierarchyRectangularNode<Tile>;

function totalParts(tools: ToolCost[]): Record<Part, number> {
  const totals = PARTS.map((part) => [part, sumOf(tools, ({ parts }) => parts[part])]);
  return Object.fromEntries(totals);
}

function tilesOf(tools: ToolCost[], smallest: number): Tile[] {
  const tiles: Tile[] = tools
    .filter(({ tokens }) => tokens >= smallest)
    .map((tool) => ({ label: tool.name, parts: tool.parts, tool }));
  const rest = tools.filter(({ tokens }) => tokens < smallest);
  return rest.length > 0
    ? [...tiles, { label: plural(rest.length, 'small tool'), parts: totalParts(rest) }]
    : tiles;
}

function layOut(tools: ToolCost[], width: number, height: number): Placed {
  const smallest = sumOf(tools, ({ tokens }) => tokens) * SMALLEST_SHARE;
  const servers = [...groupBy(tools, ({ server }) => server)].map(([label, own]) => ({
    label,
    children: tilesOf(own, smallest),
  }));
  const root = hierarchy<Tile>({ label: '', children: servers })
    .sum(({ parts }) => (parts ? sumOf(PARTS, (part) => parts[part]) : 0))
    .sort((a, b) => Number(!a.data.tool) - Number(!b.data.tool) || (b.value ?? 0) - (a.value ?? 0));
  return treemap<Tile>()
    .size([width / STRETCH, height])
    .tile(treemapSquarify.ratio(1))
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 1))
    .paddingTop(({ depth }) => (depth === 1 && servers.length > 1 ? SERVER_LABEL_HEIGHT : 0))(root);
}

function boxOf({ x0, y0, x1, y1 }: Placed): Record<'left' | 'top' | 'width' | 'height', number> {
  return { left: x0 * STRETCH, top: y0, width: (x1 - x0) * STRETCH, height: Math.max(0, y1 - y0 - 1) };
}

interface TreemapProps {
  tools: ToolCost[];
  selected?: ToolCost;
  onSelect: (tool: ToolCost) => void;
}

function ToolTile({ node, selected, onSelect }: { node: Placed } & Omit<TreemapProps, 'tools'>): ReactNode {
  const { label, parts, tool } = node.data;
  const { width, height } = boxOf(node);
  return (
    <div
      title={`${label}: ${plural(node.value ?? 0, 'token')}`}
      onClick={tool && (() => onSelect(tool))}
      style={boxOf(node)}
      className={clsx(
        'absolute overflow-hidden rounded-sm text-xs',
        tool && 'cursor-pointer hover:brightness-95 dark:hover:brightness-125',
        tool && tool === selected && 'z-10 outline-2 outline-ink',
      )}
    >
      {parts && <PartsBar parts={parts} className={clsx('absolute inset-0', height > width && 'flex-col')} />}
      {width > 44 && height > 18 && <p className="relative truncate px-1.5 pt-0.5 font-medium">{label}</p>}
      {width > 44 && height > 36 && (
        <p className="relative px-1.5 tabular-nums">{formatCount(node.value ?? 0)}</p>
      )}
    </div>
  );
}

/** Servers, their tools and each tool's parts, by area. The table below is its equal for a keyboard. */
export function Treemap({ tools, ...choice }: TreemapProps): ReactNode {
  const [measured, setSize] = useState({ width: 0, height: 0 });
  const size = useDeferredValue(measured);
  const [measure] = useState(() => (element: HTMLDivElement) => {
    const observer = new ResizeObserver(() =>
      setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  });
  const sent = useMemo(() => tools.filter(isSent), [tools]);
  const root = useMemo(() => layOut(sent, size.width, size.height), [sent, size]);
  if (sent.length === 0)
    return (
      <Empty title="The model gets no tools">
        Those that are ticked, and that the host keeps, show here.
      </Empty>
    );

  const servers = root.children ?? [];
  return (
    <div className="flex h-full flex-col gap-2 px-3 pt-3 pb-2">
      <div
        ref={measure}
        role="img"
        aria-label="Treemap of the definitions' tokens, by server, tool and part"
        className="relative min-h-0 flex-1"
      >
        {servers.length > 1 &&
          servers.map((node) => (
            <p key={node.data.label} style={boxOf(node)} className="absolute truncate text-xs font-medium">
              {node.data.label} <span className="font-normal text-muted">{formatCount(node.value ?? 0)}</span>
            </p>
          ))}
        {size.width > 0 &&
          root.leaves().map((node, index) => <ToolTile key={index} node={node} {...choice} />)}
      </div>
      <PartsLegend parts={totalParts(sent)} />
    </div>
  );
}
