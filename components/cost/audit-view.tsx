import { type ReactNode, useDeferredValue, useState } from 'react';
import { sumOf } from '@/lib/cost/pricing';
import type { ListingSummary } from '@/prisma-free-db/listings';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Loading, ProblemView } from '../ui/states';
import { type Tab, Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { ChangesPanel } from './changes-panel';
import { ExactCounts } from './exact-counts';
import { ExportMenu } from './export-menu';
import { FindingsPanel } from './findings-panel';
import { Headline } from './headline';
import { InstructionsPanel } from './instructions-panel';
import { SettingControls } from './setting-controls';
import { ToolPanel } from './tool-panel';
import { ToolTable } from './tool-table';
import { Treemap } from './treemap';
import { useLatestAudit } from './use-latest-audit';
import { useSetting } from './use-setting';
import { type ToolKey, useWhatIf } from './use-what-if';

type TabId = 'findings' | 'tool' | 'instructions' | 'changes';

interface AuditViewProps {
  /** Each chosen server's listings, newest first. */
  histories: ListingSummary[][];
  picker: ReactNode;
}

export function AuditView({ histories, picker }: AuditViewProps): ReactNode {
  const latest = histories.flatMap((history) => history.slice(0, 1));
  const setting = useSetting();
  const whatIf = useWhatIf(latest.map(({ serverName }) => serverName));
  const [exact, setExact] = useState(false);
  const [tab, setTab] = useUrlState<TabId>('tab', 'findings');
  const [toolName, setToolName] = useUrlState('tool');
  const [toolServer, setToolServer] = useUrlState('of');

  const { host, hostVersion, loading, model, muted, assumptions } = setting;
  const { query, scenario, isStale } = useLatestAudit({
    listingIds: latest.map(({ id }) => id),
    options: { host, hostVersion, loading, model, muted, contextWindow: assumptions.contextWindow },
    hidden: whatIf.hidden,
    descriptions: whatIf.descriptions,
    exact,
  });
  // Drawn in slices, so that a large listing never blocks the page.
  const view = useDeferredValue(query.data);
  const selected = view?.tools.find(
    ({ name, server }) => name === toolName && (!toolServer || server === toolServer),
  );
  const select = ({ server, name }: ToolKey): void => {
    setToolName(name);
    setToolServer(latest.length > 1 ? server : '');
    setTab('tool');
  };

  const tabs: Array<Tab<TabId>> = [
    {
      id: 'findings',
      label: 'Findings',
      count: view && sumOf(view.groups, ({ count }) => count),
      alarming: view?.groups.some(({ severity }) => severity === 'error'),
    },
    { id: 'tool', label: 'Tool' },
    { id: 'instructions', label: 'Instructions' },
    { id: 'changes', label: 'Changes', count: sumOf(histories, ({ length }) => length - 1) || undefined },
  ];

  return (
    <>
      <Toolbar>
        {picker}
        <SettingControls setting={setting} />
        <span className="flex-1" />
        <ExactCounts scenario={scenario} view={view} onCounted={() => setExact(true)} />
        <ExportMenu
          scenario={scenario}
          servers={latest.map(({ serverName }) => serverName)}
          assumptions={assumptions}
        />
      </Toolbar>
      {query.error && <ProblemView problem={query.error} className="m-4" />}
      {!view && !query.error && <Loading>Counting…</Loading>}
      {view && (
        <>
          <Headline view={view} setting={setting} isStale={isStale} />
          <Split name="cost" sizes={[62, 38]}>
            <Split name="cost-tools" direction="vertical" sizes={[38, 62]}>
              <Treemap tools={view.tools} selected={selected} onSelect={select} />
              <ToolTable view={view} whatIf={whatIf} selected={selected} onSelect={select} />
            </Split>
            <Pane aria-label="Details">
              <Toolbar>
                <Tabs label="Details" tabs={tabs} value={tab} onChange={setTab} />
              </Toolbar>
              {tab === 'findings' && (
                <FindingsPanel view={view} muted={muted} onMute={setting.setMuted} onSelect={select} />
              )}
              {tab === 'tool' && <ToolPanel tool={selected} scenario={scenario} whatIf={whatIf} />}
              {tab === 'instructions' && <InstructionsPanel view={view} listings={latest} />}
              {tab === 'changes' && <ChangesPanel histories={histories} options={scenario.options} />}
            </Pane>
          </Split>
        </>
      )}
    </>
  );
}
