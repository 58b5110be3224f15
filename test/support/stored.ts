import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listCalls } from '@/prisma-free-db/calls';
import { openDatabase } from '@/prisma-free-db/database';
import { iterateEvents } from '@/prisma-free-db/events';
import { getTrace, listTraces } from '@/prisma-free-db/traces';
import type { Sandbox } from './sandbox';

/** A trace of the sandbox's store, whole: the newest, unless one is named. */
export function storedTrace(sandbox: Sandbox, id?: string) {
  const store = openDatabase(join(sandbox.data, 'loupe.db'));
  const trace = (id ? getTrace(store, id) : listTraces(store)[0])!;
  const events = [...iterateEvents(store, trace.id)];
  const calls = listCalls(store, trace.id);
  store.close();
  const sent = events
    .filter(({ kind, direction }) => kind === 'message' && direction === 'to-server')
    .map(({ raw }) => JSON.parse(raw!));
  return { trace, events, calls, sent };
}

/** Every byte of the database and its journal. */
export function databaseBytes(sandbox: Sandbox) {
  const files = readdirSync(sandbox.data).filter((file) => file.startsWith('loupe.db'));
  return files.map((file) => readFileSync(join(sandbox.data, file), 'latin1')).join('');
}
