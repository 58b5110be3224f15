import type { Store } from '@/prisma-free-db/database';
import { listToolRuns, type ToolRunRow } from '@/prisma-free-db/tool-runs';
import { excerpt, formatBytes } from '../format';
import { stringifyJson } from '../json/exact';
import { valueAt } from '../json/value';
import { readRequest } from '../traces/stored-call';

const MAX_RUNS = 50;
const MAX_QUOTED_BYTES = 8000;

export interface ToolRun extends ToolRunRow {
  /** The start of its arguments. */
  quote: string;
}

export function recentRuns(store: Store, serverName: string, tool: string): ToolRun[] {
  return listToolRuns(store, serverName, tool, MAX_RUNS).map((run) => {
    if (run.requestBytes > MAX_QUOTED_BYTES)
      return { ...run, quote: `${formatBytes(run.requestBytes)} of arguments` };
    const args = valueAt(readRequest(store, run.traceId, run), 'params', 'arguments') ?? {};
    return { ...run, quote: excerpt(stringifyJson(args), 160) };
  });
}
