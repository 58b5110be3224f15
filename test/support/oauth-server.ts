import { createHash, randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { answerMcp, type SeenRequest, sendJson, serveHttp } from './http-servers';

type Routes = Record<string, (request: SeenRequest, response: ServerResponse) => unknown>;

interface Quirks {
  path?: string;
  /** Merged into the authorization server's metadata. */
  metadata?: object;
  /** `tools/call` then needs the scope `write`. */
  stepUp?: boolean;
  /** Take the place of the usual ones. */
  routes?: Routes;
}

/** An MCP server with its own authorization server. Its metadata is only where the challenge says. */
export async function startOAuthServer({ path = '/depot/mcp', metadata, stepUp, routes: odd }: Quirks = {}) {
  const codes = new Map<string, URLSearchParams>();
  const scopesByToken = new Map<string, string>();
  const secrets: string[] = [];
  const secret = (kind: string) => secrets[secrets.push(`${kind}-${randomUUID()}`) - 1];

  const issue = (response: ServerResponse, scope: string) => {
    const access_token = secret('access');
    scopesByToken.set(access_token, scope);
    sendJson(response, { access_token, token_type: 'Bearer', refresh_token: secret('refresh'), scope });
  };

  const routes: Routes = {
    '/depot/meta.json': (_request, response) =>
      sendJson(response, { resource: url, authorization_servers: [origin] }),
    '/.well-known/oauth-authorization-server': (_request, response) =>
      sendJson(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...metadata,
      }),
    '/register': ({ body }, response) =>
      sendJson(
        response,
        { ...JSON.parse(body), client_id: 'client-1', client_secret: secret('client') },
        201,
      ),
    '/authorize': ({ url: { searchParams } }, response) => {
      const code = secret('code');
      codes.set(code, searchParams);
      const back = `${searchParams.get('redirect_uri')}?${new URLSearchParams({ code, state: searchParams.get('state')! })}`;
      response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<a href="${back}">Allow</a>`);
    },
    '/token': ({ body }, response) => {
      const form = new URLSearchParams(body);
      if (secrets.includes(form.get('refresh_token')!)) return issue(response, 'read');
      const asked = codes.get(form.get('code')!);
      const verifier = form.get('code_verifier') ?? '';
      secrets.push(verifier);
      const isValid =
        asked?.get('code_challenge') === createHash('sha256').update(verifier).digest('base64url') &&
        asked.get('resource') === url &&
        form.get('resource') === url;
      return isValid
        ? issue(response, asked.get('scope')!)
        : sendJson(response, { error: 'invalid_request' }, 400);
    },
    [path || '/']: (request, response) => {
      const scope = scopesByToken.get(request.headers.authorization?.slice('Bearer '.length) ?? '');
      const challenge = (status: number, params: string) =>
        response
          .writeHead(status, {
            'WWW-Authenticate': `Bearer ${params}, resource_metadata="${origin}/depot/meta.json"`,
          })
          .end();
      if (scope === undefined) return challenge(401, 'scope="read"');
      if (stepUp && request.body.includes('tools/call') && !scope.includes('write'))
        return challenge(403, 'error="insufficient_scope", scope="write"');
      return answerMcp(request, response);
    },
    ...odd,
  };

  const { origin, requests, stop } = await serveHttp((request, response) =>
    (routes[request.url.pathname] ?? (() => response.writeHead(404).end()))(request, response),
  );
  const url = origin + path;
  const visits = (pathname: string) => requests.filter((request) => request.url.pathname === pathname);
  return { url, secrets, visits, stop, expireTokens: () => scopesByToken.clear() };
}

/** Where the "Allow" link of that server's sign-in page leads. */
export async function allowLinkAt(authorizationUrl: string) {
  return /href="(.*?)"/.exec(await (await fetch(authorizationUrl)).text())![1];
}
