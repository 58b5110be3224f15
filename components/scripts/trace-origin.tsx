import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ScriptOfTrace } from '@/lib/relays/analysis';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApiAction } from '../api/hooks';
import { useServerDialog } from '../servers/use-server-dialog';
import { tracePath } from '../traces/paths';
import { Button } from '../ui/button';
import { Notice, ProblemView } from '../ui/states';
import type { ScriptDraft } from './use-script-draft';

interface TraceOriginProps {
  trace: TraceRow;
  script: ScriptOfTrace;
  draft: ScriptDraft;
  known: ServerView[];
}

/** Says where a script came from, and offers the servers of its trace that it does not have yet. */
export function TraceOrigin({ trace, script, draft, known }: TraceOriginProps): ReactNode {
  const choose = (id: string): void => draft.edit({ serverIds: [...new Set([...draft.serverIds, id])] });
  const saving = useServerDialog(choose);
  const review = useApiAction('servers.fromTrace', saving.add);
  const isRun = trace.source === 'script';
  const chosen = known.filter(({ id }) => draft.serverIds.includes(id));
  const missing =
    chosen.length >= script.servers.length
      ? []
      : script.servers.filter(({ name, serverId }) => !serverId && chosen.every((one) => one.name !== name));
  return (
    <>
      <Notice className="flex flex-wrap items-center gap-x-2 gap-y-1 rounded-none py-1.5">
        <span>
          {isRun ? 'This is the text of' : 'Made from'}{' '}
          <Link href={tracePath(trace.id)} prefetch={false} className="underline underline-offset-2">
            {isRun ? 'an earlier run' : 'a trace'}
          </Link>
          . Running it makes its calls again, so read it first. {script.warning}
        </span>
        {missing.map(({ name, traceId: source }) => {
          const namesake = known.find((server) => server.name === name);
          const add = (): void => (namesake ? choose(namesake.id) : review.mutate({ traceId: source }));
          return (
            <Button key={name} size="sm" className="max-w-64 text-ink" onClick={add}>
              <span className="truncate">
                {namesake ? 'Use' : 'Add'} the server {name}
              </span>
            </Button>
          );
        })}
      </Notice>
      {review.error && <ProblemView problem={review.error} className="rounded-none" />}
      {saving.dialog}
    </>
  );
}
