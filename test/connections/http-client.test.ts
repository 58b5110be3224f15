import { stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { HttpClient, readBody } from '@/lib/wire/http-client';
import { serveHttp } from '../support/http-servers';
import { forThisTest } from '../support/per-test';

test('a connection that the server closed while Loupe was busy is not used again', async () => {
  const { server, origin, requests } = await forThisTest(
    serveHttp(({ body }, response) => response.end(body)),
  );
  const client = new HttpClient({ record: () => 0 });
  onTestFinished(() => client.close());
  const echo = async (body: string) =>
    String(await readBody(await client.send({ method: 'POST', url: new URL(origin), headers: {}, body })));

  await echo('first');
  await nextTurn();
  // This resumes in the event loop's I/O phase, as loading a module does, so the close is not yet seen.
  await stat('.');
  server.closeIdleConnections();
  expect(await echo('second')).toBe('second');
  expect(requests.map(({ body }) => body)).toEqual(['first', 'second']);
});
