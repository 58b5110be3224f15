import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LoupeError } from '../../errors';

const USUAL_PORT = 6291;
const PATIENCE_MS = 10 * 60_000;

export interface Callback {
  redirectUrl: string;
  state: string;
  /** The query of the one redirect that carries `state`. */
  wait: (signal: AbortSignal) => Promise<URLSearchParams>;
  close: () => void;
}

/** Listens on loopback for the browser's return from the authorization server. */
export async function openCallback(fixedPort?: number): Promise<Callback> {
  const state = randomUUID();
  let answer: URLSearchParams | undefined;
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    const isExpected =
      !answer &&
      request.headers.host === host &&
      url?.pathname === '/callback' &&
      url.searchParams.get('state') === state;
    response.writeHead(isExpected ? 200 : 400, {
      'Content-Type': 'text/plain; charset=utf-8',
      Connection: 'close',
    });
    response.end(
      isExpected
        ? 'Loupe has the answer. You can close this tab.'
        : 'This is not the sign-in that Loupe is waiting for.',
    );
    if (!isExpected) return;
    answer = url.searchParams;
    server.emit('answer');
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(fixedPort ?? USUAL_PORT).catch(() => {
    if (fixedPort === undefined) return listen(0);
    throw new LoupeError(
      'sign-in',
      `The callback port ${fixedPort} is in use.`,
      'Free it, or register the client with another.',
    );
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  const wait = async (signal: AbortSignal): Promise<URLSearchParams> => {
    const giveUp = setTimeout(() => server.emit('answer'), PATIENCE_MS);
    if (!answer) await once(server, 'answer', { signal }).catch(() => {});
    clearTimeout(giveUp);
    if (!answer)
      throw new LoupeError(
        'sign-in',
        'The sign-in was not finished.',
        'Connect again, and sign in within 10 minutes.',
      );
    return answer;
  };
  return { redirectUrl: `http://${host}/callback`, state, wait, close: () => void server.close() };
}
