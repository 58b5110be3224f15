import { type PointerEvent, type ReactNode, useState } from 'react';
import { formatCount, plural } from '@/lib/format';
import type { GrowthPoint } from '@/lib/traces/summary/summary';

interface GrowthChartProps {
  points: GrowthPoint[];
  /** What the tool definitions take before the first call. */
  base: number;
  onSelect: (seq: number) => void;
}

/** A step for each call. It is drawn in a box of 100 by 100, which is stretched to fit. */
export function GrowthChart({ points, base, onSelect }: GrowthChartProps): ReactNode {
  const [hovered, setHovered] = useState<number>();
  const total = points.at(-1)?.tokens ?? base;
  const width = 100 / points.length;
  const yOf = (tokens: number): number => 100 - (tokens / total) * 100;
  const line = `M0 ${yOf(base)} ${points.map(({ tokens }, index) => `V${yOf(tokens)} H${(index + 1) * width}`).join(' ')}`;
  const point = hovered === undefined ? undefined : points[hovered];
  const hover = ({ clientX, currentTarget }: PointerEvent): void => {
    const box = currentTarget.getBoundingClientRect();
    setHovered(Math.floor(((clientX - box.left) / box.width) * points.length));
  };
  return (
    <figure className="grid grid-cols-[auto_1fr] gap-x-2 gap-y-1 text-xs text-faint tabular-nums">
      <div aria-hidden className="-my-2 flex flex-col justify-between text-right">
        {[total, total / 2, 0].map((tokens, index) => (
          <span key={index}>{formatCount(tokens)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={`The context grows from ${formatCount(base)} to ${plural(total, 'token')}`}
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        className="h-36 w-full cursor-pointer overflow-visible **:[vector-effect:non-scaling-stroke]"
        onPointerMove={hover}
        onPointerLeave={() => setHovered(undefined)}
        onClick={() => point && onSelect(point.seq)}
      >
        <path d="M0 0H100M0 50H100M0 100H100" className="stroke-line" />
        <path d={`${line} V${yOf(base)} Z`} className="fill-accent/15" />
        <rect y={yOf(base)} width={100} height={100 - yOf(base)} className="fill-faint/20" />
        {point && <rect x={(hovered ?? 0) * width} width={width} height={100} className="fill-accent/20" />}
        <path d={line} strokeWidth={1.5} className="fill-none stroke-accent" />
      </svg>
      <figcaption className="col-start-2 truncate">
        {point ? (
          <span className="text-ink">
            {point.title}: +{formatCount(point.tokens - (points[(hovered ?? 0) - 1]?.tokens ?? base))}, to{' '}
            {plural(point.tokens, 'token')}
          </span>
        ) : (
          'Call by call, on top of the tool definitions in grey. Click a step to see its call.'
        )}
      </figcaption>
    </figure>
  );
}
