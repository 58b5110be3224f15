import { randomBytes } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '../errors';
import { Recording } from '../replay/recording';
import { openStore } from '../runtime/store';
import type { MockNews, MockSettings } from './hosted-mock';
import { MockServer } from './mock-server';
import { serveOnHttp } from './serve-http';

const { traceId, port, ...options } = workerData as MockSettings;
const tell = (news: MockNews): void => parentPort?.postMessage(news);

try {
  const mock = new MockServer(Recording.open(openStore(), traceId), {
    ...options,
    onHit: () => tell({ kind: 'hit' }),
    onMiss: (message) => tell({ kind: 'miss', message }),
  });
  // The dashboard's traces are for the user alone, so the address cannot be guessed.
  const { url } = await serveOnHttp(mock, port, randomBytes(16).toString('hex'));
  tell({ kind: 'ready', url, callCount: mock.callCount });
} catch (error) {
  tell({ kind: 'failed', problem: toProblem(error) });
}
