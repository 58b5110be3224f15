import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/lib/format';
import { resolveField } from '@/lib/forms/field';
import { declaredProperties } from '@/lib/forms/parts';
import type { Schema } from '@/lib/forms/schema';
import { childPointer } from '@/lib/json/pointer';
import { FieldMessages } from './field-notes';
import type { FieldProps } from './field-props';

const FIELDS_A_PAGE = 60;
const LEAST_ENTRIES_A_PAGE = 4;

/** How many entries of a list or map make a page: fewer when each has many fields, or the form is crowded. */
export function entriesAPage(schemas: Schema[], room: number): number {
  const fields = declaredProperties(resolveField(schemas, undefined).parts).size + 1;
  return room < 1 ? LEAST_ENTRIES_A_PAGE : Math.max(LEAST_ENTRIES_A_PAGE, Math.floor(FIELDS_A_PAGE / fields));
}

/** Draws a page of children at a time, so that a list of ten thousand costs no more than a short one. */
export function usePaging(
  count: number,
  page: number,
): { limit: number; more: ReactNode; showOneMore: () => void } {
  const [limit, setLimit] = useState(page);
  const more = count > limit && (
    <Button size="sm" className="self-start" onClick={() => setLimit(limit + page)}>
      Show {Math.min(page, count - limit)} more of {formatCount(count)}
    </Button>
  );
  return { limit, more, showOneMore: () => setLimit(limit + 1) };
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
