import { ShieldCheck, TriangleAlert } from 'lucide-react';
import { type ReactNode, useDeferredValue } from 'react';
import { formatDateTime } from '@/lib/format';
import type { Ruling } from '@/lib/hosts/adapter';
import type { Grid } from '@/lib/hosts/grid';
import { CLAUDE_MODES, CURSOR_RUN_MODES, GATE_LABELS, type GateId } from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import { useApi } from '../api/hooks';
import { SearchInput, Select } from '../ui/input';
import { Facts, Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Loading, ProblemView } from '../ui/states';
import { useUrlState } from '../ui/use-url-state';
import { VirtualList } from '../ui/virtual-list';
import { NoTools } from './list-tools-button';
import { Notes, PathText, ServerSelect, serverNames, VerdictBadge } from './parts';

type GridRow = Grid['rows'][number];

function rulingsOf(
  { columns, rulings }: Grid,
  { cells }: GridRow,
): (Ruling & { gate: GateId; modelName: string | null })[] {
  return cells.flatMap(({ ruling, modelName }, index) => {
    const [found, column] = [rulings[ruling], columns[index]];
    return found && column ? [{ ...found, gate: column.gate, modelName }] : [];
  });
}

function Explanation({ grid, row }: { grid: Grid; row: GridRow }): ReactNode {
  return (
    <div role="group" aria-label={row.tool} tabIndex={0} className="divide-y overflow-auto">
      <h2 className="px-4 py-2.5 font-mono font-semibold wrap-anywhere">{row.tool}</h2>
      {rulingsOf(grid, row).map(({ gate, verdict, reason, modelName, rule, file, line, caveats }) => (
        <section key={gate} aria-label={GATE_LABELS[gate]} className="flex flex-col gap-2 px-4 py-3">
          <h3 className="flex items-center gap-2 font-medium">
            {GATE_LABELS[gate]} <VerdictBadge verdict={verdict} />
          </h3>
          <p className="text-sm text-muted">{reason}</p>
          <Facts
            rows={[
              [
                gate.startsWith('cursor') ? 'Last known name' : 'Model sees',
                modelName && verdict !== 'hidden' && verdict !== 'off' && (
                  <code className="font-mono text-xs">{modelName}</code>
                ),
              ],
              ['Rule', rule && <code className="font-mono text-xs">{rule}</code>],
              ['File', file && <PathText file={file} line={line} />],
            ]}
          />
          <Notes notes={caveats} tone="neutral" />
        </section>
      ))}
    </div>
  );
}

function Table({ grid, rows }: { grid: Grid; rows: GridRow[] }): ReactNode {
  const [tool, setTool] = useUrlState('tool');
  const index = Math.max(
    0,
    rows.findIndex((row) => row.tool === tool),
  );
  const style = { gridTemplateColumns: `minmax(0, 1.5fr) repeat(${grid.columns.length}, minmax(0, 1fr))` };
  const drawRow = (row: GridRow): ReactNode => (
    <div style={style} className="grid w-full items-center gap-3 px-3">
      <span className="truncate font-mono text-sm">{row.tool}</span>
      {rulingsOf(grid, row).map(({ gate, verdict, rule, file, line, caveats }) => (
        <span key={gate} className="flex flex-col gap-0.5 text-xs text-faint">
          <span className="flex items-center gap-1.5">
            <span className="sr-only">{GATE_LABELS[gate]}:</span>
            <VerdictBadge verdict={verdict} />
            {caveats.length > 0 && (
              <TriangleAlert size={11} role="img" aria-label="may differ" className="shrink-0" />
            )}
            {file && <span className="truncate">{`${file.split(/[\\/]/).at(-1)}:${line}`}</span>}
          </span>
          {rule && <span className="truncate font-mono">{rule}</span>}
        </span>
      ))}
    </div>
  );
  return (
    <Split name="permissions" sizes={[66, 34]}>
      <Pane aria-label="Verdicts">
        <div aria-hidden style={style} className="caption grid h-7 shrink-0 items-center gap-3 border-b px-3">
          <span>Tool</span>
          {grid.columns.map(({ gate }) => (
            <span key={gate} className="truncate">
              {GATE_LABELS[gate]}
            </span>
          ))}
        </div>
        <VirtualList
          label="Tools"
          className="flex-1"
          count={rows.length}
          rowHeight={44}
          rowClassName="border-b"
          selected={index}
          onSelect={(at) => setTool(rows[at]?.tool ?? '')}
        >
          {(at) => rows[at] && drawRow(rows[at])}
        </VirtualList>
        <p className="flex shrink-0 items-center gap-1.5 border-t px-3 py-1.5 text-xs text-faint">
          <TriangleAlert size={11} aria-hidden /> Something out of sight could change this verdict.
          {grid.listedAt && (
            <span className="ml-auto">Tools as listed at {formatDateTime(grid.listedAt)}</span>
          )}
        </p>
      </Pane>
      <Pane aria-label="Explanation">{rows[index] && <Explanation grid={grid} row={rows[index]} />}</Pane>
    </Split>
  );
}

interface ModeProps<Mode> {
  label: string;
  unset: string;
  modes: readonly Mode[];
  value: Mode | undefined;
  onChange: (mode: string) => void;
}

function ModeSelect<Mode extends string>({
  label,
  unset,
  modes,
  value,
  onChange,
}: ModeProps<Mode>): ReactNode {
  return (
    <label className="flex shrink-0 items-center gap-1.5 text-sm text-muted">
      {label}
      <Select className="text-ink" value={value ?? ''} onChange={(event) => onChange(event.target.value)}>
        <option value="">{unset}</option>
        {modes.map((mode) => (
          <option key={mode}>{mode}</option>
        ))}
      </Select>
    </label>
  );
}

export function PermissionsView({
  servers,
  headless,
}: {
  servers: ServerRow[];
  headless: boolean;
}): ReactNode {
  const names = serverNames(servers);
  const [wanted, setServer] = useUrlState('server');
  const [query, setQuery] = useUrlState('find');
  const [modeText, setMode] = useUrlState('mode');
  const [runModeText, setRunMode] = useUrlState('runMode');
  const server = names.includes(wanted) ? wanted : names[0];
  const mode = CLAUDE_MODES.find((known) => known === modeText);
  const runMode = CURSOR_RUN_MODES.find((known) => known === runModeText);
  const typed = useDeferredValue(query.trim());

  const input = server === undefined ? undefined : { server, session: { mode, runMode, headless } };
  const listed = useApi('hosts.grid', input, { topics: ['hosts', 'traces'], keepPrevious: true });
  const matching =
    listed.data?.rows.filter(({ tool }) => tool.toLowerCase().includes(typed.toLowerCase())) ?? [];
  // A name that the server is not known to list can still be judged.
  const isTrial = typed !== '' && matching.length === 0;
  const trial = useApi('hosts.grid', input && isTrial ? { ...input, only: typed } : undefined, {
    topics: ['hosts'],
    keepPrevious: true,
  });
  const { data: grid, error } = isTrial ? trial : listed;
  const rows = isTrial ? (grid?.rows ?? []) : matching;

  if (server === undefined)
    return (
      <Empty icon={ShieldCheck} title="No server to explain">
        Once an agent has a server for this folder, each of its tools gets a verdict here.
      </Empty>
    );
  const hasGate = (gate: GateId): boolean =>
    servers.some(({ name, host }) => name === server && host === gate);
  return (
    <>
      <Toolbar className="gap-3">
        <ServerSelect names={names} value={server} onChange={setServer} />
        <SearchInput
          label="Find or try a tool's name"
          className="mr-auto w-64"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        {hasGate('claude-code') && (
          <ModeSelect
            label="Claude Code's mode"
            unset="as in its settings"
            modes={CLAUDE_MODES}
            value={mode}
            onChange={setMode}
          />
        )}
        {hasGate('cursor') && (
          <ModeSelect
            label="Cursor's run mode"
            unset="not known"
            modes={CURSOR_RUN_MODES}
            value={runMode}
            onChange={setRunMode}
          />
        )}
      </Toolbar>
      {error && <ProblemView problem={error} className="m-3" />}
      {!grid && !error && <Loading />}
      {grid && rows.length > 0 && <Table grid={grid} rows={rows} />}
      {grid && rows.length === 0 && (
        <NoTools grid={grid}>Or type a tool's name above to see its verdicts now.</NoTools>
      )}
    </>
  );
}
