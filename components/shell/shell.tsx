'use client';

import { notifyManager, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, Suspense, useEffect, useState, useSyncExternalStore } from 'react';
import { followChanges, type Reach } from '../api/changes';
import { FileDrop } from '../files/file-drop';
import { SERVERS_QUERY } from '../servers/use-servers';
import { Empty, Notice } from '../ui/states';
import { TopBar } from './top-bar';

// The default is a timer, which can cost a result its frame.
notifyManager.setScheduler(queueMicrotask);

const queries = new QueryClient({
  defaultOptions: {
    // The server says when something changes, and is on this machine whatever the network does.
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 60_000, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

// Nearly every screen needs this, and it can travel while React starts.
if (typeof window !== 'undefined') void queries.prefetchQuery(SERVERS_QUERY);

function useIsInBrowser(): boolean {
  return useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
}

function Locked(): ReactNode {
  return (
    <Empty icon={KeyRound} title="Open Loupe from the address that it printed">
      That address holds a token that changes at each launch, and keeps other programs and sites out. Look in
      the terminal where you started Loupe.
    </Empty>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [reach, setReach] = useState<Reach>('open');
  useEffect(() => followChanges(queries, setReach), []);
  const isInBrowser = useIsInBrowser();
  return (
    <QueryClientProvider client={queries}>
      <div className="flex h-dvh flex-col">
        <TopBar />
        {reach === 'stopped' && (
          <div role="alert">
            <Notice tone="warn" className="rounded-none text-center">
              Loupe has stopped. Your traces are saved. Start it again, and open the address that it prints.
            </Notice>
          </div>
        )}
        <main className="flex min-h-0 flex-1 flex-col">
          {/* Screens read the address and local storage, so none is drawn at build time. */}
          <Suspense>{reach === 'locked' ? <Locked /> : isInBrowser && children}</Suspense>
        </main>
        <FileDrop />
      </div>
    </QueryClientProvider>
  );
}
