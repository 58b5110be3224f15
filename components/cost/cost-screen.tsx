'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { groupBy } from '@/lib/cost/findings/finding';
import { useApi } from '../api/hooks';
import { isLive } from '../servers/connection-state';
import { useConnect } from '../servers/use-connect';
import { useListing, useServers } from '../servers/use-servers';
import { workbenchPath } from '../shell/screens';
import { Pane, Toolbar } from '../ui/layout';
import { Loading, Notice, ProblemView } from '../ui/states';
import { AuditView } from './audit-view';
import { NotListed } from './not-listed';
import { ServerPicker } from './server-picker';

/** A connected server's listing reaches this screen through its trace, once something has asked for it. */
function ListTools({ server }: { server: ServerView }): ReactNode {
  useListing(server, 'tools');
  return null;
}

/** The servers in the URL, which has one `server` for each. */
function useChosenServers(): [string[], (names: string[]) => void] {
  const [chosen, setChosen] = useState(() => new URLSearchParams(location.search).getAll('server'));
  const choose = (names: string[]): void => {
    const url = new URL(location.href);
    url.searchParams.delete('server');
    for (const name of names) url.searchParams.append('server', name);
    history.replaceState(null, '', url);
    setChosen(names);
  };
  return [chosen, choose];
}

export function CostScreen(): ReactNode {
  const servers = useServers().data;
  const { data: listings, error } = useApi('cost.listings', {}, { topics: ['traces', 'cost'] });
  const [chosen, choose] = useChosenServers();
  const { connect, dialog, error: refusal } = useConnect();
  if (error) return <ProblemView problem={error} className="m-4" />;
  if (!listings) return <Loading />;

  const histories = groupBy(listings, ({ serverName }) => serverName);
  const known = servers ?? [];
  const live = known.filter(isLive);
  const connectedNames = live.map(({ name }) => name).filter((name) => histories.has(name));
  const byDefault = connectedNames.length > 0 ? connectedNames : [...histories.keys()].slice(0, 1);
  // Links from other screens name a server by its id.
  const wanted = chosen.map((id) => known.find((server) => server.id === id)?.name ?? id);
  const names = [...new Set(wanted.length > 0 ? wanted : byDefault)];
  const shown = names.map((name) => histories.get(name)).filter((history) => history !== undefined);
  const own = known.filter(({ origin }) => origin !== 'demo');
  const offered =
    chosen.length > 0
      ? chosen.flatMap(
          (word) => known.find(({ id }) => id === word) ?? known.find(({ name }) => name === word) ?? [],
        )
      : own.length > 0
        ? own
        : known;
  const failed = offered.filter(
    ({ name, connection }) => connection?.state === 'failed' && !histories.has(name),
  );
  const picker = (
    <ServerPicker
      histories={histories}
      servers={known}
      chosen={names}
      onChange={choose}
      onConnect={connect}
    />
  );

  return (
    <Pane>
      <h1 className="sr-only">Context cost</h1>
      {live.map((server) => (
        <ListTools key={server.id} server={server} />
      ))}
      {dialog}
      {refusal && <ProblemView problem={refusal} className="m-3" />}
      {(shown.length > 0 || offered.length > 1) &&
        failed.map(({ id, name }) => (
          <Notice key={id} tone="warn" className="rounded-none">
            {name} could not be connected, so it is not counted.{' '}
            <Link href={workbenchPath(id)} prefetch={false} className="underline">
              See why
            </Link>
          </Notice>
        ))}
      {shown.length > 0 ? (
        <AuditView histories={shown} picker={picker} />
      ) : (
        <>
          {histories.size > 0 && <Toolbar>{picker}</Toolbar>}
          <NotListed name={names[0]} servers={offered} onConnect={connect} />
        </>
      )}
    </Pane>
  );
}
