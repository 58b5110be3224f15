import clsx from 'clsx';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { excerpt } from '@/lib/format';
import type { Field } from '@/lib/forms/field';
import { boundsOf } from '@/lib/forms/hints';
import { firstOf } from '@/lib/forms/parts';
import { stringifyJson } from '@/lib/json/exact';
import { pointerKeys } from '@/lib/json/pointer';
import type { JsonValue } from '@/lib/json/value';
import type { Place, ShownIssue } from './field-props';

/** A server's prose, cut to a few lines until it is asked for. */
export function Description({
  text,
  limit = 220,
  className,
}: {
  text: string;
  limit?: number;
  className?: string;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isLong = text.length > limit + 40 || text.trim().split('\n', 5).length > 4;
  return (
    <p className={clsx('whitespace-pre-wrap wrap-anywhere text-muted', className)}>
      {isLong && !isOpen ? excerpt(text, limit) : text.trim().slice(0, 50_000)}{' '}
      {isLong && (
        <button type="button" aria-expanded={isOpen} className="link" onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'less' : 'more'}
        </button>
      )}
    </p>
  );
}

interface FieldMessagesProps {
  id?: string;
  pointer: string;
  issues: ShownIssue[];
  /** Faults of the schema, not of the value. */
  problems?: string[];
}

export function FieldMessages({ id, pointer, issues, problems = [] }: FieldMessagesProps): ReactNode {
  const all = [...issues, ...problems.map((message) => ({ pointer, message, isWarning: true }))];
  if (all.length === 0) return null;
  return (
    <ul id={id} className="flex flex-col gap-0.5 text-xs">
      {all.slice(0, 10).map((issue, index) => {
        const Icon = issue.isWarning ? TriangleAlert : CircleAlert;
        const below = pointerKeys(issue.pointer.slice(pointer.length)).join('.');
        return (
          <li
            key={index}
            data-issue={issue.isWarning ? undefined : ''}
            className={clsx('flex gap-1 wrap-anywhere', issue.isWarning ? 'text-warn' : 'text-bad')}
          >
            <Icon size={12} aria-hidden className="mt-0.5 shrink-0" />
            <span>
              {below && <code>{excerpt(below, 80)}: </code>}
              {issue.message}
            </span>
          </li>
        );
      })}
    </ul>
  );
}

interface FieldHintsProps {
  id: string;
  field: Field;
  place: Place;
  onUse: (value: JsonValue) => void;
}

/** A field's description, bounds, default and examples. A click on a default or an example enters it. */
export function FieldHints({ id, field, place, onUse }: FieldHintsProps): ReactNode {
  const description = firstOf(field.parts, 'description');
  const fallback = firstOf(field.parts, 'default');
  const samples = (firstOf(field.parts, 'examples') ?? [])
    .slice(0, 3)
    .map((value) => ({ label: 'e.g.', value }));
  if (fallback !== undefined && place !== 'entry') samples.unshift({ label: 'default', value: fallback });
  const bounds = boundsOf(field);
  if (!description && samples.length + bounds.length === 0) return null;
  return (
    <div id={id} className="flex flex-col gap-0.5 text-xs">
      {description && <Description text={description} />}
      <p className="flex flex-wrap gap-x-3 text-faint empty:hidden">
        {bounds.map((bound) => (
          <span key={bound} title={bound} className="max-w-full truncate">
            {excerpt(bound, 200)}
          </span>
        ))}
        {samples.map(({ label, value }, index) => (
          <button
            key={index}
            type="button"
            title="Use this value"
            onClick={() => onUse(value)}
            className="max-w-full cursor-pointer truncate hover:text-accent"
          >
            {label} <code className="text-muted">{excerpt(stringifyJson(value), 60)}</code>
          </button>
        ))}
      </p>
    </div>
  );
}
