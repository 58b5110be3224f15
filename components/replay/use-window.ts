import { useState } from 'react';
import type { Window } from '@/lib/replay/views';

const PAGE = 100;

/** The rows to fetch for what a list shows: whole pages, so that most scrolling needs none. */
export function useWindow(): [Window, (firstShown: number) => void] {
  const [start, setStart] = useState(0);
  return [
    { start, count: 3 * PAGE },
    (firstShown) => setStart(Math.max(0, Math.floor(firstShown / PAGE) - 1) * PAGE),
  ];
}
