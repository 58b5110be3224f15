import { useMemo } from 'react';
import type { Scenario } from '@/lib/cost/stored/workspace';
import { useRemembered } from './use-remembered';

export interface ToolKey {
  server: string;
  name: string;
}

export function keyOf({ server, name }: ToolKey): string {
  return `${server}\n${name}`;
}

type Adjustments = Pick<Scenario, 'hidden' | 'descriptions'>;

export interface WhatIf extends Adjustments {
  isOn(tool: ToolKey): boolean;
  setOn(tools: ToolKey[], isOn: boolean): void;
  editOf(tool: ToolKey): string | undefined;
  /** No text restores the server's own. */
  edit(tool: ToolKey, text?: string): void;
  reset(): void;
}

const NONE: Adjustments = { hidden: [], descriptions: [] };

function keyOfRow([server, name]: [string, string, ...string[]]): string {
  return keyOf({ server, name });
}

/** The user's trial changes to these servers. They last as long as the browser's tab. */
export function useWhatIf(servers: string[]): WhatIf {
  const [all, setAll] = useRemembered(sessionStorage, 'cost:what-if', NONE);
  const off = useMemo(() => new Set(all.hidden.map(keyOfRow)), [all.hidden]);
  const isShown = ([server = '']: string[]): boolean => servers.includes(server);
  const isElsewhere = (row: string[]): boolean => !isShown(row);
  return {
    hidden: all.hidden.filter(isShown),
    descriptions: all.descriptions.filter(isShown),
    isOn: (tool) => !off.has(keyOf(tool)),
    setOn(tools, isOn) {
      const changed = new Set(tools.map(keyOf));
      const others = all.hidden.filter((row) => !changed.has(keyOfRow(row)));
      const added = isOn ? [] : tools.map(({ server, name }): [string, string] => [server, name]);
      setAll({ ...all, hidden: [...others, ...added] });
    },
    editOf: (tool) => all.descriptions.find((row) => keyOfRow(row) === keyOf(tool))?.[2],
    edit(tool, text) {
      const descriptions = all.descriptions.filter((row) => keyOfRow(row) !== keyOf(tool));
      if (text !== undefined) descriptions.push([tool.server, tool.name, text]);
      setAll({ ...all, descriptions });
    },
    reset: () =>
      setAll({ hidden: all.hidden.filter(isElsewhere), descriptions: all.descriptions.filter(isElsewhere) }),
  };
}
