import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { RowLink, WaterfallRow } from '@/lib/traces/waterfall/row';
import { lanesOf } from './scale';

const MAX_LANES = 4;
const LANE_WIDTH = 6;

const COLOURS: Record<RowLink['tone'], string> = {
  neutral: 'text-faint',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
  info: 'text-info',
};

export type PlacedLink = RowLink & { lane: number };

export function placeLinks(links: RowLink[]): PlacedLink[] {
  const sorted = links.filter(({ from, to }) => from < to).toSorted((one, other) => one.from - other.from);
  const lanes = lanesOf(
    sorted.map(({ from, to }) => [from, to]),
    MAX_LANES,
  );
  return sorted.map((link, index) => ({ ...link, lane: lanes[index] ?? 0 }));
}

export const GUTTER_WIDTH = MAX_LANES * LANE_WIDTH + 6;

/** This row's piece of each link: a corner where one begins or ends, and a line where it passes. */
export function LinkGutter({ links, row }: { links: PlacedLink[]; row: WaterfallRow }): ReactNode {
  // A folded event is drawn just under its call, whatever its own number.
  const place = row.isNested && row.parent ? row.parent.seq + 0.5 : row.seq;
  const here = links.filter(({ from, to }) => from <= place && place <= to).slice(0, 2 * MAX_LANES);
  return (
    <span aria-hidden className="relative shrink-0 self-stretch" style={{ width: GUTTER_WIDTH }}>
      {here.map(({ from, to, tone, lane }, index) => (
        <span
          key={index}
          className={clsx(
            'absolute right-0 border-l-[1.5px] border-current',
            COLOURS[tone],
            place === from ? 'top-1/2 rounded-tl-sm border-t-[1.5px]' : 'top-0',
            place === to ? 'bottom-1/2 rounded-bl-sm border-b-[1.5px]' : 'bottom-0',
          )}
          style={{ left: (MAX_LANES - 1 - lane) * LANE_WIDTH + 2 }}
        >
          {place === to && (
            <span className="absolute -right-0.5 -bottom-1 border-y-[3.5px] border-l-[5px] border-y-transparent border-l-current" />
          )}
        </span>
      ))}
    </span>
  );
}
