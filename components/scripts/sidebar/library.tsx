import type { UseQueryResult } from '@tanstack/react-query';
import { History } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ApiOutput } from '@/lib/api';
import type { LoupeError } from '@/lib/errors';
import { formatDateTime, plural } from '@/lib/format';
import { useApi } from '../../api/hooks';
import { Badge } from '../../ui/badge';
import { Empty, Loading, ProblemView } from '../../ui/states';
import { scriptsPath } from '../paths';
import { EXAMPLE_NAME } from '../starters';
import { savedKey } from '../use-script-draft';

interface EntryProps {
  href: string;
  name: string;
  note: string;
  isCurrent: boolean;
  children?: ReactNode;
}

function Entry({ href, name, note, isCurrent, children }: EntryProps): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={isCurrent || undefined}
      className="flex items-center gap-2 px-3 py-1.5 hover:bg-hover aria-[current]:bg-accent-soft"
    >
      <span className="flex min-w-0 flex-1 flex-col">
        <span className="truncate text-sm font-medium">{name}</span>{' '}
        <span className="truncate text-xs text-faint tabular-nums">{note}</span>
      </span>
      {children}
    </Link>
  );
}

interface SavedListProps {
  saved: UseQueryResult<ApiOutput<'scripts.list'>, LoupeError>;
  draftKey: string;
}

export function SavedList({ saved: { data, error }, draftKey }: SavedListProps): ReactNode {
  const side = 'saved';
  return (
    <nav aria-label="Scripts" className="min-h-0 flex-1 overflow-auto">
      <Entry
        href={scriptsPath({ side })}
        name="Untitled"
        note="Start a new script"
        isCurrent={draftKey === 'untitled'}
      />
      <Entry
        href={scriptsPath({ example: '1', side })}
        name={EXAMPLE_NAME}
        note="An example, on the demo server"
        isCurrent={draftKey === 'example'}
      />
      <h2 className="caption mt-1 border-t px-3 pt-2.5 pb-1">Saved</h2>
      {error && <ProblemView problem={error} className="m-3" />}
      {!data && !error && <Loading />}
      {data?.length === 0 && (
        <p className="px-3 text-sm text-faint">None yet. Save this one, or turn a trace into a script.</p>
      )}
      {data?.map(({ name, savedAt }) => (
        <Entry
          key={name}
          href={scriptsPath({ script: name, side })}
          name={name}
          note={formatDateTime(savedAt)}
          isCurrent={draftKey === savedKey(name)}
        />
      ))}
    </nav>
  );
}

/** A run opens with the very text that it ran. */
export function RunList({ runId }: { runId: string }): ReactNode {
  const { data: runs, error } = useApi('scripts.runs', {}, { topics: ['scripts', 'traces'] });
  if (!runs) return error ? <ProblemView problem={error} className="m-3" /> : <Loading />;
  if (runs.length === 0)
    return (
      <Empty icon={History} title="No runs yet">
        Every run is kept as a trace: from here, from a terminal, or by an agent through the gateway.
      </Empty>
    );
  return (
    <nav aria-label="Runs" className="min-h-0 flex-1 overflow-auto">
      {runs.map(({ id, name, serverName, startedAt, errorCount, isRunning, isAsking }) => (
        <Entry
          key={id}
          href={scriptsPath({ from: id, run: id, side: 'runs' })}
          name={name}
          note={`${formatDateTime(startedAt)} · ${serverName}`}
          isCurrent={id === runId}
        >
          {!isRunning && errorCount > 0 && <Badge tone="bad">{plural(errorCount, 'error')}</Badge>}
          {isRunning && <Badge tone={isAsking ? 'warn' : 'info'}>{isAsking ? 'Asks you' : 'Running'}</Badge>}
        </Entry>
      ))}
    </nav>
  );
}
