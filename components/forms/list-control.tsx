import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { allowsItem, itemSchemas, tupleLength } from '@/lib/forms/children';
import { blankValue } from '@/lib/forms/edits';
import { resolveField } from '@/lib/forms/field';
import { issuesUnder } from '@/lib/forms/issues';
import { childPointer } from '@/lib/json/pointer';
import { asArray, type JsonValue } from '@/lib/json/value';
import type { ContainerProps } from './field-props';
import { entriesAPage, HiddenIssues, useFocusOnAdd, usePaging } from './use-children';

export function ListControl(props: ContainerProps): ReactNode {
  const { name, pointer, field, value, onChange, issues, room, suggest, Child } = props;
  const list = asArray(value) ?? [];
  const slots = tupleLength(field);
  // A tuple shows its places before they are filled.
  const count = Math.max(list.length, room >= 1 ? slots : 0);
  const { limit, more, showOneMore } = usePaging(count, entriesAPage(itemSchemas(field, slots), room));
  const { rows, focusNewRow } = useFocusOnAdd();
  // A row's identity follows its item when items move, and with it the branch picked there.
  const [knownIds, setIds] = useState<number[]>([]);
  const firstFreeId = Math.max(-1, ...knownIds) + 1;
  const ids = Array.from(
    { length: Math.min(count, limit) },
    (_, index) => knownIds[index] ?? firstFreeId + index - knownIds.length,
  );

  const blankItem = (index: number): JsonValue =>
    blankValue(resolveField(itemSchemas(field, index), undefined));
  const setItem = (index: number, item: JsonValue): void => {
    const gap = Array.from({ length: Math.max(0, index + 1 - list.length) }, (_, offset) =>
      blankItem(list.length + offset),
    );
    onChange([...list, ...gap].with(index, item));
  };
  const add = (): void => {
    setItem(count, blankItem(count));
    showOneMore();
    focusNewRow();
  };
  const remove = (index: number): void => {
    setIds(ids.toSpliced(index, 1));
    onChange(list.length > 1 ? list.toSpliced(index, 1) : undefined);
  };
  const moveUp = (index: number): void => {
    const swapped = <Item,>(items: Item[]): Item[] =>
      items.toSpliced(index - 1, 2, ...items.slice(index - 1, index + 1).reverse());
    setIds(swapped(ids));
    onChange(swapped(list));
  };

  return (
    <div className="flex flex-col gap-2">
      <div ref={rows} className="flex flex-col gap-2 empty:hidden">
        {ids.map((id, index) => (
          <div key={id} className="flex items-start gap-1">
            <Child
              name={`${name}[${index}]`}
              pointer={childPointer(pointer, index)}
              schemas={itemSchemas(field, index)}
              place="entry"
              value={list[index]}
              onChange={(item) => setItem(index, item ?? null)}
              issues={issuesUnder(issues, childPointer(pointer, index))}
              room={room / Math.max(2, count)}
              suggest={suggest}
            />
            <div className="-mt-0.5 flex flex-col">
              <IconButton
                icon={Trash2}
                label="Remove"
                disabled={index >= list.length || (index < slots && index < list.length - 1)}
                onClick={() => remove(index)}
              />
              {index > slots && <IconButton icon={ArrowUp} label="Move up" onClick={() => moveUp(index)} />}
            </div>
          </div>
        ))}
      </div>
      <HiddenIssues pointer={pointer} issues={issues} drawn={[...ids.keys()]} />
      {more}
      {!more && allowsItem(field, count) && (
        <Button
          size="sm"
          icon={Plus}
          className="self-start"
          aria-describedby={`${props.input.id}-name`}
          onClick={add}
        >
          Add item
        </Button>
      )}
    </div>
  );
}
