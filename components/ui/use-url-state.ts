import { useSearchParams } from 'next/navigation';
import { useState } from 'react';

export type UrlParams = Record<string, string | number | undefined>;

/** Changes some of the query's values in place. An empty value removes its key. */
export function setUrlParams(changes: UrlParams): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined || value === '') url.searchParams.delete(key);
    else url.searchParams.set(key, String(value));
  }
  history.replaceState(null, '', url);
}

/** State that lives in the query string, so that a reload or a link restores it. */
export function useUrlState<Value extends string = string>(
  key: string,
  fallback = '' as NoInfer<Value>,
): [Value, (value: Value) => void] {
  const inUrl = (useSearchParams().get(key) ?? fallback) as Value;
  // The router follows the URL in a transition, which is too late for a text box.
  const [state, setState] = useState({ inUrl, value: inUrl });
  if (state.inUrl !== inUrl) {
    const routerIsBehind = (new URLSearchParams(location.search).get(key) ?? fallback) === state.value;
    setState({ inUrl, value: routerIsBehind ? state.value : inUrl });
  }
  const set = (value: Value): void => {
    setState({ inUrl, value });
    setUrlParams({ [key]: value === fallback ? undefined : value });
  };
  return [state.value, set];
}
