import { type ReactNode, useState } from 'react';
import { HOST_IDS, HOST_LABELS, type HostId } from '@/lib/hosts/model';
import { useApi } from '../api/hooks';
import { Dialog } from '../ui/dialog';
import { Loading, ProblemView } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { Notes, Snippet } from './parts';

const TABS = HOST_IDS.map((id) => ({ id, label: HOST_LABELS[id] }));

/** Any saved or discovered server, as an entry of a host's config. */
export function ExportDialog({
  id,
  name,
  onClose,
}: {
  id: string;
  name: string;
  onClose: () => void;
}): ReactNode {
  const [to, setTo] = useState<HostId>('claude-code');
  const { data: entry, error } = useApi('hosts.exportEntry', { id, to }, { keepPrevious: true, gcTime: 0 });
  return (
    <Dialog title={`Export ${name}`} width="w-2xl" onClose={onClose}>
      <Tabs label="Host" tabs={TABS} value={to} onChange={setTo} className="border-b" />
      {error && <ProblemView problem={error} />}
      {!entry && !error && <Loading />}
      {entry && (
        <>
          <Snippet file={entry.file} text={entry.text} />
          {entry.variables.length > 0 && (
            <p className="text-sm text-muted">
              Set where the host runs:{' '}
              <code className="font-mono text-xs text-ink">{entry.variables.join(', ')}</code>
            </p>
          )}
          <Notes notes={entry.notes} />
        </>
      )}
    </Dialog>
  );
}
