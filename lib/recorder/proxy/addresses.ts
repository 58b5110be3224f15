import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isSameToken } from '../../runtime/loopback';

const TOKEN_PARAMETER = 'loupe_token';

/** Maps the proxy's addresses to the server's, and back. The proxy mirrors the paths of the server's origin. */
export class Addresses {
  readonly token: string | undefined;

  /** A proxy that adds credentials lends them to whoever reaches it, so it then asks for a token. */
  constructor(
    private readonly server: URL,
    needsToken: boolean,
  ) {
    this.token = needsToken ? randomBytes(24).toString('base64url') : undefined;
  }

  /** The address to give to a host. */
  entrance(host: string): string {
    return this.#local(host, this.server.pathname, '');
  }

  /** Where the request holds the token, if it does. */
  findToken({ headers, url = '' }: IncomingMessage): 'header' | 'query' | undefined {
    if (this.token === undefined) return undefined;
    if (isSameToken(headers.authorization, `Bearer ${this.token}`)) return 'header';
    const inQuery = URL.parse(url, this.server)?.searchParams.get(TOKEN_PARAMETER) ?? undefined;
    return isSameToken(inQuery, this.token) ? 'query' : undefined;
  }

  /** Only the path and the query come from the request, so that it can never name another origin. */
  toServer(requestTarget: string): URL {
    const [, path = '', query = ''] = /^(?:https?:\/\/[^/?]*)?([^?]*)\??(.*)$/s.exec(requestTarget) ?? [];
    const url = new URL(this.server);
    if (path !== '/') url.pathname = path;
    const given = query.split('&').filter((pair) => pair !== '' && !pair.startsWith(`${TOKEN_PARAMETER}=`));
    const own = url.pathname === this.server.pathname ? this.server.search.slice(1).split('&') : [];
    url.search = [...own.filter((pair) => pair !== '' && !given.includes(pair)), ...given].join('&');
    return url;
  }

  /** An address that the server named, as the host must use it to stay behind the proxy. */
  toHost(address: string, base: URL, host: string): string {
    const url = URL.parse(address, base);
    if (url?.origin !== this.server.origin) return address;
    const worksAsItIs = this.token === undefined && /^\/(?!\/)/.test(address);
    return worksAsItIs ? address : this.#local(host, url.pathname, url.search);
  }

  #local(host: string, path: string, search: string): string {
    const withToken = this.token && `${search ? '&' : '?'}${TOKEN_PARAMETER}=${this.token}`;
    return `http://${host}${path}${search}${withToken ?? ''}`;
  }
}
