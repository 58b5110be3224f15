import type { ReactNode } from 'react';
import { Checkbox, Select } from '@/components/ui/input';
import { excerpt } from '@/lib/format';
import { itemSchemas, tupleLength } from '@/lib/forms/children';
import { type Field, resolveField } from '@/lib/forms/field';
import { type Option, optionLabel } from '@/lib/forms/parts';
import { sameValue } from '@/lib/forms/values';
import { asArray, type JsonValue } from '@/lib/json/value';
import { FieldMessages } from './field-notes';
import type { ControlProps } from './field-props';

const MAX_CHECKBOXES = 30;
const MAX_OPTIONS = 1000;

/** Options are told apart by position, so each keeps its JSON type. */
export function ChoiceControl({ field, place, value, onChange, input }: ControlProps): ReactNode {
  const options = field.options.slice(0, MAX_OPTIONS);
  if (value !== undefined && !options.some((option) => sameValue(option.value, value)))
    options.push({ value, label: optionLabel(value) });
  const selected = options.findIndex((option) => sameValue(option.value, value));
  const description = options[selected]?.description;
  return (
    <>
      <Select
        {...input}
        className={selected === -1 ? 'text-faint' : undefined}
        value={selected}
        onChange={(event) => onChange(options[Number(event.target.value)]?.value)}
      >
        {place !== 'entry' && <option value={-1}>not set</option>}
        {options.map((option, index) => (
          <option key={index} value={index} className="text-ink">
            {excerpt(option.label, 120)}
          </option>
        ))}
        {field.options.length > MAX_OPTIONS && (
          <option disabled>Enter any of the others in the JSON view</option>
        )}
      </Select>
      {description && <p className="mt-1 text-xs text-muted">{excerpt(description, 400)}</p>}
    </>
  );
}

/** The checkboxes for a list, if it is a set of a few options and checkboxes can show its value. */
export function choicesOf(field: Field, value: JsonValue | undefined): Option[] | undefined {
  if (tupleLength(field) > 0) return undefined;
  const { control, type, options, pickers } = resolveField(itemSchemas(field, 0), undefined);
  if (control !== 'choice' || type === 'boolean' || pickers.length > 0 || options.length > MAX_CHECKBOXES)
    return undefined;
  const list = asArray(value) ?? [];
  const ticked = options.filter((option) => list.some((item) => sameValue(item, option.value)));
  return ticked.length === list.length ? options : undefined;
}

export function ChoicesControl({
  options,
  pointer,
  value,
  onChange,
  issues,
}: ControlProps & { options: Option[] }): ReactNode {
  const list = asArray(value) ?? [];
  const toggle = (option: Option, isTicked: boolean): void => {
    const next = isTicked ? [...list, option.value] : list.filter((item) => !sameValue(item, option.value));
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <>
      <div className="flex flex-wrap gap-x-4 gap-y-1 py-0.5">
        {options.map((option, index) => (
          <Checkbox
            key={index}
            title={option.description}
            checked={list.some((item) => sameValue(item, option.value))}
            onChange={(event) => toggle(option, event.target.checked)}
          >
            {excerpt(option.label, 80)}
          </Checkbox>
        ))}
      </div>
      <FieldMessages pointer={pointer} issues={issues.filter((issue) => issue.pointer !== pointer)} />
    </>
  );
}
