import { useState } from 'react';
import type { Mapping } from '@/lib/replay/mappings';
import type { PlanQuery } from '@/lib/replay/views';

interface RunSettings {
  /** The recorded server, when absent. */
  serverId?: string;
  rounds: number;
  concurrency: number;
}

/** What the user has changed in a plan. It outlasts a look at the result, so that they can adjust it and rerun. */
export interface PlanDraft {
  query: PlanQuery;
  settings: RunSettings;
  setSettings: (change: Partial<RunSettings>) => void;
  setSent: (step: number, isSent: boolean) => void;
  setToolSent: (tool: string, isSent: boolean) => void;
  /** No text reverts the step. */
  setEdit: (step: number, text: string | undefined) => void;
  setMappings: (mappings: Mapping[]) => void;
}

function toggled<Item>(items: Item[] = [], item: Item, isIn: boolean): Item[] {
  return [...items.filter((other) => other !== item), ...(isIn ? [item] : [])];
}

export function usePlanDraft(traceId: string, seq: number | undefined): PlanDraft {
  const [query, setQuery] = useState<PlanQuery>({ traceId, seq, mappings: [], edits: [] });
  const [settings, setSettings] = useState<RunSettings>({ rounds: 1, concurrency: 1 });
  const change = (update: (old: PlanQuery) => Partial<PlanQuery>): void =>
    setQuery((old) => ({ ...old, ...update(old) }));
  return {
    query,
    settings,
    setSettings: (update) => setSettings((old) => ({ ...old, ...update })),
    setSent: (number, isSent) =>
      change(({ skip, include }) => ({
        skip: toggled(skip, number, !isSent),
        include: toggled(include, number, isSent),
      })),
    setToolSent: (tool, isSent) =>
      change(({ skipTools }) => ({ skipTools: toggled(skipTools, tool, !isSent) })),
    setEdit: (step, text) =>
      change(({ edits }) => ({
        edits: [...edits.filter((edit) => edit.step !== step), ...(text ? [{ step, text }] : [])],
      })),
    setMappings: (mappings) => change(() => ({ mappings })),
  };
}
