import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/lib/format';
import { childPointer } from '@/lib/json/pointer';
import { FieldMessages } from './field-notes';
import type { FieldProps } from './field-props';

const PAGE = 40;

/** Draws a page of children at a time, so that a list of ten thousand costs no more than a short one. */
export function usePaging(count: number): { limit: number; more: ReactNode; showAll: () => void } {
  const [limit, setLimit] = useState(PAGE);
  const more = count > limit && (
    <Button size="sm" className="self-start" onClick={() => setLimit(limit + PAGE)}>
      Show {Math.min(PAGE, count - limit)} more of {formatCount(count)}
    </Button>
  );
  return { limit, more, showAll: () => setLimit(Math.max(limit, count + 1)) };
}

/** Moves the focus into the last row once it has been added. */
export function useFocusOnAdd(): { rows: RefObject<HTMLDivElement | null>; focusNewRow: () => void } {
  const rows = useRef<HTMLDivElement>(null);
  const [additions, setAdditions] = useState(0);
  useEffect(() => {
    if (additions > 0)
      rows.current?.lastElementChild?.querySelector<HTMLElement>('input, textarea, select')?.focus();
  }, [additions]);
  return { rows, focusNewRow: () => setAdditions(additions + 1) };
}

/** The issues of children that are not drawn, which would otherwise go unseen. */
export function HiddenIssues({
  pointer,
  issues,
  drawn,
}: Pick<FieldProps, 'pointer' | 'issues'> & { drawn: Array<string | number> }): ReactNode {
  const prefixes = drawn.map((key) => `${childPointer(pointer, key)}/`);
  const hidden = issues.filter(
    (issue) =>
      issue.pointer !== pointer && !prefixes.some((prefix) => `${issue.pointer}/`.startsWith(prefix)),
  );
  return <FieldMessages pointer={pointer} issues={hidden} />;
}
