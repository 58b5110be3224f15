import { LoupeError, messageOf, systemCodeOf } from '../errors';
import { excerpt } from '../format';
import { tryParseJson } from '../json/exact';
import { valueAt } from '../json/value';
import { describeRpcError } from '../protocol/messages';
import { HttpRefusal, NoAnswer } from './wire';

/** The request never reached the server. */
export class Unreachable extends LoupeError {}

export function networkFailure(url: URL, error: unknown): LoupeError {
  if (error instanceof LoupeError) return error;
  const code = systemCodeOf(error) ?? '';
  const unreachable = (cause: string, hint: string): LoupeError =>
    new Unreachable('connection', `Cannot reach ${url.host}: ${cause}.`, hint);
  if (code === 'ECONNREFUSED')
    return unreachable('the connection was refused', 'Check that the server is running, and on this port.');
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return unreachable(
      'the host name was not found',
      'Check the URL and your network. Behind a proxy, set HTTPS_PROXY.',
    );
  if (/CONNECT_TIMEOUT|ETIMEDOUT|UNREACH/.test(code))
    return unreachable(
      'it does not answer',
      'Check the URL and your network. Behind a proxy, set HTTPS_PROXY.',
    );
  if (/CERT|SIGNATURE/.test(code))
    return unreachable(
      `its certificate is not trusted (${messageOf(error)})`,
      'For a private authority, set NODE_EXTRA_CA_CERTS to its PEM file.',
    );
  if (/SSL|EPROTO/.test(code))
    return unreachable('it does not speak TLS', 'Try the URL with http:// in place of https://.');
  if (code === 'UND_ERR_INVALID_ARG' || code === 'ERR_INVALID_CHAR')
    return new LoupeError(
      'invalid-input',
      `The request cannot be sent: ${messageOf(error)}.`,
      "Check the server's headers.",
    );
  return new NoAnswer(`The connection to ${url.host} broke: ${messageOf(error)}.`);
}

function hintFor(status: number): string {
  if (status === 401 || status === 403)
    return 'Check its credentials: an Authorization header, or the sign-in.';
  if (status === 404 || status === 405) return 'Check the path. MCP endpoints often end in /mcp or /sse.';
  if (status >= 300 && status < 400) return 'If you trust that address, use it as the URL.';
  if (status === 429) return 'Wait a little, then try again.';
  return status >= 500 ? "Look in the server's own log." : 'The trace has the whole response.';
}

/** Names what came in place of MCP. */
export function refusalOf(
  url: URL,
  status: number,
  headers: Record<string, string>,
  body: string,
): HttpRefusal {
  const place = `${url.origin}${url.pathname}`;
  const isHtml = /html/.test(headers['content-type'] ?? '') || /^\s*<(!doctype|html)/i.test(body);
  if (status < 300) {
    const found = isHtml ? 'an HTML page' : `${headers['content-type'] ?? 'a body'} that is not JSON-RPC`;
    return new HttpRefusal(
      status,
      `${place} answered with ${found}, so it is not an MCP endpoint.`,
      hintFor(404),
    );
  }
  const rpcError = valueAt(tryParseJson(body), 'error');
  const said = valueAt(rpcError, 'message') === undefined ? body : describeRpcError(rpcError);
  const reason = headers.location ? `moved to ${headers.location}` : excerpt(isHtml ? '' : said, 200);
  return new HttpRefusal(
    status,
    `${place} answered HTTP ${status}${reason ? `: ${reason}` : '.'}`,
    hintFor(status),
  );
}
