import { useState } from 'react';
import { draftText, readJson } from '@/lib/forms/unparsed';
import { stringifyJson, tryParseJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';

interface DraftState {
  value: JsonValue;
  /** The JSON view's text, for as long as it is what was edited last. */
  text?: string;
  /** What a refill, an example or a reset replaced, until the next edit. */
  replaced?: JsonValue;
}

export interface Draft {
  value: JsonValue;
  /** The value as the JSON view shows it. */
  text: () => string;
  edit: (value: JsonValue) => void;
  editText: (text: string) => void;
  replace: (value: JsonValue) => void;
  undoReplace?: () => void;
}

function remember(key: string, value: JsonValue): void {
  try {
    localStorage.setItem(key, stringifyJson(value));
  } catch {
    // It is past the browser's quota. An older draft must not come back in its place.
    localStorage.removeItem(key);
  }
}

/** One value behind both the form and the JSON view, kept in the browser under `key` across reloads. */
export function useDraft(key: string, initial: JsonValue): Draft {
  const [state, setState] = useState<DraftState>(() => ({
    value: tryParseJson(localStorage.getItem(key) ?? '') ?? initial,
  }));
  const { value, text, replaced } = state;
  const set = (next: DraftState): void => {
    setState(next);
    remember(key, next.value);
  };
  const losesWork = (next: JsonValue): boolean =>
    ![next, initial].some((other) => stringifyJson(other) === stringifyJson(value));
  return {
    value,
    text: () => text ?? draftText(value, 2),
    edit: (next) => set({ value: next }),
    editText: (next) => set({ value: readJson(next), text: next }),
    replace: (next) => set({ value: next, replaced: losesWork(next) ? value : undefined }),
    undoReplace: replaced === undefined ? undefined : () => set({ value: replaced }),
  };
}
