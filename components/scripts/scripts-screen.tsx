'use client';

import { FileQuestion } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { LoupeError } from '@/lib/errors';
import { useApi } from '../api/hooks';
import { isLive } from '../servers/connection-state';
import { useServers } from '../servers/use-servers';
import { tracePath } from '../traces/paths';
import { ButtonLink } from '../ui/button';
import { Empty, Loading, ProblemView } from '../ui/states';
import { scriptsPath } from './paths';
import { ScriptWorkspace } from './script-workspace';
import { BLANK_SOURCE, EXAMPLE, EXAMPLE_NAME } from './starters';
import { TraceOrigin } from './trace-origin';
import { savedKey } from './use-script-draft';

interface Known {
  known: ServerView[];
}

function NotOpened({ error, children }: { error: LoupeError; children?: ReactNode }): ReactNode {
  if (error.code !== 'not-found') return <ProblemView problem={error} className="m-3" />;
  const actions = (
    <>
      {children}
      <ButtonLink href={scriptsPath({ side: 'saved' })}>See all scripts</ButtonLink>
    </>
  );
  return (
    <Empty icon={FileQuestion} title={error.message} action={actions}>
      {error.hint}
    </Empty>
  );
}

function SavedScript({ name, known }: Known & { name: string }): ReactNode {
  const { data, error } = useApi('scripts.get', { name }, { topics: ['scripts'], gcTime: 0 });
  if (!data) return error ? <NotOpened error={error} /> : <Loading />;
  return <ScriptWorkspace draftKey={savedKey(name)} name={name} isSaved original={data} known={known} />;
}

function ScriptOfTrace({ traceId, known }: Known & { traceId: string }): ReactNode {
  const { data, error } = useApi('relays.script', { traceId }, { gcTime: 0 });
  const trace = useApi('traces.totals', { traceId }).data;
  if (error)
    return (
      <NotOpened error={error}>
        {trace && <ButtonLink href={tracePath(traceId)}>Back to the trace</ButtonLink>}
      </NotOpened>
    );
  if (!data || !trace) return <Loading>Reading the trace…</Loading>;
  const serverIds = data.servers.flatMap(({ serverId }) => serverId ?? []);
  return (
    <ScriptWorkspace
      draftKey={`trace:${traceId}`}
      name={trace.source === 'script' ? trace.name : `Script of ${trace.name}`}
      original={{ source: data.source, serverIds }}
      known={known}
      banner={(draft) => <TraceOrigin trace={trace} script={data} draft={draft} known={known} />}
    />
  );
}

/** It begins on the servers that are connected, or as the example when the user has none. */
function UntitledScript({ known }: Known): ReactNode {
  const [original] = useState(() => {
    const serverIds = known
      .filter((server) => isLive(server) && server.origin !== 'demo')
      .map(({ id }) => id);
    return serverIds.length > 0 ? { source: BLANK_SOURCE, serverIds } : EXAMPLE;
  });
  return <ScriptWorkspace draftKey="untitled" name="Untitled" original={original} known={known} />;
}

export function ScriptsScreen(): ReactNode {
  const params = useSearchParams();
  const { data: known, error } = useServers();
  if (!known) return error ? <ProblemView problem={error} className="m-3" /> : <Loading />;
  const [name, traceId] = [params.get('script'), params.get('from')];
  if (name) return <SavedScript key={name} name={name} known={known} />;
  if (traceId) return <ScriptOfTrace key={traceId} traceId={traceId} known={known} />;
  if (!params.has('example')) return <UntitledScript known={known} />;
  return <ScriptWorkspace draftKey="example" name={EXAMPLE_NAME} original={EXAMPLE} known={known} />;
}
