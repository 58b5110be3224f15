import { Bookmark, Eraser, Terminal, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import type { JsonValue } from '@/lib/json/value';
import type { ToolKey } from '@/prisma-free-db/saved-calls';
import { CopyDialog } from './copy-dialog';
import { SavedCallsDialog } from './saved-calls-dialog';

interface DraftActionsProps {
  toolKey: ToolKey;
  /** Absent while the form holds something that cannot be sent. */
  args: JsonValue | undefined;
  onExample: () => void;
  onClear: () => void;
  onLoad: (args: JsonValue) => void;
}

/** The ways to fill the form, and to take its call elsewhere. */
export function DraftActions({ toolKey, args, onExample, onClear, onLoad }: DraftActionsProps): ReactNode {
  const [dialog, setDialog] = useState<'saved' | 'copy'>();
  const close = (): void => setDialog(undefined);
  return (
    <div className="ml-auto flex items-center">
      <Button
        size="sm"
        variant="ghost"
        icon={WandSparkles}
        title="Fill in a valid example"
        onClick={onExample}
      >
        Example
      </Button>
      <IconButton icon={Bookmark} label="Saved calls" onClick={() => setDialog('saved')} />
      <IconButton
        icon={Terminal}
        label="Copy as…"
        disabled={args === undefined}
        onClick={() => setDialog('copy')}
      />
      <IconButton icon={Eraser} label="Clear the form" onClick={onClear} />
      {dialog === 'saved' && (
        <SavedCallsDialog toolKey={toolKey} args={args} onLoad={onLoad} onClose={close} />
      )}
      {dialog === 'copy' && args !== undefined && (
        <CopyDialog toolKey={toolKey} args={args} onClose={close} />
      )}
    </div>
  );
}
