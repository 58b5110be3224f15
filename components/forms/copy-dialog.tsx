import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Loading, ProblemView } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { TextView } from '@/components/ui/text-view';
import type { CopiedCall } from '@/lib/forms/copy-as';
import type { JsonValue } from '@/lib/json/value';
import type { ToolKey } from '@/prisma-free-db/saved-calls';

const FORMS = [
  { id: 'command', label: 'mcp-loupe' },
  { id: 'curl', label: 'curl' },
  { id: 'jsonRpc', label: 'JSON-RPC' },
] as const;

export function CopyDialog({
  toolKey,
  args,
  onClose,
}: {
  toolKey: ToolKey;
  args: JsonValue;
  onClose: () => void;
}): ReactNode {
  const [form, setForm] = useState<keyof CopiedCall>('command');
  const { data, error } = useApi('forms.copyAs', { ...toolKey, args }, { gcTime: 0 });
  const text = data?.[form];
  return (
    <Dialog title="Copy this call" width="w-3xl" onClose={onClose}>
      <div className="flex items-center justify-between border-b">
        <Tabs label="Copy as" tabs={FORMS} value={form} onChange={setForm} />
        {text !== undefined && <CopyButton text={text} />}
      </div>
      {error && <ProblemView problem={error} />}
      {!data && !error && <Loading />}
      {text !== undefined && (
        <TextView label="The call" text={text} className="max-h-96 rounded-md bg-sunken p-3" />
      )}
      {data && text === undefined && (
        <p className="text-sm text-muted">
          curl can only reach a server on Streamable HTTP, and this one is not.
        </p>
      )}
      {form !== 'jsonRpc' && text?.includes('"${') && (
        <p className="text-xs text-faint">Credentials are left out: set the variables in your shell first.</p>
      )}
    </Dialog>
  );
}
