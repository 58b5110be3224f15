import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi, useApiAction } from '@/components/api/hooks';
import { Button, IconButton } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Input } from '@/components/ui/input';
import { Empty, Loading, ProblemView } from '@/components/ui/states';
import { excerpt } from '@/lib/format';
import { parseJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';
import type { ToolKey } from '@/prisma-free-db/saved-calls';

interface SavedCallsDialogProps {
  toolKey: ToolKey;
  /** Absent while the form holds something that cannot be sent. */
  args: JsonValue | undefined;
  onLoad: (args: JsonValue) => void;
  onClose: () => void;
}

export function SavedCallsDialog({ toolKey, args, onLoad, onClose }: SavedCallsDialogProps): ReactNode {
  const [name, setName] = useState('');
  const { data: saved, error } = useApi('forms.saved', toolKey, { topics: ['saved-calls'] });
  const save = useApiAction('forms.save', () => setName(''));
  const forget = useApiAction('forms.forget');
  const problem = error ?? save.error ?? forget.error;
  return (
    <Dialog title="Saved calls" onClose={onClose}>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          if (args !== undefined) save.mutate({ ...toolKey, name, args });
        }}
      >
        <Input
          data-autofocus
          aria-label="Name for these arguments"
          placeholder={
            args === undefined ? 'Correct the form to save it' : 'A name for the arguments in the form'
          }
          className="flex-1"
          maxLength={100}
          disabled={args === undefined}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" variant="primary" disabled={name.trim() === ''}>
          {saved?.some((call) => call.name === name.trim()) ? 'Replace' : 'Save'}
        </Button>
      </form>
      {problem && <ProblemView problem={problem} />}
      {!saved && !error && <Loading />}
      {saved?.length === 0 && (
        <Empty title="Nothing is saved for this tool">Name the arguments in the form to keep them.</Empty>
      )}
      <ul className="empty:hidden">
        {saved?.map((call) => (
          <li key={call.name} className="flex items-center gap-1">
            <button
              type="button"
              onClick={() => {
                onLoad(parseJson(call.argumentsJson));
                onClose();
              }}
              className="flex min-w-0 flex-1 cursor-pointer items-baseline gap-3 rounded-md px-2 py-1.5 text-left hover:bg-hover"
            >
              <span className="max-w-1/2 shrink-0 truncate text-sm font-medium">{call.name}</span>
              <code className="truncate text-xs text-faint">{excerpt(call.argumentsJson, 160)}</code>
            </button>
            <IconButton
              icon={Trash2}
              label={`Delete ${call.name}`}
              onClick={() => forget.mutate({ ...toolKey, name: call.name })}
            />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
