import type { ReactNode } from 'react';
import { plural } from '@/lib/format';
import { TextView } from '../ui/text-view';

/** The end of a text, from where a host cuts it. */
export function CutText({ text, limit = Infinity }: { text: string; limit?: number }): ReactNode {
  if (text.length <= limit) return null;
  return (
    <div className="flex shrink-0 flex-col gap-1 rounded-md bg-warn-soft p-2">
      <p className="text-xs font-medium text-warn">
        The model never sees the last {plural(text.length - limit, 'character')}:
      </p>
      <TextView label="Text that is cut" text={text.slice(limit)} className="max-h-40" />
    </div>
  );
}
