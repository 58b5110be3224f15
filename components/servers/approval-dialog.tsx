import type { ReactNode } from 'react';
import type { ApprovalRequest } from '@/lib/servers/approvals';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Facts } from '../ui/layout';

interface ApprovalDialogProps {
  name: string;
  request: ApprovalRequest;
  onApprove: (fingerprint: string) => void;
  onClose: () => void;
}

/** Shows a discovered or imported server in full, before it is started or contacted. */
export function ApprovalDialog({ name, request, onApprove, onClose }: ApprovalDialogProps): ReactNode {
  return (
    <Dialog
      title={`Connect to ${name}?`}
      width="w-2xl"
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" onClick={() => onApprove(request.fingerprint)}>
            Approve and connect
          </Button>
        </>
      }
    >
      <p className="text-sm text-muted">
        These settings come from a file, and run with your rights. Loupe asks again if any of them changes.
      </p>
      <Facts
        rows={request.facts}
        className="rounded-lg bg-sunken p-3 [&_dd]:font-mono [&_dd]:whitespace-pre-wrap"
      />
    </Dialog>
  );
}
