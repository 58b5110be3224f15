import type { ApiOutput } from '@/lib/api';
import { useApi } from '../api/hooks';

export type Activity = ApiOutput<'calls.activity'>;

const NOTHING: Activity = { calls: [], questions: [], storageProblem: undefined };

export function useActivity(): Activity {
  return useApi('calls.activity', {}, { topics: ['activity'] }).data ?? NOTHING;
}
