import {
  Ban,
  CircleCheck,
  CircleHelp,
  CircleX,
  Clock,
  Hourglass,
  type LucideIcon,
  MessageCircleQuestion,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { Notice } from '@/components/ui/states';
import { STATUS_LABELS } from '@/lib/traces/call-status';
import type { CallRow, CallStatus } from '@/prisma-free-db/calls';

interface Look {
  icon: LucideIcon;
  tone: Tone;
  /** Who ended the call this way, and what that means for the user. */
  meaning?: string;
}

const UNKNOWN_OUTCOME =
  'The outcome is unknown: the server may have done the work, or may still be doing it. Check before you call it again.';

const LOOKS: Record<CallStatus, Look> = {
  pending: { icon: Hourglass, tone: 'info' },
  'input-required': { icon: MessageCircleQuestion, tone: 'info' },
  ok: { icon: CircleCheck, tone: 'good' },
  'tool-error': {
    icon: TriangleAlert,
    tone: 'warn',
    meaning: 'The tool ran and reported a failure. A model would read this, and could try again.',
  },
  error: { icon: CircleX, tone: 'bad', meaning: 'The server refused the request with a JSON-RPC error.' },
  failed: {
    icon: Unplug,
    tone: 'neutral',
    meaning: 'This is a local failure, and no answer from the server. The trace shows what was exchanged.',
  },
  cancelled: {
    icon: Ban,
    tone: 'neutral',
    meaning: 'The call was cancelled. The server may have done some or all of the work.',
  },
  timeout: { icon: Clock, tone: 'info', meaning: UNKNOWN_OUTCOME },
  unknown: { icon: CircleHelp, tone: 'info', meaning: UNKNOWN_OUTCOME },
};

export function StatusBadge({ status }: { status: CallStatus }): ReactNode {
  const { icon: Icon, tone } = LOOKS[status];
  return (
    <Badge tone={tone}>
      <Icon size={11} aria-hidden />
      {STATUS_LABELS[status]}
    </Badge>
  );
}

/** Why a call did not end well. `error` is the whole message of a JSON-RPC error, of which the call has only a line. */
export function FailureNotice({
  call: { status, summary },
  error,
}: {
  call: CallRow;
  error?: string;
}): ReactNode {
  const { tone, meaning } = LOOKS[status];
  if (!meaning) return null;
  // A tool's own words are in its content, just below.
  const cause = status === 'tool-error' ? undefined : (error ?? summary);
  return (
    <Notice tone={tone} className="mx-3 mt-2 max-h-40 shrink-0 overflow-auto">
      {cause && <p className="font-medium whitespace-pre-wrap">{cause}</p>}
      <p>{meaning}</p>
    </Notice>
  );
}
