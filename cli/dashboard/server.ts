import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Loupe } from '@/lib/api/procedure';
import { Hub } from '@/lib/connections/hub';
import { foreignRequestReason, isSameToken, listenOnLoopback } from '@/lib/runtime/loopback';
import { openStore } from '@/lib/runtime/store';
import { JobThread } from '@/lib/runtime/threads';
import { Catalog } from '@/lib/servers/catalog';
import { needsRecovery } from '@/lib/traces/spool/recover';
import type { RecoveryJobs } from '@/lib/traces/spool/recover.worker';
import { TraceWriter } from '@/lib/traces/writer';
import { dataVersion } from '@/prisma-free-db/database';
import { handleApi, sendJson } from './api-handler';
import { builtPages, developmentPages } from './pages';
import { Push } from './push';

/** What the first page does not need waits this long, so as not to compete with it. */
const AFTER_FIRST_PAGE_MS = 1000;
const POLL_MS = 250;
const RECOVERY_RETRY_MS = 10_000;
const RECOVERY_LIMIT_MS = 3_600_000;

export interface Dashboard {
  loupe: Loupe;
  origin: string;
  token: string;
  /** Ends every server, and stores what is left. */
  close: () => Promise<void>;
}

interface Refusal {
  status: number;
  message: string;
}

/** The one gate. Everything under /api needs the token, so a new procedure cannot miss it. */
function guard(request: IncomingMessage, url: URL, token: string): Refusal | undefined {
  const reason = foreignRequestReason(request);
  if (reason) return { status: 403, message: reason };
  // A browser cannot set a WebSocket's headers, so there the token is offered as a subprotocol.
  const given =
    request.headers.authorization?.replace(/^Bearer /, '') ??
    request.headers['sec-websocket-protocol']?.replace(/^loupe, */, '');
  if (url.pathname.startsWith('/api') && !isSameToken(given, token))
    return { status: 401, message: 'The launch token is missing or wrong.' };
  return undefined;
}

function urlOf(request: IncomingMessage): URL {
  return URL.parse(request.url ?? '', 'http://127.0.0.1') ?? new URL('http://127.0.0.1/api');
}

function assemble(push: Push): Loupe {
  const { announce } = push;
  const store = openStore();
  const catalog = new Catalog(store);
  const writer = new TraceWriter({
    onStored: () => announce('traces'),
    onProblem(problem) {
      loupe.storageProblem = problem;
      announce('activity');
    },
  });
  const loupe: Loupe = {
    store,
    catalog,
    writer,
    announce,
    hub: new Hub({ store, catalog, writer, announce }),
  };
  return loupe;
}

/** Recorders and commands write to the store from other processes. */
function watchOtherWriters({ store, announce }: Loupe, push: Push): void {
  let seen = dataVersion(store);
  const recovery = new JobThread<RecoveryJobs>('recover');
  let isRecovering = false;
  const recover = async (): Promise<void> => {
    isRecovering = true;
    await recovery
      .run('recover', undefined, { timeoutMs: RECOVERY_LIMIT_MS })
      .catch(() => sleep(RECOVERY_RETRY_MS, undefined, { ref: false }));
    isRecovering = false;
  };
  setInterval(() => {
    try {
      if (!isRecovering && needsRecovery(store)) void recover();
      if (!push.hasListeners) return;
      const version = dataVersion(store);
      if (version !== seen) announce('traces');
      seen = version;
    } catch {
      // The writer reports a store that does not work.
    }
  }, POLL_MS).unref();
}

/** Listens on the first of `ports` that is free. */
export async function startDashboard(ports: number[], isDevelopment: boolean): Promise<Dashboard> {
  const token = randomBytes(24).toString('base64url');
  const push = new Push();
  const loupe = assemble(push);
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 60_000 });
  const pages = isDevelopment ? await developmentPages(server) : builtPages();

  server.on('request', (request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff').setHeader('Referrer-Policy', 'no-referrer');
    const url = urlOf(request);
    const refusal = guard(request, url, token);
    if (refusal) sendJson(response, refusal.status, { code: 'consent', message: refusal.message });
    else if (url.pathname.startsWith('/api/')) void handleApi(loupe, request, response, url);
    else pages(request, response);
  });
  server.on('upgrade', (request, socket, head) => {
    const url = urlOf(request);
    const refusal = guard(request, url, token);
    if (!refusal && url.pathname === '/api/changes') push.accept(request, socket, head);
    else if (refusal || !isDevelopment)
      socket.on('error', () => {}).end(`HTTP/1.1 ${refusal?.status ?? 404} Refused\r\n\r\n`);
  });

  const [first = 0, ...others] = ports;
  const port = await others.reduce(
    (attempt, next) => attempt.catch(() => listenOnLoopback(server, next)),
    listenOnLoopback(server, first),
  );
  watchOtherWriters(loupe, push);
  setTimeout(() => loupe.writer.start(), AFTER_FIRST_PAGE_MS).unref();
  const close = async (): Promise<void> => {
    server.close();
    await loupe.hub.close();
    await loupe.writer.close();
  };
  return { loupe, origin: `http://127.0.0.1:${port}`, token, close };
}
