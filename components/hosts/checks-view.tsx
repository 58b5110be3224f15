import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '@/lib/format';
import type { Overview } from '@/lib/hosts/views';
import { Card } from '../ui/layout';
import { Empty } from '../ui/states';
import { FilesLookedAt } from './files-looked-at';
import { FindingItem, Sheet } from './parts';

const MAX_SHOWN = 300;

export function ChecksView({ overview: { findings, files } }: { overview: Overview }): ReactNode {
  return (
    <Sheet label="Checks">
      <p className="text-sm text-muted">
        What the hosts refuse, ignore or do unasked.{' '}
        <code className="font-mono text-xs">mcp-loupe hosts check</code> runs the same checks in CI, and fails
        on an error.
      </p>
      <Card>
        {findings.length === 0 && (
          <Empty icon={CircleCheck} title="Nothing is wrong">
            Rules are also checked against a server's tools once it has been connected.
          </Empty>
        )}
        <ul className="divide-y">
          {findings.slice(0, MAX_SHOWN).map((finding, index) => (
            <FindingItem key={index} finding={finding} />
          ))}
        </ul>
      </Card>
      {findings.length > MAX_SHOWN && (
        <p className="text-sm text-muted">
          The command shows {plural(findings.length - MAX_SHOWN, 'more finding')}.
        </p>
      )}
      <FilesLookedAt files={files} />
    </Sheet>
  );
}
