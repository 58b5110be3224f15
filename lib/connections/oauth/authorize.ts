import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { LoupeError, messageOf } from '../../errors';
import { excerpt } from '../../format';
import type { RemoteConfig } from '../../servers/config';
import type { HttpResponse, SendHttp } from '../../wire/http-client';
import { type Callback, openCallback } from './callback';
import { isLoopback, recordedFetch, UnansweredStep } from './recorded-fetch';
import { type Grant, readGrant, writeGrant } from './saved-grant';
import type { SignInHost } from './sign-in';

interface Attempt {
  config: RemoteConfig;
  host: SignInHost;
  send: SendHttp;
  /** The 401 or 403 that asked for it. */
  challenge: HttpResponse;
}

/** What lasts for one sign-in only. Discovery is never reused, so a change of authorization server is noticed. */
interface Flow {
  discovery?: OAuthDiscoveryState;
  verifier?: string;
  authorizationUrl?: URL;
}

function refusal(message: string): LoupeError {
  return new LoupeError(
    'sign-in',
    message,
    "The authorization server's settings need to change. The trace has each step.",
  );
}

/** The SDK reports metadata that it cannot accept as a list of schema issues. */
function causeOf(error: unknown): string {
  const [issue] = (error as { issues?: Array<{ path: unknown[]; message: string }> }).issues ?? [];
  return issue ? `its ${issue.path.join('.')} was rejected: ${issue.message}` : messageOf(error);
}

/** The checks on an authorization server that the SDK leaves out, beside `state`, which the callback checks. */
function checkAuthorizationServer({ authorizationServerMetadata: metadata }: OAuthDiscoveryState): void {
  if (!metadata) return;
  const endpoint = URL.parse(metadata.authorization_endpoint);
  if (
    !endpoint ||
    !(endpoint.protocol === 'https:' || (endpoint.protocol === 'http:' && isLoopback(endpoint)))
  )
    throw refusal(
      `The sign-in address was rejected, because it does not use https: ${excerpt(metadata.authorization_endpoint, 100)}`,
    );
  if (!metadata.code_challenge_methods_supported?.includes('S256'))
    throw refusal(
      'The authorization server does not list S256 in code_challenge_methods_supported, so PKCE cannot be relied on.',
    );
}

function providerFor(
  { config, host }: Attempt,
  grant: Grant,
  flow: Flow,
  callback: Callback,
): OAuthClientProvider {
  const { clientId, clientSecret, clientMetadataUrl, scope } = config.oauth ?? {};
  const save = (changes: Grant): Promise<void> => writeGrant(config.url, Object.assign(grant, changes));
  const registeredUris =
    grant.client && 'redirect_uris' in grant.client ? grant.client.redirect_uris : undefined;
  // A client registered for another port can still refresh, but cannot be redirected to.
  if (registeredUris?.includes(callback.redirectUrl) === false && !grant.tokens?.refresh_token)
    grant.client = undefined;
  return {
    redirectUrl: callback.redirectUrl,
    clientMetadataUrl,
    clientMetadata: {
      client_name: 'Loupe',
      application_type: 'native',
      redirect_uris: [callback.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      scope,
    },
    sdkLogger: {
      warn: (text) =>
        void host.trace.record({ kind: 'note', raw: String(text), detail: { level: 'warning' } }),
    },
    state: () => callback.state,
    clientInformation: () =>
      clientId
        ? {
            client_id: clientId,
            client_secret: clientSecret,
            issuer: grant.client?.client_id === clientId ? grant.client.issuer : undefined,
          }
        : grant.client,
    saveClientInformation: (client) => save({ client }),
    tokens: () => grant.tokens,
    saveTokens: (tokens) => save({ tokens }),
    invalidateCredentials: (part) =>
      save({ tokens: undefined, client: part === 'tokens' ? grant.client : undefined }),
    discoveryState: () => flow.discovery,
    saveDiscoveryState: (discovery) => {
      checkAuthorizationServer(discovery);
      flow.discovery = discovery;
    },
    codeVerifier: () => flow.verifier ?? '',
    saveCodeVerifier: (verifier) => void (flow.verifier = verifier),
    redirectToAuthorization: (url) => void (flow.authorizationUrl = url),
  };
}

async function askUser(
  { host }: Attempt,
  flow: Flow,
  callback: Callback,
): Promise<{ authorizationCode: string; iss?: string }> {
  const address = flow.authorizationUrl?.href ?? '';
  host.trace.record({
    kind: 'note',
    raw: `Waiting for the user to sign in at ${address}`,
    detail: { level: 'info' },
  });
  host.offer(address);
  const query = await callback.wait(host.signal);
  const iss = query.get('iss') ?? undefined;
  const metadata = flow.discovery?.authorizationServerMetadata;
  // First, because not even the error text of the wrong issuer may be shown.
  validateAuthorizationResponseIssuer({
    iss,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  const authorizationCode = query.get('code');
  if (!authorizationCode)
    throw new LoupeError(
      'sign-in',
      `The sign-in was refused: ${excerpt(query.get('error_description') ?? query.get('error') ?? 'no code came back', 200)}`,
      'Connect again to retry.',
    );
  host.trace.record({
    kind: 'note',
    raw: 'The browser came back with an authorization code.',
    detail: { level: 'info' },
  });
  return { authorizationCode, iss };
}

/** Refreshes the token or runs the code flow. */
export async function authorize(attempt: Attempt): Promise<Grant> {
  const { config, host, send, challenge } = attempt;
  const grant = await readGrant(config.url);
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: challenge.headers }));
  const needsMoreScope = challenge.status === 403;
  const scope = needsMoreScope
    ? computeScopeUnion(grant.scope, grant.tokens?.scope, asked.scope)
    : (config.oauth?.scope ?? asked.scope);
  const callback = await openCallback(config.oauth?.callbackPort);
  const flow: Flow = {};
  const provider = providerFor(attempt, grant, flow, callback);
  const options = {
    serverUrl: config.url,
    scope,
    resourceMetadataUrl: asked.resourceMetadataUrl,
    fetchFn: recordedFetch(send, new URL(config.url), host),
  };
  try {
    if ((await auth(provider, { ...options, forceReauthorization: needsMoreScope })) === 'REDIRECT') {
      grant.scope = flow.authorizationUrl?.searchParams.get('scope') ?? undefined;
      await auth(provider, { ...options, ...(await askUser(attempt, flow, callback)) });
    }
    return grant;
  } catch (error) {
    if (error instanceof LoupeError || error instanceof UnansweredStep)
      throw new LoupeError('sign-in', error.message, error.hint);
    if (asked.resourceMetadataUrl && flow.discovery && !flow.discovery.resourceMetadata)
      throw new LoupeError(
        'sign-in',
        `The server asks for a sign-in, but no usable OAuth metadata is at ${excerpt(asked.resourceMetadataUrl.href, 200)}. Signing in at its own origin failed too: ${excerpt(causeOf(error), 100)}`,
        'That address must serve its protected resource metadata as JSON, over https. The trace has each step.',
      );
    throw new LoupeError(
      'sign-in',
      `The server answered HTTP ${challenge.status}, and signing in failed: ${excerpt(causeOf(error), 300)}`,
      'If it takes an API key, add an Authorization header. If it needs a registered client, give its client ID. The trace has each step.',
    );
  } finally {
    callback.close();
  }
}
