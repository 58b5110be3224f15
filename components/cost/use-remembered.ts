import { useState } from 'react';
import { tryParseJson } from '@/lib/json/exact';

/** State that is kept in the browser's storage, as JSON. */
export function useRemembered<Value>(
  storage: Storage,
  key: string,
  fallback: Value,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => (tryParseJson(storage.getItem(key) ?? '') as Value | undefined) ?? fallback,
  );
  const remember = (next: Value): void => {
    setValue(next);
    storage.setItem(key, JSON.stringify(next));
  };
  return [value, remember];
}
