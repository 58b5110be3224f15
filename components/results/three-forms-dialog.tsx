import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Select } from '@/components/ui/input';
import { Loading, ProblemView } from '@/components/ui/states';
import { TextView } from '@/components/ui/text-view';
import { HOST_PROFILES, PROFILE_IDS, type ProfileId } from '@/lib/cost/hosts/profiles';
import type { CallRef } from '@/lib/results/stored-answers';

const COLUMNS = [
  {
    form: 'toolUse',
    title: 'The model would write',
    note: "Worked out from the call, with the host's name for the tool",
  },
  { form: 'request', title: 'The client sent', note: 'tools/call, as recorded' },
  { form: 'response', title: 'The server answered', note: 'The result or error, as recorded' },
] as const;

export default function ThreeFormsDialog({
  call,
  onClose,
}: {
  call: CallRef;
  onClose: () => void;
}): ReactNode {
  const [host, setHost] = useState<ProfileId>('claude-code');
  const { data, error } = useApi('results.threeForms', { ...call, host }, { keepPrevious: true, gcTime: 0 });
  return (
    <Dialog title="One call in three forms" width="w-7xl" onClose={onClose}>
      <label className="flex items-center gap-2 text-sm font-medium">
        Host
        <Select value={host} onChange={(event) => setHost(event.target.value as ProfileId)}>
          {PROFILE_IDS.map((id) => (
            <option key={id} value={id}>
              {HOST_PROFILES[id].label}
            </option>
          ))}
        </Select>
      </label>
      {error && <ProblemView problem={error} />}
      {!data && !error && <Loading />}
      {data && (
        <div className="grid grid-cols-3 gap-3">
          {COLUMNS.map(({ form, title, note }, index) => (
            <div key={form} className="flex h-[52vh] min-w-0 flex-col rounded-lg border">
              <div className="flex items-start justify-between gap-2 border-b py-2 pr-1.5 pl-3">
                <div className="min-w-0">
                  <h3 className="text-sm font-semibold">
                    {index + 1}. {title}
                  </h3>
                  <p className="truncate text-xs text-faint">{note}</p>
                </div>
                <CopyButton text={data[form]} />
              </div>
              <TextView label={title} text={data[form]} className="flex-1 p-3" />
            </div>
          ))}
        </div>
      )}
    </Dialog>
  );
}
