import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { formatCount, formatDuration } from '@/lib/format';
import type { ToolSummary } from '@/lib/traces/summary/summary';
import { ShareBar } from '../../ui/bars';

const MAX_ROWS = 100;

const COLUMNS: Array<{
  title: string;
  valueOf: (tool: ToolSummary) => number | undefined;
  format: (value: number) => string;
}> = [
  { title: 'Calls', valueOf: (tool) => tool.calls, format: formatCount },
  { title: 'Errors', valueOf: (tool) => tool.errors, format: formatCount },
  { title: 'p50', valueOf: (tool) => tool.latency?.p50, format: formatDuration },
  { title: 'p95', valueOf: (tool) => tool.latency?.p95, format: formatDuration },
  { title: 'p99', valueOf: (tool) => tool.latency?.p99, format: formatDuration },
  { title: 'Result tokens', valueOf: (tool) => tool.resultTokens, format: formatCount },
];

export function ToolTable({
  tools,
  onPick,
}: {
  tools: ToolSummary[];
  onPick: (tool: string) => void;
}): ReactNode {
  const [sort, setSort] = useState(COLUMNS.at(-1));
  const sorted = tools.toSorted((one, other) => (sort?.valueOf(other) ?? 0) - (sort?.valueOf(one) ?? 0));
  const most = tools[0]?.resultTokens || 1;
  return (
    <table className="w-full text-sm whitespace-nowrap tabular-nums">
      {tools.length > MAX_ROWS && (
        <caption className="caption-bottom pt-1 text-left text-xs text-faint">
          The top {MAX_ROWS} of {formatCount(tools.length)}. <code>traces show --summary</code> lists them
          all.
        </caption>
      )}
      <thead>
        <tr className="h-7 border-b text-xs text-faint *:font-medium">
          <th className="w-1/3 text-left">Tool</th>
          {COLUMNS.map((column) => (
            <th
              key={column.title}
              aria-sort={column === sort ? 'descending' : undefined}
              className="pl-3 text-right aria-[sort]:text-ink"
            >
              <button
                type="button"
                onClick={() => setSort(column)}
                className="h-6 min-w-6 cursor-pointer hover:text-ink"
              >
                {column.title}
              </button>
            </th>
          ))}
          <td className="w-[12%]" />
        </tr>
      </thead>
      <tbody>
        {sorted.slice(0, MAX_ROWS).map((tool) => (
          <tr key={tool.name} className="h-7 border-b last:border-0">
            <th scope="row" className="max-w-0 text-left font-medium">
              <button
                type="button"
                title="Show its calls"
                onClick={() => onPick(tool.name)}
                className="block max-w-full cursor-pointer truncate hover:text-accent"
              >
                {tool.name}
              </button>
            </th>
            {COLUMNS.map(({ title, valueOf, format }) => {
              const value = valueOf(tool);
              return (
                <td
                  key={title}
                  className={clsx(
                    'pl-3 text-right',
                    title === 'Errors' && value ? 'font-medium text-bad' : 'text-muted',
                  )}
                >
                  {value === undefined ? '–' : format(value)}
                </td>
              );
            })}
            <td className="pl-3">
              <ShareBar share={tool.resultTokens / most} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
