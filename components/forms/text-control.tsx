import { type KeyboardEvent, type ReactNode } from 'react';
import { Textarea } from '@/components/ui/input';
import { firstOf } from '@/lib/forms/parts';
import { asString } from '@/lib/json/value';
import type { ControlProps } from './field-props';
import { FormatHelper } from './format-helper';
import { useSuggestions } from './suggestions';
import { placeholderOf } from './typed-controls';

const PROSE_NAME = /(body|contents?|description|script|sql|markdown|manifest)$/i;

/** Always a text area, since a one-line input drops the line breaks of whatever is pasted into it. */
export function TextControl({
  name,
  pointer,
  field,
  value,
  onChange,
  input,
  suggest,
}: ControlProps): ReactNode {
  const text = asString(value) ?? '';
  const suggestions = useSuggestions(suggest, pointer, text, onChange);
  const isProse =
    PROSE_NAME.test(name) || firstOf(field.parts, 'contentMediaType') !== undefined || text.includes('\n');

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    suggestions.onKeyDown(event);
    const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    const { form } = event.currentTarget;
    if (!isPlainEnter || isProse || event.defaultPrevented || !form) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit();
  };

  return (
    <div className="relative flex items-start gap-1">
      <Textarea
        {...input}
        {...suggestions.attributes}
        rows={Math.max(isProse ? 3 : 1, text.split('\n', 12).length)}
        className={`max-h-72 flex-1 ${isProse ? 'min-h-16' : 'resize-none'}`}
        placeholder={placeholderOf(field, value)}
        value={text}
        onChange={({ target }) => {
          suggestions.open();
          onChange(target.value === '' ? undefined : target.value);
        }}
        onKeyDown={onKeyDown}
      />
      <FormatHelper field={field} onChange={onChange} />
      {suggestions.list}
    </div>
  );
}
