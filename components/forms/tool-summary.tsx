import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { excerpt } from '@/lib/format';
import { asString, type JsonObject, valueAt } from '@/lib/json/value';
import { Description } from './field-notes';

const CLAIMS: Array<{ hint: string; label: string; tone: Tone }> = [
  { hint: 'readOnlyHint', label: 'read-only', tone: 'good' },
  { hint: 'destructiveHint', label: 'destructive', tone: 'bad' },
  { hint: 'idempotentHint', label: 'idempotent', tone: 'neutral' },
  { hint: 'openWorldHint', label: 'open world', tone: 'neutral' },
];

/** What the server says of a tool. Its annotations are its own claims: they are shown and never acted on. */
export function ToolSummary({ definition }: { definition: JsonObject }): ReactNode {
  const title = asString(definition.title ?? valueAt(definition, 'annotations', 'title'));
  const description = asString(definition.description);
  const claims = CLAIMS.filter(({ hint }) => valueAt(definition, 'annotations', hint) === true);
  return (
    <div className="flex flex-col gap-1 text-sm empty:hidden">
      {(title || claims.length > 0) && (
        <p className="flex flex-wrap items-center gap-1.5">
          {title && <span className="mr-1 font-medium">{excerpt(title, 120)}</span>}
          {claims.map(({ label, tone }) => (
            <Badge key={label} tone={tone} title="The server's own claim">
              {label}
            </Badge>
          ))}
        </p>
      )}
      {description && <Description text={description} limit={280} />}
    </div>
  );
}
