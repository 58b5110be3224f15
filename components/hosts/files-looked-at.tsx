import type { ReactNode } from 'react';
import { HOST_IDS, HOST_LABELS } from '@/lib/hosts/model';
import type { Overview } from '@/lib/hosts/views';
import { Badge } from '../ui/badge';
import { Card, Facts } from '../ui/layout';
import { PathText } from './parts';

export function FilesLookedAt({ files }: Pick<Overview, 'files'>): ReactNode {
  const rows = HOST_IDS.map((id): [string, ReactNode] => [
    HOST_LABELS[id],
    <ul key={id}>
      {files
        .filter(({ host }) => host === id)
        .map(({ path, exists }) => (
          <li key={path} className={exists ? undefined : 'text-faint'}>
            <PathText file={path} /> {exists && <Badge>read</Badge>}
          </li>
        ))}
    </ul>,
  ]);
  return (
    <Card className="p-4">
      <h2 className="caption mb-3">Files looked for</h2>
      <Facts rows={rows} className="gap-y-3" />
    </Card>
  );
}
