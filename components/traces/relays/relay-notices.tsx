import Link from 'next/link';
import type { ReactNode } from 'react';
import { plural } from '@/lib/format';
import {
  type CallPlace,
  type Difference,
  describeFidelity,
  describeTokens,
  type Relay,
} from '@/lib/relays/report';
import { commonLength } from '@/lib/relays/text-index';
import { Notice } from '../../ui/states';
import { tracePath } from '../paths';

const MAX_SHOWN = 2;

interface RelayNoticesProps {
  traceId: string;
  /** The selected call. */
  seq: number;
  relays: Relay[];
  onSelect: (seq: number) => void;
}

/** Escaped as in JSON, since the difference may be white space. */
function visible(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function DifferenceView({ difference: { source, copy } }: { difference: Difference }): ReactNode {
  const same = commonLength(source, 0, copy, 0);
  return (
    <dl className="mt-1.5 grid grid-cols-[max-content_1fr] gap-x-2 gap-y-1 rounded-sm bg-surface p-1.5">
      {Object.entries({ Source: source, Copy: copy }).map(([side, text]) => (
        <div key={side} className="contents">
          <dt className="text-faint">{side}</dt>
          <dd className="min-w-0 font-mono whitespace-pre-wrap text-muted">
            {visible(text.slice(0, same))}
            <mark className="font-semibold">{visible(text.slice(same)) || '(ends here)'}</mark>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The relays that the selected call is one end of, each with a way to its other end. */
export function RelayNotices({ traceId, seq, relays, onSelect }: RelayNoticesProps): ReactNode {
  const isHere = (place: CallPlace): boolean => place.traceId === traceId && place.seq === seq;
  const own = relays
    .filter(({ from, to }) => isHere(from) || isHere(to))
    .toSorted((one, other) => Number(other.differs) - Number(one.differs));
  const linkTo = (place: CallPlace): ReactNode =>
    place.traceId === traceId ? (
      <button
        type="button"
        className="cursor-pointer font-semibold underline"
        onClick={() => onSelect(place.seq)}
      >
        {place.name}
      </button>
    ) : (
      <Link href={tracePath(place.traceId, place)} prefetch={false} className="font-semibold underline">
        {place.server}/{place.name}
      </Link>
    );
  if (own.length === 0) return null;
  return (
    <div role="group" aria-label="Relayed data" className="flex flex-col gap-1.5">
      {own.slice(0, MAX_SHOWN).map((relay, index) => (
        <Notice key={index} tone={relay.differs ? 'warn' : 'accent'} className="text-xs">
          {isHere(relay.to) ? (
            <>
              <code>{relay.argument}</code> repeats the result of {linkTo(relay.from)}.
            </>
          ) : (
            <>This result is repeated in the arguments of {linkTo(relay.to)}.</>
          )}{' '}
          {describeFidelity(relay)}. Estimated tokens: {describeTokens(relay)}.
          {relay.difference && <DifferenceView difference={relay.difference} />}
        </Notice>
      ))}
      {own.length > MAX_SHOWN && (
        <p className="text-xs text-faint">
          And {plural(own.length - MAX_SHOWN, 'more relay')}, under Code mode.
        </p>
      )}
    </div>
  );
}
