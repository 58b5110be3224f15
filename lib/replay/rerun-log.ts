import type { Store } from '@/prisma-free-db/database';
import { getRerunLog } from '@/prisma-free-db/replay';
import type { FollowedLink } from './handles/live-handles';
import type { Mapping } from './mappings';
import type { RepeatReport } from './repeat';

export interface StepLog {
  step: number;
  /** Its call in the rerun's trace. */
  seq?: number;
  /** Why it was not sent. */
  skipped?: string;
  /** It was skipped, and not by the user's choice. */
  isBlocked?: boolean;
  /** What went wrong on Loupe's side of the call. */
  failure?: string;
  isEdited?: boolean;
  links?: FollowedLink[];
}

/** What a rerun's messages do not show. A repeat keeps the steps of its first round. */
export interface RerunLog {
  mappings: Mapping[];
  steps: StepLog[];
  repeat?: RepeatReport;
}

export function readRerunLog(store: Store, traceId: string): RerunLog | undefined {
  const text = getRerunLog(store, traceId);
  return text === undefined ? undefined : JSON.parse(text);
}
