import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { Pane, Toolbar } from '../../ui/layout';
import { Tabs } from '../../ui/tabs';
import { useUrlState } from '../../ui/use-url-state';
import { RunList, SavedList } from './library';

const SIDES = ['tools', 'saved', 'runs'] as const;

interface SidebarProps {
  draftKey: string;
  runId: string;
  /** The Tools tab. */
  children: ReactNode;
}

export function Sidebar({ draftKey, runId, children }: SidebarProps): ReactNode {
  const [inUrl, setSide] = useUrlState('side', 'tools');
  const side = SIDES.find((known) => known === inUrl) ?? 'tools';
  const saved = useApi('scripts.list', {}, { topics: ['scripts'] });
  return (
    <Pane aria-label="Library">
      <Toolbar>
        <Tabs
          label="Library"
          value={side}
          onChange={setSide}
          tabs={[
            { id: 'tools', label: 'Tools' },
            { id: 'saved', label: 'Scripts', count: saved.data?.length || undefined },
            { id: 'runs', label: 'Runs' },
          ]}
        />
      </Toolbar>
      {side === 'tools' && children}
      {side === 'saved' && <SavedList saved={saved} draftKey={draftKey} />}
      {side === 'runs' && <RunList runId={runId} />}
    </Pane>
  );
}
