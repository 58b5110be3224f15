import type { Query, QueryClient } from '@tanstack/react-query';
import type { Topic } from '@/lib/api/procedure';
import { launchToken } from './client';

const RETRY_MS = 1000;

export type Reach = 'open' | 'stopped' | 'locked';

function topicsOf(query: Query): Topic[] {
  return (query.meta?.topics ?? []) as Topic[];
}

/** A browser does not say why a WebSocket failed, so this asks. */
function whyUnreachable(): Promise<Reach> {
  return fetch('/api/changes', { headers: { Authorization: `Bearer ${launchToken()}` } }).then(
    ({ status }) => (status === 401 ? 'locked' : 'stopped'),
    () => 'stopped',
  );
}

/** Refetches queries as their topics change. Returns a way to stop. */
export function followChanges(queries: QueryClient, onReach: (reach: Reach) => void): () => void {
  const cache = queries.getQueryCache();
  // A fetch under way may have read too early. It is left to finish, then repeated, so a flood cannot starve it.
  const overtaken = new WeakSet<Query>();
  const refresh = (isAffected: (query: Query) => boolean): void => {
    const affected = cache.findAll({ predicate: isAffected });
    for (const query of affected) if (query.state.fetchStatus === 'fetching') overtaken.add(query);
    const idle = new Set(affected.filter((query) => !overtaken.has(query)));
    void queries.invalidateQueries({ predicate: (query) => idle.has(query) });
  };
  const unsubscribe = cache.subscribe(({ query }) => {
    if (query.state.fetchStatus === 'idle' && overtaken.delete(query))
      setTimeout(() => refresh((other) => other === query));
  });

  let socket: WebSocket;
  let retry: number | undefined;
  const open = (): void => {
    socket = new WebSocket(`ws://${location.host}/api/changes`, ['loupe', launchToken() || 'none']);
    socket.onopen = () => {
      onReach('open');
      refresh((query) => topicsOf(query).length > 0 || query.state.status === 'error');
    };
    socket.onmessage = ({ data }) => {
      const changed: Topic[] = JSON.parse(data);
      refresh((query) => topicsOf(query).some((topic) => changed.includes(topic)));
    };
    socket.onclose = () => {
      void whyUnreachable().then(onReach);
      retry = window.setTimeout(open, RETRY_MS);
    };
  };
  open();
  return () => {
    unsubscribe();
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}
