import { Check, Copy, RotateCw, SquarePen } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { CallCopies } from '@/lib/traces/copies';
import { serverOfTrace } from '@/lib/traces/server-of-trace';
import type { CallRow } from '@/prisma-free-db/calls';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi, useApiAction } from '../../api/hooks';
import { useServerDialog } from '../../servers/use-server-dialog';
import { useServers } from '../../servers/use-servers';
import { workbenchPath } from '../../shell/screens';
import { Button, ButtonLink } from '../../ui/button';
import { Menu } from '../../ui/menu';
import { ProblemView } from '../../ui/states';
import { useShortcut } from '../../ui/use-shortcut';
import { rerunPath } from '../paths';

/** The workbench's key for what each method acts on. */
const FORM_KEYS = new Map([
  ['tools/call', 'tool'],
  ['prompts/get', 'prompt'],
  ['resources/read', 'resource'],
]);

const COPY_LABELS: Array<[keyof CallCopies, string]> = [
  ['command', 'As an mcp-loupe command'],
  ['curl', 'As curl'],
  ['jsonRpc', 'As JSON-RPC'],
  ['arguments', 'Only the arguments'],
];

interface CallActionsProps {
  trace: TraceRow;
  call: CallRow;
}

function OpenInForm({ trace, call, formKey }: CallActionsProps & { formKey: string }): ReactNode {
  const router = useRouter();
  const servers = useServers().data;
  const server = servers && serverOfTrace(trace, servers);
  const openOn = (serverId: string): void =>
    router.push(workbenchPath(serverId, { [formKey]: call.name ?? '', from: `${trace.id}:${call.seq}` }));
  const saving = useServerDialog(openOn);
  const draft = useApiAction('servers.fromTrace', saving.add);
  const open = (): void => (server ? openOn(server.id) : draft.mutate({ traceId: trace.id }));
  useShortcut('o', () => servers && open());
  return (
    <>
      <Button size="sm" icon={SquarePen} title="Open in the form (O)" disabled={!servers} onClick={open}>
        Open in the form
      </Button>
      {saving.dialog}
      {draft.error && <ProblemView problem={draft.error} className="order-last w-full" />}
    </>
  );
}

function CopyMenu({ trace, call }: CallActionsProps): ReactNode {
  // A request can be large, so it is fetched only once the user reaches for the button.
  const [isWanted, setWanted] = useState(false);
  const [isCopied, setCopied] = useState(false);
  const { data: copies, error } = useApi(
    'traces.copies',
    isWanted ? { traceId: trace.id, seq: call.seq } : undefined,
  );
  const copy = async (text: string): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  const items = COPY_LABELS.flatMap(([key, label]) => {
    const text = copies?.[key];
    return text === undefined ? [] : [{ label, onSelect: () => void copy(text) }];
  });
  return (
    <>
      <Menu items={items}>
        <Button
          size="sm"
          icon={isCopied ? Check : Copy}
          onPointerEnter={() => setWanted(true)}
          onFocus={() => setWanted(true)}
        >
          {isCopied ? 'Copied' : 'Copy'}
        </Button>
      </Menu>
      {error && <ProblemView problem={error} className="order-last w-full" />}
    </>
  );
}

function Rerun({ trace, call }: CallActionsProps): ReactNode {
  const router = useRouter();
  const href = rerunPath(trace.id, call.seq);
  useShortcut('r', () => router.push(href));
  return (
    <ButtonLink size="sm" icon={RotateCw} href={href}>
      Rerun this call
    </ButtonLink>
  );
}

export function CallActions(props: CallActionsProps): ReactNode {
  const { method, name, direction } = props.call;
  const formKey = FORM_KEYS.get(method);
  const canRerun = direction === 'to-server' && (formKey !== undefined || /\/(list|complete)$/.test(method));
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {formKey && name !== null && <OpenInForm {...props} formKey={formKey} />}
      {canRerun && <Rerun {...props} />}
      <CopyMenu {...props} />
    </div>
  );
}
