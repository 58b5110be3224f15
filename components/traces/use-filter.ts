import { useMemo, useState } from 'react';
import type { Problem } from '@/lib/errors';
import { tryParseFilter } from '@/lib/traces/filter/explain';
import type { Term } from '@/lib/traces/filter/parse';

export interface Filter {
  /** The last text that could be read, so that the rows stay while a term is half typed. */
  applied: string;
  terms: Term[];
  problem?: Problem;
}

export function useFilter(typed: string): Filter {
  const { problem } = useMemo(() => tryParseFilter(typed), [typed]);
  const [lastReadable, setLastReadable] = useState('');
  const applied = problem ? lastReadable : typed.trim();
  if (applied !== lastReadable) setLastReadable(applied);
  const { terms } = useMemo(() => tryParseFilter(applied), [applied]);
  return { applied, terms, problem };
}
