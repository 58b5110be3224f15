import { FileUp } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Empty } from '../ui/states';
import { useImport } from './use-import';

/** A field that takes files itself comes first. */
function isOurs({ dataTransfer, defaultPrevented, target }: DragEvent): boolean {
  const isOnPicker = target instanceof HTMLInputElement && target.type === 'file';
  return Boolean(dataTransfer?.types.includes('Files')) && !defaultPrevented && !isOnPicker;
}

/** Imports the files that are dropped anywhere on the page. */
export function FileDrop(): ReactNode {
  const [isOver, setIsOver] = useState(false);
  const [dialog, start] = useImport();
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onOver = (event: DragEvent): void => {
      setIsOver(isOurs(event));
      if (isOurs(event)) event.preventDefault();
    };
    const onDrop = (event: DragEvent): void => {
      setIsOver(false);
      if (!isOurs(event)) return;
      event.preventDefault();
      start(event.dataTransfer?.files);
    };
    window.addEventListener('dragover', onOver, { signal });
    window.addEventListener('drop', onDrop, { signal });
    window.addEventListener('dragleave', (event) => event.relatedTarget || setIsOver(false), { signal });
    return () => listening.abort();
  }, [start]);
  return (
    <>
      {isOver && (
        <div className="pointer-events-none fixed inset-3 z-50 rounded-xl border-2 border-dashed border-accent bg-surface/95">
          <Empty icon={FileUp} title="Drop to open as a trace">
            A trace file, the Inspector's export, or JSON-RPC lines. It stays on this machine.
          </Empty>
        </div>
      )}
      {dialog}
    </>
  );
}
