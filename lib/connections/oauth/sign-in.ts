import type { RemoteConfig } from '../../servers/config';
import type { LiveTrace } from '../../traces/writer';
import { type HttpResponse, mergeHeaders, readBody, refuse, type SendHttp } from '../../wire/http-client';
import { type Grant, readGrant } from './saved-grant';

const MAX_SIGN_INS_A_REQUEST = 2;

export interface SignInHost {
  trace: Pick<LiveTrace, 'record' | 'conceal'>;
  signal: AbortSignal;
  /** Shows the user where to sign in. */
  offer: (authorizationUrl: string) => void;
  /** Wraps the whole sign-in, during which no request should time out. */
  whileSigningIn: (work: () => Promise<void>) => Promise<void>;
  /** `isRegistered`: the client came from dynamic registration. */
  onSignedIn: (isRegistered: boolean) => void;
}

function asksForSignIn({ status, headers }: HttpResponse): boolean {
  return status === 401 || (status === 403 && /insufficient_scope/.test(headers['www-authenticate'] ?? ''));
}

/** Adds the saved token to each request, and signs in when the server asks. The user's own `Authorization` header wins. */
export async function withSignIn(send: SendHttp, config: RemoteConfig, host: SignInHost): Promise<SendHttp> {
  const hasOwnLogin =
    new URL(config.url).username !== '' ||
    Object.keys(config.headers ?? {}).some((name) => /^authorization$/i.test(name));
  if (hasOwnLogin) return send;
  let token: string | undefined;
  let running: Promise<void> | undefined;
  const adopt = ({ tokens, client }: Grant): void => {
    token = tokens?.access_token;
    if (token) host.onSignedIn(client !== undefined && 'redirect_uris' in client);
  };
  adopt(await readGrant(config.url));

  const signIn = async (challenge: HttpResponse): Promise<void> => {
    const { authorize } = await import('./authorize');
    adopt(await authorize({ config, host, send, challenge }));
  };

  return async (request) => {
    for (let attempt = 0; ; attempt++) {
      const used = token;
      const response = await send({
        ...request,
        headers: mergeHeaders(request.headers, { Authorization: used && `Bearer ${used}` }),
      });
      if (!asksForSignIn(response) || request.method === 'DELETE' || attempt === MAX_SIGN_INS_A_REQUEST)
        return response;
      refuse(host.trace, response, await readBody(response));
      // A refused request did nothing, so it is safe to send again. Several may wait for one sign-in.
      if (token !== used) continue;
      running ??= host
        .whileSigningIn(() => signIn(response))
        .finally(() => {
          running = undefined;
        });
      await running;
    }
  };
}
