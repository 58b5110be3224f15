import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApiInput } from '@/lib/api';
import { plural } from '@/lib/format';
import { useApi } from '../api/hooks';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Snippet } from '../ui/snippet';
import { Loading, Notice, ProblemView } from '../ui/states';

type Offer = ApiInput<'scripts.gateway'>;

function GatewayEntry({ offer }: { offer: Offer }): ReactNode {
  const { data, error } = useApi('scripts.gateway', offer, { gcTime: 0 });
  if (!data) return error ? <ProblemView problem={error} /> : <Loading />;
  return (
    <>
      <p className="text-sm text-muted">
        Put this in your agent's config, in place of these servers. The agent then sees two tools: one to
        search theirs, and one to run a script. It is recorded, and can call only what is ticked:{' '}
        {plural(data.allowedCount, 'tool')}.
      </p>
      {data.allowedCount === 0 && (
        <Notice tone="warn">No tool is ticked, so the agent could call none.</Notice>
      )}
      <Snippet label="config" text={JSON.stringify({ mcpServers: { 'code-mode': data.entry } }, null, 2)} />
    </>
  );
}

/** The step after a script has paid off: the same servers and consent, for a real agent. */
export function GatewayButton(offer: Offer): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" icon={Bot} disabled={offer.serverIds.length === 0} onClick={() => setOpen(true)}>
        Offer to an agent
      </Button>
      {isOpen && (
        <Dialog title="Code mode for an agent" onClose={() => setOpen(false)}>
          <GatewayEntry offer={offer} />
        </Dialog>
      )}
    </>
  );
}
