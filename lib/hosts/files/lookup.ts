import { asArray, type JsonValue } from '../../json/value';
import type { Place } from '../model';
import type { ConfigFile } from './config-file';
import type { KeyPath } from './outline';

/** A value with the place where it is written. */
export interface Written<Value = JsonValue> {
  value: Value;
  place: Place;
}

/** The value in the first of the files that has one. */
export function firstAt(files: ConfigFile[], path: KeyPath): Written | undefined {
  for (const file of files) {
    const value = file.at(path);
    if (value !== undefined) return { value, place: file.placeOf(path) };
  }
  return undefined;
}

/** The items of the list at a path, from all of the files together. */
export function itemsAt(files: ConfigFile[], path: KeyPath): Written[] {
  return files.flatMap((file) =>
    (asArray(file.at(path)) ?? []).map((value, index) => ({ value, place: file.placeOf([...path, index]) })),
  );
}

export function stringsAt(files: ConfigFile[], path: KeyPath): Written<string>[] {
  return itemsAt(files, path).filter((item): item is Written<string> => typeof item.value === 'string');
}

export function present<Item>(items: (Item | undefined)[]): Item[] {
  return items.filter((item) => item !== undefined);
}
