import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../api/hooks';
import { IconButton } from '../../ui/button';
import { HttpView } from './http-view';
import { MessageView } from './message-view';

interface MessagePeekProps {
  traceId: string;
  seq: number;
  onClose: () => void;
}

/** A row's messages side by side, for a pane too low for the full details. */
export default function MessagePeek({ traceId, seq, onClose }: MessagePeekProps): ReactNode {
  const details = useApi('traces.details', { traceId, seq }, { topics: ['traces'], keepPrevious: true }).data;
  const row = details?.row;
  return (
    <div className="flex w-1/2 divide-x border-l *:min-w-0">
      {details && row?.bytes === 0 ? (
        <HttpView exchanges={details.exchanges} />
      ) : (
        <MessageView traceId={traceId} seq={seq} label={row?.call ? 'Request' : 'Message'} />
      )}
      {row?.call?.responseSeq && (
        <MessageView traceId={traceId} seq={row.call.responseSeq} label="Response" />
      )}
      <IconButton icon={X} label="Close the message" onClick={onClose} className="m-0.5" />
    </div>
  );
}
