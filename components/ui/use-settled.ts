import { useEffect, useState } from 'react';

/** `value` once it has stayed the same for `delayMs`, and until then the last one that did. */
export function useSettled<Value>(value: Value, delayMs: number): Value | undefined {
  const [settled, setSettled] = useState<Value>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(() => value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
