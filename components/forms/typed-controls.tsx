import { type ReactNode, useState } from 'react';
import { Input, Textarea } from '@/components/ui/input';
import { excerpt } from '@/lib/format';
import type { Field } from '@/lib/forms/field';
import { FORMAT_SAMPLES } from '@/lib/forms/hints';
import { firstOf } from '@/lib/forms/parts';
import { asUnparsed, draftText, readJson, readNumber } from '@/lib/forms/unparsed';
import { stringifyJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';
import type { ControlProps } from './field-props';

/** What a blank box stands for. */
export function placeholderOf(field: Field, value: JsonValue | undefined): string | undefined {
  if (value === null) return 'null';
  if (value === '') return 'empty string';
  const fallback = firstOf(field.parts, 'default');
  if (fallback !== undefined) return `default: ${excerpt(stringifyJson(fallback), 60)}`;
  return FORMAT_SAMPLES.get(firstOf(field.parts, 'format') ?? '');
}

/** Keeps a surrounding `<form>` from being submitted while the text is not yet a value. */
export function validityOf(
  value: JsonValue | undefined,
): (element: HTMLInputElement | HTMLTextAreaElement | null) => void {
  return (element) => element?.setCustomValidity(asUnparsed(value)?.message ?? '');
}

/** A text box, since a number input would round long digits and drop a trailing zero. */
export function NumberControl({ field, value, onChange, input }: ControlProps): ReactNode {
  return (
    <Input
      {...input}
      ref={validityOf(value)}
      inputMode="decimal"
      className="font-mono"
      placeholder={placeholderOf(field, value)}
      value={asUnparsed(value)?.text ?? String(value ?? '')}
      onChange={({ target }) => onChange(target.value === '' ? undefined : readNumber(target.value))}
    />
  );
}

const JSON_PLACEHOLDERS: Record<string, string> = { object: '{"key": "value"}', array: '[1, "two"]' };

export function JsonControl({ field, place, value, onChange, input }: ControlProps): ReactNode {
  // The typed text is kept for as long as it stands for the value, so it is never reformatted under the cursor.
  const [typed, setTyped] = useState<{ text: string; value: JsonValue | undefined }>();
  let text = typed?.text;
  if (!typed || typed.value !== value) text = value === undefined ? '' : draftText(value, 2);

  const type = (next: string): void => {
    const isUnset = next.trim() === '' && (place === 'optional' || place === 'required');
    const parsed = isUnset ? undefined : readJson(next);
    setTyped({ text: next, value: parsed });
    onChange(parsed);
  };
  return (
    <Textarea
      {...input}
      ref={validityOf(value)}
      className="max-h-72 min-h-12 font-mono"
      placeholder={`JSON, such as ${JSON_PLACEHOLDERS[field.type ?? ''] ?? '"text", 12 or {"key": true}'}`}
      value={text}
      onChange={(event) => type(event.target.value)}
    />
  );
}
