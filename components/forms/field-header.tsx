import type { KeyboardEvent, ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { excerpt } from '@/lib/format';
import { emptyValue } from '@/lib/forms/edits';
import type { Field } from '@/lib/forms/field';
import { typeLabel } from '@/lib/forms/hints';
import { firstOf } from '@/lib/forms/parts';
import { sameValue } from '@/lib/forms/values';
import type { JsonValue } from '@/lib/json/value';
import type { Place } from './field-props';

interface FieldHeaderProps {
  id: string;
  name: string;
  field: Field;
  place: Place;
  value: JsonValue | undefined;
  isGroup: boolean;
  hasFocus: boolean;
  onChange: (value: JsonValue | undefined) => void;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, '');
}

/** The states that typing cannot reach, or cannot tell apart. */
function statesOf(
  field: Field,
  place: Place,
): Array<{ label: string; hint: string; value: JsonValue | undefined }> {
  const states = [];
  const empty = emptyValue(field);
  const canBeUnset = place === 'optional' || place === 'required';
  if (empty !== undefined && canBeUnset)
    states.push({ label: 'empty', hint: `Send ${JSON.stringify(empty)}`, value: empty });
  if (field.nullable && field.control !== 'choice')
    states.push({ label: 'null', hint: 'Send null', value: null });
  if (canBeUnset) states.push({ label: 'unset', hint: 'Leave it out of the call', value: undefined });
  return states;
}

export function FieldHeader({
  id,
  name,
  field,
  place,
  value,
  isGroup,
  hasFocus,
  onChange,
}: FieldHeaderProps): ReactNode {
  const Name = isGroup ? 'span' : 'label';
  const title = firstOf(field.parts.slice(0, 1), 'title');
  const states = statesOf(field, place);
  return (
    <div className="flex min-h-5 items-start gap-2">
      <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
        <Name
          id={`${id}-name`}
          htmlFor={isGroup ? undefined : id}
          className="min-w-0 font-mono text-sm font-semibold wrap-anywhere"
        >
          {name === '' ? '""' : excerpt(name, 200)}
        </Name>
        {title && lettersOf(title) !== lettersOf(name) && (
          <span className="text-sm">{excerpt(title, 80)}</span>
        )}
        <span className="text-xs text-faint">{excerpt(typeLabel(field), 60)}</span>
        {place === 'required' && <span className="text-xs font-medium text-accent">required</span>}
        {firstOf(field.parts, 'deprecated') && <Badge tone="warn">deprecated</Badge>}
      </div>
      {states.length > 0 && (
        // Tab goes from box to box. Shift+Tab from a box reaches these, and the arrow keys move among them.
        <div
          role="toolbar"
          aria-describedby={`${id}-name`}
          className="flex shrink-0 gap-0.5"
          onKeyDown={moveFocus}
        >
          {states.map((state, index) => (
            <button
              key={state.label}
              type="button"
              title={state.hint}
              tabIndex={index === 0 && (isGroup || hasFocus) ? 0 : -1}
              aria-pressed={sameValue(state.value, value)}
              onClick={() => onChange(state.value)}
              className="h-5 cursor-pointer rounded-sm px-1.5 text-xs text-faint hover:bg-hover hover:text-ink aria-pressed:bg-hover aria-pressed:text-ink"
            >
              {state.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function moveFocus(event: KeyboardEvent): void {
  if (!(event.target instanceof HTMLElement)) return;
  const { previousElementSibling, nextElementSibling } = event.target;
  const neighbour = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
  if (neighbour instanceof HTMLElement) neighbour.focus();
}
