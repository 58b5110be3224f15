import clsx from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId } from 'react';
import { useRowWindow } from './use-row-window';

interface VirtualListProps {
  label: string;
  count: number;
  rowHeight: number;
  /** A row's content. The row itself is a flex line. */
  children: (index: number) => ReactNode;
  /** The row to mark and keep in view. */
  selected?: number;
  /** Makes it a listbox that clicks and arrow keys choose from. */
  onSelect?: (index: number) => void;
  /** Enter, or a double click. */
  onOpen?: (index: number) => void;
  onHover?: (index: number | undefined) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  /** Told which rows are drawn, to fetch just those. */
  onRange?: (start: number, end: number) => void;
  /** Follows new rows while scrolled to the end. */
  follow?: boolean;
  /** Lets long rows scroll sideways. */
  wide?: boolean;
  /** Must bound the height, as `flex-1` or `max-h-96` do. */
  className?: string;
  rowClassName?: string;
}

/** Rows of one height, of which only the visible ones are drawn. */
export function VirtualList(props: VirtualListProps): ReactNode {
  const { count, rowHeight, selected = -1, onSelect, onOpen, onHover } = props;
  const id = useId();
  const { scroller, onScroll, height, start, end, offset, rowsInView, reveal } = useRowWindow(
    count,
    rowHeight,
    props.follow,
  );

  const revealRow = useEffectEvent(reveal);
  useEffect(() => {
    if (selected >= 0) revealRow(selected);
  }, [selected]);
  const reportRange = useEffectEvent((from: number, to: number) => props.onRange?.(from, to));
  useEffect(() => reportRange(start, end), [start, end]);

  const onKeyDown = (event: KeyboardEvent): void => {
    props.onKeyDown?.(event);
    if (!onSelect || count === 0 || event.defaultPrevented || event.target !== event.currentTarget) return;
    if (event.key === 'Enter' && selected >= 0) return onOpen?.(selected);
    const targets: Record<string, number> = {
      ArrowDown: selected + 1,
      ArrowUp: selected - 1,
      PageDown: selected + rowsInView,
      PageUp: selected - rowsInView,
      Home: 0,
      End: count - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    onSelect(Math.min(count - 1, Math.max(0, target)));
  };

  const rows = Array.from({ length: Math.max(0, end - start) }, (_, position) => {
    const index = start + position;
    const choice = onSelect && {
      role: 'option',
      'aria-selected': index === selected,
      'aria-setsize': count,
      'aria-posinset': index + 1,
      onClick: () => onSelect(index),
      onDoubleClick: () => onOpen?.(index),
    };
    return (
      <div
        key={index}
        id={`${id}-${index}`}
        style={{ height: rowHeight }}
        onPointerEnter={onHover && (() => onHover(index))}
        className={clsx(
          'flex items-center',
          onSelect && 'cursor-pointer',
          index === selected ? 'bg-accent-soft' : onSelect && 'hover:bg-hover',
          props.rowClassName,
        )}
        {...choice}
      >
        {props.children(index)}
      </div>
    );
  });

  return (
    <div
      ref={scroller}
      role={onSelect ? 'listbox' : 'group'}
      aria-label={props.label}
      aria-activedescendant={
        onSelect && selected >= start && selected < end ? `${id}-${selected}` : undefined
      }
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onPointerLeave={onHover && (() => onHover(undefined))}
      className={clsx('min-h-0 overflow-auto [overflow-anchor:none]', props.className)}
    >
      <div style={{ height }} className={clsx('overflow-y-clip', props.wide && 'w-max min-w-full')}>
        <div style={{ transform: `translateY(${offset}px)` }}>{rows}</div>
      </div>
    </div>
  );
}
