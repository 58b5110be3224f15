import { useState } from 'react';
import { tryParseJson } from '@/lib/json/exact';

export interface Script {
  source: string;
  serverIds: string[];
}

export interface ScriptDraft extends Script {
  /** It differs from what was saved, or from how it began. */
  isEdited: boolean;
  /** The browser has no room for it, so a reload would lose it. */
  isAtRisk: boolean;
  edit: (change: Partial<Script>) => void;
  discard: () => void;
}

export function savedKey(name: string): string {
  return `saved:${name}`;
}

function isSame(one: Script, other: Script): boolean {
  return one.source === other.source && JSON.stringify(one.serverIds) === JSON.stringify(other.serverIds);
}

/** Edits to `original`, kept in the browser under `key` until they are saved or discarded. */
export function useScriptDraft(key: string, original: Script): ScriptDraft {
  const storageKey = `script-draft:${key}`;
  const [edited, setEdited] = useState(
    () => tryParseJson(localStorage.getItem(storageKey) ?? '') as Script | undefined,
  );
  const [isAtRisk, setAtRisk] = useState(false);
  const keep = (script: Script | undefined): void => {
    setEdited(script);
    localStorage.removeItem(storageKey);
    try {
      if (script) localStorage.setItem(storageKey, JSON.stringify(script));
      setAtRisk(false);
    } catch {
      setAtRisk(true);
    }
  };
  // Once it is saved, it is no draft any more.
  if (edited && isSame(edited, original)) keep(undefined);
  const { source, serverIds } = edited ?? original;
  return {
    source,
    serverIds,
    isEdited: edited !== undefined,
    isAtRisk,
    edit: (change) => keep({ source, serverIds, ...change }),
    discard: () => keep(undefined),
  };
}
