import { AppWindow, Coins, ListTree, type LucideIcon, Server, SquareCode, Wrench } from 'lucide-react';

export interface Screen {
  path: string;
  label: string;
  icon: LucideIcon;
  /** Other paths that belong to it. */
  includes?: string[];
}

/** In the order of their number keys. */
export const SCREENS: Screen[] = [
  { path: '/', label: 'Servers', icon: Server },
  { path: '/workbench', label: 'Workbench', icon: Wrench },
  { path: '/cost', label: 'Cost', icon: Coins },
  { path: '/traces', label: 'Traces', icon: ListTree, includes: ['/replay'] },
  { path: '/hosts', label: 'Hosts', icon: AppWindow },
  { path: '/scripts', label: 'Scripts', icon: SquareCode },
];

export function workbenchPath(serverId: string, params: Record<string, string> = {}): string {
  return `/workbench?${new URLSearchParams({ server: serverId, ...params })}`;
}
