import { FileUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from '../ui/button';
import { useImport } from './use-import';

export function ImportButton(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [dialog, start] = useImport();
  return (
    <>
      <Button
        icon={FileUp}
        title="A trace file, the Inspector's export, or JSON-RPC lines. You can also drop one on any page."
        onClick={() => picker.current?.click()}
      >
        Import
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          start(target.files);
          // So that choosing the same file again is a change too.
          target.value = '';
        }}
      />
      {dialog}
    </>
  );
}
