'use client';

import type { ReactNode } from 'react';
import { shortPath } from '@/lib/hosts/model';
import type { Overview } from '@/lib/hosts/views';
import { useApi } from '../api/hooks';
import { Checkbox } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Loading, ProblemView } from '../ui/states';
import { type Tab, Tabs } from '../ui/tabs';
import { useUrlState } from '../ui/use-url-state';
import { ChecksView } from './checks-view';
import { CostView } from './cost-view';
import { Folders } from './parts';
import { PermissionsView } from './permissions-view';
import { RulesView } from './rules-view';
import { ServersView } from './servers-view';
import { TranscriptsView } from './transcripts-view';

type View = 'servers' | 'checks' | 'permissions' | 'rules' | 'cost' | 'transcripts';

function tabsFor(overview: Overview | undefined): Tab<View>[] {
  const hasErrors = overview?.findings.some(({ severity }) => severity === 'error');
  return [
    { id: 'servers', label: 'Definitions', count: overview?.servers.length },
    { id: 'checks', label: 'Checks', count: overview?.findings.length, alarming: hasErrors },
    { id: 'permissions', label: 'Permissions' },
    { id: 'rules', label: 'Write rules' },
    { id: 'cost', label: 'Total cost' },
    { id: 'transcripts', label: 'Transcripts' },
  ];
}

function Content({
  view,
  overview,
  headless,
}: {
  view: View;
  overview: Overview;
  headless: boolean;
}): ReactNode {
  if (view === 'checks') return <ChecksView overview={overview} />;
  if (view === 'permissions') return <PermissionsView servers={overview.servers} headless={headless} />;
  if (view === 'rules') return <RulesView servers={overview.servers} />;
  if (view === 'cost') return <CostView headless={headless} />;
  if (view === 'transcripts') return <TranscriptsView />;
  return <ServersView overview={overview} />;
}

export function HostsScreen(): ReactNode {
  const [view, setView] = useUrlState<View>('view', 'servers');
  const [headlessFlag, setHeadlessFlag] = useUrlState('headless');
  const headless = headlessFlag !== '';
  const { data: overview, error } = useApi(
    'hosts.overview',
    { headless },
    { topics: ['hosts', 'lists'], keepPrevious: true },
  );

  return (
    <Pane aria-label="Hosts">
      <Toolbar className="gap-4">
        <h1 className="font-semibold">Hosts</h1>
        <Tabs label="Views" tabs={tabsFor(overview)} value={view} onChange={setView} />
        <p title={overview?.project} className="ml-auto min-w-0 truncate font-mono text-xs text-faint">
          {overview && shortPath({ ...overview, project: overview.home }, overview.project)}
        </p>
        <Checkbox
          className="shrink-0"
          title="As in claude -p or codex exec, where nobody can answer a prompt"
          checked={headless}
          onChange={(event) => setHeadlessFlag(event.target.checked ? '1' : '')}
        >
          Headless run
        </Checkbox>
      </Toolbar>
      {error && <ProblemView problem={error} className="m-3" />}
      {!overview && !error && <Loading>Reading the hosts' files…</Loading>}
      {overview && (
        <Folders value={overview}>
          <Content view={view} overview={overview} headless={headless} />
        </Folders>
      )}
    </Pane>
  );
}
