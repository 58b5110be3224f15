import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { Input } from '@/components/ui/input';
import { extraSchemas } from '@/lib/forms/children';
import { blankValue, distinctKeys, withProperty } from '@/lib/forms/edits';
import { resolveField } from '@/lib/forms/field';
import { issuesUnder } from '@/lib/forms/issues';
import { typedKey } from '@/lib/forms/unparsed';
import { childPointer } from '@/lib/json/pointer';
import { type JsonObject, type JsonValue, valueAt } from '@/lib/json/value';
import type { ContainerProps } from './field-props';
import { validityOf } from './typed-controls';
import { entriesAPage, HiddenIssues, useFocusOnAdd, usePaging } from './use-children';

interface Row {
  id: number;
  key: string;
}

interface MapEntriesProps extends ContainerProps {
  object: JsonObject;
  /** The object's keys that the schema does not name. */
  keys: string[];
  reserved: string[];
  onObjectChange: (object: JsonObject) => void;
}

/** Rows keep their place while a key is typed, although an object sorts its numeric keys first. */
function rowsFor(keys: string[], known: Row[]): Row[] {
  const present = new Set(keys);
  const kept = known.filter((row) => present.delete(row.key));
  const firstFreeId = kept.reduce((highest, row) => Math.max(highest, row.id), -1) + 1;
  return [...kept, ...[...present].map((key, index) => ({ id: firstFreeId + index, key }))];
}

/** The keys that the user names: a map's entries, and whatever else the JSON view put in an object. */
export function MapEntries(props: MapEntriesProps): ReactNode {
  const { pointer, field, issues, room, suggest, Child, object, keys, reserved, onObjectChange } = props;
  const [known, setKnown] = useState<Row[]>([]);
  const schemas = extraSchemas(field) ?? [];
  const { limit, more, showOneMore } = usePaging(keys.length, entriesAPage(schemas, room / 2));
  const { rows: rowList, focusNewRow } = useFocusOnAdd();
  if (keys.length === 0 && schemas.length === 0) return null;

  const rows = rowsFor(keys, known);
  const entries = rows.map(({ id, key }) => ({ id, name: typedKey(key), value: valueAt(object, key) }));
  const setEntries = (next: Array<{ id: number; name: string; value: JsonValue | undefined }>): void => {
    const nextKeys = distinctKeys(
      next.map((entry) => entry.name),
      reserved,
    );
    const declared = Object.entries(object).filter(([key]) => reserved.includes(key));
    setKnown(next.map(({ id }, index) => ({ id, key: nextKeys[index] ?? '' })));
    onObjectChange(
      Object.fromEntries([...declared, ...next.map(({ value }, index) => [nextKeys[index], value])]),
    );
  };
  const add = (): void => {
    const id = rows.reduce((highest, row) => Math.max(highest, row.id), -1) + 1;
    setEntries([...entries, { id, name: '', value: blankValue(resolveField(schemas, undefined)) }]);
    showOneMore();
    focusNewRow();
  };
  const undrawn = rows.slice(limit).flatMap(({ key }) => issuesUnder(issues, childPointer(pointer, key)));

  return (
    <div className="flex flex-col gap-2">
      <div ref={rowList} className="flex flex-col gap-2 empty:hidden">
        {rows.slice(0, limit).map(({ id, key }) => (
          <div key={id} className="flex items-start gap-1.5">
            <label className="flex w-1/3 shrink-0 flex-col gap-1">
              <span className="h-5 font-mono text-sm font-semibold">key</span>
              <Input
                ref={validityOf(key)}
                className="font-mono"
                value={typedKey(key)}
                onChange={({ target }) =>
                  setEntries(
                    entries.map((entry) => (entry.id === id ? { ...entry, name: target.value } : entry)),
                  )
                }
              />
            </label>
            <Child
              name="value"
              pointer={childPointer(pointer, key)}
              schemas={schemas}
              place="entry"
              value={valueAt(object, key)}
              onChange={(value) => onObjectChange(withProperty(object, key, value))}
              issues={issuesUnder(issues, childPointer(pointer, key))}
              room={room / Math.max(2, rows.length)}
              suggest={suggest}
            />
            <IconButton
              icon={Trash2}
              label="Remove"
              className="mt-6.5"
              onClick={() => setEntries(entries.filter((entry) => entry.id !== id))}
            />
          </div>
        ))}
      </div>
      <HiddenIssues pointer={pointer} issues={undrawn} drawn={[]} />
      {more}
      {!more && schemas.length > 0 && (
        <Button size="sm" icon={Plus} className="self-start" onClick={add}>
          Add entry
        </Button>
      )}
    </div>
  );
}
