import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { plural } from '@/lib/format';
import { propertiesOf } from '@/lib/forms/children';
import { followConditions, withFixedValues, withProperty } from '@/lib/forms/edits';
import { resolveField, selectedBranches } from '@/lib/forms/field';
import { issuesUnder } from '@/lib/forms/issues';
import { keysOf } from '@/lib/forms/values';
import { childPointer, pointerKeys } from '@/lib/json/pointer';
import { asObject, type JsonObject, valueAt } from '@/lib/json/value';
import type { ContainerProps } from './field-props';
import { MapEntries } from './map-entries';
import { HiddenIssues, usePaging } from './use-children';

const PROPERTIES_A_PAGE = 60;

/** An object's fields. They show before the object exists: the first value makes it, and clearing the last removes it. */
export function ObjectControl(props: ContainerProps): ReactNode {
  const { pointer, place, field, value, onChange, issues, room, suggest, Child } = props;
  const object = asObject(value);
  const properties = propertiesOf(field, object).filter(
    ({ name, schemas }) => valueAt(object, name) !== undefined || !schemas.some((schema) => schema.never),
  );
  const { limit, more } = usePaging(properties.length, PROPERTIES_A_PAGE);
  const [wasOpened, setOpened] = useState(false);
  const [shelved, setShelved] = useState<JsonObject>({});

  const isNearTop = place !== 'optional' || pointerKeys(pointer).length <= 2;
  const opensUnasked = properties.length === 0 || (isNearTop && properties.length <= room);
  if (!object && !wasOpened && !opensUnasked)
    return (
      <Button
        size="sm"
        variant="ghost"
        icon={ChevronRight}
        className="self-start"
        onClick={() => setOpened(true)}
      >
        Show {plural(properties.length, 'field')}
      </Button>
    );

  const change = (edited: JsonObject): void => {
    const after = resolveField(props.schemas, edited, selectedBranches(field));
    const { object: next, shelved: waiting } = followConditions(field, after, edited, shelved);
    setOpened(true);
    setShelved(waiting);
    const isCleared = keysOf(edited).length < keysOf(object ?? {}).length;
    if (!isCleared) return onChange(withFixedValues(after, next));
    onChange(keysOf(next).length > 0 ? next : undefined);
  };
  const drawn = properties.slice(0, limit);
  const declared = new Set(properties.map((property) => property.name));
  const extraKeys = keysOf(object ?? {}).filter((key) => !declared.has(key));

  return (
    <div className={`flex flex-col ${place === 'root' ? 'gap-4' : 'gap-3'}`}>
      {drawn.map(({ name, schemas, required }) => (
        <Child
          key={name}
          name={name}
          pointer={childPointer(pointer, name)}
          schemas={schemas}
          place={required ? 'required' : 'optional'}
          value={valueAt(object, name)}
          onChange={(child) => child !== valueAt(object, name) && change(withProperty(object, name, child))}
          issues={issuesUnder(issues, childPointer(pointer, name))}
          room={room / Math.max(2, properties.length)}
          suggest={suggest}
        />
      ))}
      {more}
      <MapEntries
        {...props}
        object={object ?? {}}
        keys={extraKeys}
        reserved={[...declared]}
        onObjectChange={change}
      />
      <HiddenIssues
        pointer={pointer}
        issues={issues}
        drawn={[...drawn.map(({ name }) => name), ...extraKeys]}
      />
      {place === 'root' && properties.length + extraKeys.length === 0 && (
        <p className="text-sm text-faint not-first:hidden">No arguments are needed.</p>
      )}
    </div>
  );
}
