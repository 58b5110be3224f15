import { ListTree, LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConnectionView, ServerView } from '@/lib/api/servers';
import { Badge, type Tone } from '../ui/badge';
import { ButtonLink, buttonClass } from '../ui/button';
import { ProblemView } from '../ui/states';
import { TextView } from '../ui/text-view';

const STATES: Record<ConnectionView['state'], [string, Tone]> = {
  connecting: ['Connecting', 'info'],
  connected: ['Connected', 'good'],
  reconnecting: ['Reconnecting', 'warn'],
  failed: ['Failed', 'bad'],
  closed: ['Not connected', 'neutral'],
};

// oxlint-disable-next-line no-control-regex
const COLOUR_CODES = /\u001b\[[\d;]*m/g;

export function isLive({ connection }: ServerView): boolean {
  return connection !== undefined && connection.state !== 'failed';
}

export function StateBadge({ server: { connection, approval } }: { server: ServerView }): ReactNode {
  if (connection?.signInUrl) return <Badge tone="warn">Needs sign-in</Badge>;
  if (!connection && approval) return <Badge>Not approved</Badge>;
  const [label, tone] = STATES[connection?.state ?? 'closed'];
  return <Badge tone={tone}>{label}</Badge>;
}

/** The address was checked before it got here: https, or http on loopback. */
export function SignInLink({ url }: { url: string }): ReactNode {
  return (
    <a href={url} target="_blank" rel="noreferrer" className={buttonClass({ variant: 'primary' })}>
      <LogIn size={14} aria-hidden />
      Sign in at {new URL(url).host}
    </a>
  );
}

/** Why a connection failed, with the server's last words. `children` are more things to do about it. */
export function Failure({
  connection: { problem, lastWords, traceId },
  children,
}: {
  connection: ConnectionView;
  children?: ReactNode;
}): ReactNode {
  if (!problem) return null;
  return (
    <ProblemView problem={problem}>
      {lastWords.length > 0 && (
        <TextView
          label="The server's last output"
          text={lastWords.join('\n').replace(COLOUR_CODES, '')}
          className="mt-1 max-h-48 rounded-md border bg-surface p-2"
        />
      )}
      <div className="mt-1 flex gap-2">
        {children}
        <ButtonLink href={`/traces?id=${traceId}`} icon={ListTree}>
          Open the trace
        </ButtonLink>
      </div>
    </ProblemView>
  );
}
