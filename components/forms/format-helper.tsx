import { Calendar, Clock, Dices, Paperclip } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { IconButton } from '@/components/ui/button';
import type { Field } from '@/lib/forms/field';
import { firstOf } from '@/lib/forms/parts';

const BUTTON = 'mt-0.5';

function inUtc(moment: Date): string {
  return `${moment.toISOString().slice(0, 19)}Z`;
}

function readAsBase64(file: File, onRead: (base64: string) => void): void {
  const reader = new FileReader();
  reader.onload = () => onRead(String(reader.result).split(',').at(-1) ?? '');
  reader.readAsDataURL(file);
}

/** A button beside a text box that writes a value of its format. The text stays what is sent. */
export function FormatHelper({
  field,
  onChange,
}: {
  field: Field;
  onChange: (text: string) => void;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const format = firstOf(field.parts, 'format');

  if (format === 'uuid')
    return (
      <IconButton
        icon={Dices}
        label="Generate"
        className={BUTTON}
        onClick={() => onChange(crypto.randomUUID())}
      />
    );
  if (format === 'time')
    return (
      <IconButton
        icon={Clock}
        label="Now"
        className={BUTTON}
        onClick={() => onChange(inUtc(new Date()).slice(11))}
      />
    );
  if (format === 'date' || format === 'date-time')
    return (
      <>
        <IconButton
          icon={Calendar}
          label="Calendar"
          className={BUTTON}
          onClick={() => picker.current?.showPicker()}
        />
        <input
          ref={picker}
          type={format === 'date' ? 'date' : 'datetime-local'}
          className="invisible absolute right-0 bottom-0 size-0"
          onChange={({ target: { value } }) =>
            value && onChange(format === 'date' ? value : inUtc(new Date(value)))
          }
        />
      </>
    );
  if (format === 'byte' || firstOf(field.parts, 'contentEncoding') === 'base64')
    return (
      <>
        <IconButton
          icon={Paperclip}
          label="Attach as Base64"
          className={BUTTON}
          onClick={() => picker.current?.click()}
        />
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => target.files?.[0] && readAsBase64(target.files[0], onChange)}
        />
      </>
    );
  return null;
}
