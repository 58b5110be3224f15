import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

// Browsers cap an element's height. Past this, one pixel of scrolling moves the rows by more than one.
const MAX_HEIGHT = 8_000_000;
const OVERSCAN = 6;

export interface RowWindow {
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
  /** The height of the scrolled content. */
  height: number;
  /** The rows to draw are `start` up to `end`, and the first sits at `offset`. */
  start: number;
  end: number;
  offset: number;
  rowsInView: number;
  reveal: (index: number) => void;
}

/** Which of `count` equal rows are in view, in constant time and memory. `follow` keeps the end in view once there. */
export function useRowWindow(count: number, rowHeight: number, follow = false): RowWindow {
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const [view, setView] = useState({ top: 0, height: 0 });
  const fullHeight = count * rowHeight;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scale = fullHeight > height ? (fullHeight - view.height) / (height - view.height) : 1;

  const measure = useCallback((): void => {
    if (!scroller.current) return;
    const { scrollTop: top, clientHeight } = scroller.current;
    setView((old) => (old.top === top && old.height === clientHeight ? old : { top, height: clientHeight }));
  }, []);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [measure]);

  useLayoutEffect(() => {
    if (follow && atEnd.current && scroller.current) scroller.current.scrollTop = height;
    measure();
  }, [follow, height, measure]);

  const onScroll = (): void => {
    const element = scroller.current;
    if (element) atEnd.current = element.scrollHeight - element.scrollTop - element.clientHeight < rowHeight;
    measure();
  };

  const reveal = (index: number): void => {
    const element = scroller.current;
    if (!element) return;
    const rowTop = index * rowHeight;
    const hiddenBy = rowTop - element.scrollTop * scale;
    if (hiddenBy >= 0 && hiddenBy + rowHeight <= element.clientHeight) return;
    const isNear = Math.abs(hiddenBy) < element.clientHeight + 2 * rowHeight;
    const edge = hiddenBy < 0 ? 0 : element.clientHeight - rowHeight;
    element.scrollTop = (rowTop - (isNear ? edge : element.clientHeight / 2)) / scale;
    onScroll();
  };

  const top = Math.min(view.top, Math.max(0, height - view.height));
  const first = Math.floor((top * scale) / rowHeight);
  const rowsInView = Math.ceil(view.height / rowHeight);
  const start = Math.max(0, first - OVERSCAN);
  const end = Math.min(count, first + rowsInView + OVERSCAN);
  const offset = top + start * rowHeight - top * scale;
  return { scroller, onScroll, height, start, end, offset, rowsInView, reveal };
}
