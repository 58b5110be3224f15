import clsx from 'clsx';
import { type ReactNode, useId, useState } from 'react';
import { Select } from '@/components/ui/input';
import { blankValue, switchBranch } from '@/lib/forms/edits';
import {
  type Control,
  canShow,
  type Field,
  problemsOf,
  resolveField,
  selectedBranches,
} from '@/lib/forms/field';
import { pointerKeys } from '@/lib/json/pointer';
import type { JsonValue } from '@/lib/json/value';
import { ChoiceControl, ChoicesControl, choicesOf } from './choice-controls';
import { FieldHeader } from './field-header';
import { FieldHints, FieldMessages } from './field-notes';
import type { ControlProps, FieldProps } from './field-props';
import { ListControl } from './list-control';
import { ObjectControl } from './object-control';
import { TextControl } from './text-control';
import { JsonControl, NumberControl } from './typed-controls';

const MAX_FORM_DEPTH = 24;
const TOO_DEEP = `Values nested past ${MAX_FORM_DEPTH} levels are edited as JSON.`;

/** What the user settled by editing. It lapses when the value is replaced from outside. */
interface Settled {
  value: JsonValue | undefined;
  branches: number[];
  /** A value being mended as JSON stays JSON, so that the box is not swapped in mid-word. */
  asJson: boolean;
}

function ControlView({ control, ...props }: ControlProps & { control: Control }): ReactNode {
  switch (control) {
    case 'text':
      return <TextControl {...props} />;
    case 'number':
      return <NumberControl {...props} />;
    case 'choice':
      return <ChoiceControl {...props} />;
    case 'json':
      return <JsonControl {...props} />;
    case 'object':
      return <ObjectControl {...props} Child={FieldView} />;
    case 'list': {
      const options = choicesOf(props.field, props.value);
      return options ? (
        <ChoicesControl {...props} options={options} />
      ) : (
        <ListControl {...props} Child={FieldView} />
      );
    }
  }
}

/** One value: its name, its branch, its control and its notes. */
export function FieldView(props: FieldProps): ReactNode {
  const { name, pointer, schemas, place, value, issues } = props;
  const id = useId();
  const [lastEdit, setLastEdit] = useState<Settled>();
  const [hasFocus, setHasFocus] = useState(false);
  const settled = lastEdit && lastEdit.value === value ? lastEdit : undefined;
  const field = resolveField(schemas, value, settled?.branches);

  const isTooDeep = pointerKeys(pointer).length > MAX_FORM_DEPTH;
  const control = isTooDeep || settled?.asJson || !canShow(field, value) ? 'json' : field.control;
  const isGroup = control === 'object' || control === 'list';

  const commit = (next: JsonValue | undefined, target: Field, asJson: boolean): void => {
    let kept = next;
    if (next === undefined && place === 'entry') kept = blankValue(target);
    if (next === undefined && place === 'root') kept = {};
    setLastEdit({ value: kept, branches: selectedBranches(target), asJson });
    props.onChange(kept);
  };
  const replace = (next: JsonValue | undefined): void => commit(next, field, false);
  const edit = (next: JsonValue | undefined): void => commit(next, field, control === 'json');
  const pick = (position: number, branch: number): void => {
    const target = resolveField(schemas, undefined, [...selectedBranches(field).slice(0, position), branch]);
    commit(switchBranch(field, target, value), target, false);
  };

  const ownIssues = isGroup ? issues.filter((issue) => issue.pointer === pointer) : issues;
  const input = {
    id,
    'aria-describedby': `${id}-messages ${id}-hints`,
    'aria-invalid': ownIssues.some((issue) => !issue.isWarning),
    'aria-required': place === 'required',
  };
  const isBare = place === 'root' && isGroup;
  const notes = (
    <>
      <FieldMessages
        id={`${id}-messages`}
        pointer={pointer}
        issues={ownIssues}
        problems={isTooDeep ? [TOO_DEEP] : problemsOf(field)}
      />
      {!isBare && <FieldHints id={`${id}-hints`} field={field} place={place} onUse={replace} />}
    </>
  );

  return (
    <div
      data-pointer={pointer}
      role={isGroup && !isBare ? 'group' : undefined}
      aria-labelledby={isGroup && !isBare ? `${id}-name` : undefined}
      className="flex min-w-0 flex-1 scroll-my-3 flex-col gap-1"
      onFocus={isGroup ? undefined : () => setHasFocus(true)}
      onBlur={isGroup ? undefined : () => setHasFocus(false)}
    >
      {!isBare && (
        <FieldHeader {...{ id, name, field, place, value, isGroup, hasFocus }} onChange={replace} />
      )}
      {isGroup && notes}
      <div
        className={clsx('flex gap-1', isGroup || control === 'json' ? 'flex-col' : 'flex-wrap items-start')}
      >
        {field.pickers.map((picker, position) => (
          <Select
            key={position}
            aria-label="Variant"
            aria-describedby={isBare ? undefined : `${id}-name`}
            value={picker.selected}
            onChange={(event) => pick(position, Number(event.target.value))}
            className={clsx('max-w-full self-start bg-sunken font-medium', isBare && 'mb-2')}
          >
            {picker.labels.map((label, branch) => (
              <option key={label} value={branch}>
                {label}
              </option>
            ))}
          </Select>
        ))}
        <div
          className={clsx(
            'flex flex-col',
            isGroup ? 'min-w-0' : 'min-w-24 flex-1',
            isGroup && !isBare && 'mt-0.5 ml-0.5 border-l-2 pl-3',
          )}
          onBlur={settled?.asJson ? () => setLastEdit({ ...settled, asJson: false }) : undefined}
        >
          <ControlView {...props} control={control} field={field} input={input} onChange={edit} />
        </div>
      </div>
      {!isGroup && notes}
    </div>
  );
}
