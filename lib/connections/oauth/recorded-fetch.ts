import type { FetchLike } from '@modelcontextprotocol/client';
import { placeholderFor } from '../../credentials/placeholders';
import { LoupeError, messageOf } from '../../errors';
import { readBody, type SendHttp } from '../../wire/http-client';
import { Unreachable } from '../../wire/http-errors';
import type { SignInHost } from './sign-in';

const SECRET_FIELDS =
  'access_token|refresh_token|id_token|client_secret|registration_access_token|client_assertion';
const IN_FORM = new RegExp(`(?<=^|&)(${SECRET_FIELDS}|code|code_verifier)=([^&]+)`, 'g');
const IN_JSON = new RegExp(`"(${SECRET_FIELDS})"\\s*:\\s*("(?:[^"\\\\]|\\\\.)+")`, 'g');

const STEP_TIMEOUT_MS = 30_000;

/** A step that got no answer. From any error but a `TypeError`, the SDK would go on to guess the endpoints. */
export class UnansweredStep extends TypeError {
  readonly hint: string | undefined;

  constructor(url: URL, cause: unknown) {
    super(`Signing in failed at ${url.origin}${url.pathname}. ${messageOf(cause)}`);
    this.hint = cause instanceof Unreachable ? cause.hint : 'Connect again to retry.';
  }
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127\.\d+\.\d+\.\d+$/.test(hostname);
}

/** A `fetch` for the SDK's OAuth code that puts each step in the trace, with its secrets masked whatever their length. */
export function recordedFetch(send: SendHttp, serverUrl: URL, { trace, signal }: SignInHost): FetchLike {
  const conceal = (name: string, value: string): string => {
    trace.conceal([{ name, value }]);
    return placeholderFor(name);
  };
  const mask = (body: string): string =>
    body
      .replace(IN_FORM, (_pair, name, value) => `${name}=${conceal(name, value)}`)
      .replace(IN_JSON, (pair, name, quoted) =>
        pair.replace(quoted, `"${conceal(name, JSON.parse(quoted))}"`),
      );

  return async (address, { method = 'GET', headers, body } = {}) => {
    const url = new URL(address);
    // The server chooses these addresses, so a remote one must not steer Loupe to this machine or to plain HTTP.
    const isAllowed = isLoopback(url)
      ? isLoopback(serverUrl)
      : url.protocol === 'https:' || url.origin === serverUrl.origin;
    if (!isAllowed)
      throw new LoupeError(
        'sign-in',
        `The server's sign-in leads to ${url.origin}, which is not safe to contact for it.`,
        'Its OAuth endpoints must use https.',
      );
    const text = body ? String(body) : undefined;
    const unanswered = (error: unknown): never => {
      throw new UnansweredStep(url, error);
    };
    const response = await send({
      method,
      url,
      headers: Object.fromEntries(new Headers(headers)),
      body: text,
      recordedBody: text && mask(text),
      signal: AbortSignal.any([signal, AbortSignal.timeout(STEP_TIMEOUT_MS)]),
    }).catch(unanswered);
    const answer = (await readBody(response).catch(unanswered)).toString();
    if (answer)
      trace.record({
        kind: 'http-body',
        direction: 'to-client',
        raw: mask(answer),
        detail: { exchange: response.exchange },
      });
    return new Response(answer || null, { status: response.status, headers: response.headers });
  };
}
