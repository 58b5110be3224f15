'use client';

import { Coins, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import { groupBy } from '@/lib/cost/findings/finding';
import { useApi } from '../api/hooks';
import { Failure, isLive } from '../servers/connection-state';
import { useConnect } from '../servers/use-connect';
import { useListing, useServers } from '../servers/use-servers';
import { Button, ButtonLink } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { AuditView } from './audit-view';
import { ServerPicker } from './server-picker';

/** A connected server's listing reaches this screen through its trace, once something has asked for it. */
function ListTools({ server }: { server: ServerView }): ReactNode {
  useListing(server, 'tools');
  return null;
}

function NotListed({ name, server }: { name?: string; server?: ServerView }): ReactNode {
  const { connect, dialog, error } = useConnect();
  const toServers = <ButtonLink href="/">Go to Servers</ButtonLink>;
  if (server?.connection?.state === 'failed')
    return (
      <div className="p-4">
        <Failure connection={server.connection}>
          <Button onClick={() => connect(server)}>Try again</Button>
        </Failure>
      </div>
    );
  if (server && isLive(server)) return <Waiting server={server} />;
  return (
    <Empty
      icon={Coins}
      title={name ? `Loupe has not seen the tools of ${name} yet` : 'No tools have been listed yet'}
      action={
        <>
          {server && (
            <Button variant="primary" icon={Plug} onClick={() => connect(server)}>
              Connect {server.name}
            </Button>
          )}
          {toServers}
        </>
      }
    >
      Connect or record a server to see what its tools cost a model before the first prompt, and what to cut.
      {error && <ProblemView problem={error} className="mt-3 text-left" />}
      {dialog}
    </Empty>
  );
}

function Waiting({ server }: { server: ServerView }): ReactNode {
  const { data, error } = useListing(server, 'tools');
  if (error) return <ProblemView problem={error} className="m-4" />;
  if (data?.warning)
    return (
      <ProblemView
        problem={{ message: data.warning, hint: 'Only a whole listing can be audited here.' }}
        className="m-4"
      />
    );
  if (data?.items.length === 0)
    return (
      <Empty icon={Coins} title={`${server.name} lists no tools`}>
        Choose another server.
      </Empty>
    );
  return <Loading>Listing the tools of {server.name}…</Loading>;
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
  const awaited = chosen[0]
    ? (known.find(({ id }) => id === chosen[0]) ?? known.find(({ name }) => name === chosen[0]))
    : (live[0] ?? known.find(({ origin }) => origin !== 'discovered'));
  const picker = <ServerPicker histories={histories} servers={known} chosen={names} onChange={choose} />;

  return (
    <Pane>
      <h1 className="sr-only">Context cost</h1>
      {live.map((server) => (
        <ListTools key={server.id} server={server} />
      ))}
      {shown.length > 0 ? (
        <AuditView histories={shown} picker={picker} />
      ) : (
        <>
          {histories.size > 0 && <Toolbar>{picker}</Toolbar>}
          <NotListed name={names[0]} server={awaited} />
        </>
      )}
    </Pane>
  );
}
