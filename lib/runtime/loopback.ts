import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LoupeError, messageOf, systemCodeOf } from '../errors';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Binds loopback only, and returns the port. Port 0 takes any free one. */
export async function listenOnLoopback(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const cause = systemCodeOf(error) === 'EADDRINUSE' ? 'it is already in use' : messageOf(error);
    throw new LoupeError(
      'conflict',
      `Cannot listen on port ${port}: ${cause}.`,
      'Stop what uses it, or choose another port.',
    );
  }
  return (server.address() as AddressInfo).port;
}

/** Why a request may not come in: a rebound DNS name, or a page of any other origin, another local port included. */
export function foreignRequestReason({
  headers: { host = '', origin },
}: IncomingMessage): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'The Host header does not name this machine.';
  if (origin !== undefined && origin !== `http://${host}`) return 'Requests from other origins are refused.';
  return undefined;
}

export function isSameToken(given: string | undefined, token: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}
