import clsx from 'clsx';
import { Ban, Check, CircleX, LoaderCircle, type LucideIcon, MessageCircleQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFailure, STATUS_LABELS } from '@/lib/traces/call-status';
import type { CallRow } from '@/prisma-free-db/calls';

type Outcome = Pick<CallRow, 'status' | 'method'>;

function lookOf(call: Outcome): [LucideIcon, colour: string] {
  if (isFailure(call)) return [CircleX, 'text-bad'];
  if (call.status === 'ok') return [Check, 'text-good'];
  if (call.status === 'pending') return [LoaderCircle, 'text-info'];
  return call.status === 'input-required' ? [MessageCircleQuestion, 'text-warn'] : [Ban, 'text-faint'];
}

export function CallStatus({ call, className }: { call: Outcome; className?: string }): ReactNode {
  const [Icon, colour] = lookOf(call);
  const isProbe = call.method === 'server/discover' && call.status !== 'ok' && call.status !== 'pending';
  return (
    <span className={clsx('inline-flex items-center gap-1 whitespace-nowrap', colour, className)}>
      <Icon size={12} strokeWidth={2.5} aria-hidden className="shrink-0" />
      {isProbe ? 'Not served' : STATUS_LABELS[call.status]}
    </span>
  );
}
