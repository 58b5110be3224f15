import type { SignInHost } from '../connections/oauth/sign-in';
import type { LiveTrace } from '../traces/live-trace';
import type { Warn } from './recording';

export interface RemoteRecorderHooks {
  warn: Warn;
  /** Shows the user where to sign in. */
  offerSignIn: (authorizationUrl: string) => void;
}

/** A recorder keeps no timeouts of its own, so a sign-in has no clock to stop. */
export function signInHostFor(trace: LiveTrace, signal: AbortSignal, hooks: RemoteRecorderHooks): SignInHost {
  return { trace, signal, offer: hooks.offerSignIn, whileSigningIn: (work) => work(), onSignedIn: () => {} };
}
