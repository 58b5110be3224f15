import { useQueryClient } from '@tanstack/react-query';
import { Copy, Download, Ellipsis, Save, Trash2, Undo2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { saveFile } from '../api/client';
import { useApiAction } from '../api/hooks';
import { Button, IconButton } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/input';
import { Menu, type MenuItem } from '../ui/menu';
import { ProblemView } from '../ui/states';
import { useShortcut } from '../ui/use-shortcut';
import { setUrlParams } from '../ui/use-url-state';
import { scriptsPath } from './paths';
import type { ScriptDraft } from './use-script-draft';

interface ScriptProps {
  name: string;
  isSaved: boolean;
  draft: ScriptDraft;
  /** Told of a new name, just before the screen opens the script under it. */
  onSavedAs: (name: string) => void;
}

type DialogProps = ScriptProps & { onClose: () => void };

function SaveAsDialog({ name, isSaved, draft, onSavedAs, onClose }: DialogProps): ReactNode {
  const form = useId();
  const [typed, setTyped] = useState(isSaved || name === 'Untitled' ? '' : name);
  const save = useApiAction('scripts.save', (saved) => {
    draft.discard();
    onClose();
    onSavedAs(saved.name);
    setUrlParams({ script: saved.name, from: undefined, example: undefined });
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    save.mutate({ name: typed, source: draft.source, serverIds: draft.serverIds, replaces: false });
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" disabled={!typed.trim() || save.isPending}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title="Save the script" width="w-md" onClose={onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Field label="Name" hint="It is saved with its servers. In a terminal: mcp-loupe run NAME">
          {(control) => (
            <Input
              {...control}
              data-autofocus
              maxLength={100}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
        </Field>
      </form>
      {save.error && <ProblemView problem={save.error} />}
    </Dialog>
  );
}

function DeleteDialog({ name, draft, onClose }: DialogProps): ReactNode {
  const router = useRouter();
  const remove = useApiAction('scripts.remove', () => {
    draft.discard();
    router.push(scriptsPath({ side: 'saved' }));
  });
  const footer = (
    <>
      <Button data-autofocus onClick={onClose}>
        Cancel
      </Button>
      <Button
        variant="danger"
        disabled={!remove.isIdle && !remove.isError}
        onClick={() => remove.mutate({ name })}
      >
        Delete
      </Button>
    </>
  );
  return (
    <Dialog title={`Delete ${name}?`} width="w-md" onClose={onClose} footer={footer}>
      <p className="text-sm text-muted">Its runs stay, each with the text that it ran.</p>
      {remove.error && <ProblemView problem={remove.error} />}
    </Dialog>
  );
}

export function SaveControls(props: ScriptProps): ReactNode {
  const { name, isSaved, draft } = props;
  const { source, serverIds } = draft;
  const queries = useQueryClient();
  const [dialog, setDialog] = useState<'save' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const replace = useApiAction('scripts.save');
  const save = (): void => {
    if (!isSaved) return setDialog('save');
    const onSuccess = (): unknown => queries.setQueryData(['scripts.get', { name }], { source, serverIds });
    replace.mutate({ name, source, serverIds, replaces: true }, { onSuccess });
  };
  useShortcut('mod+s', save);
  const items: Array<MenuItem | false> = [
    isSaved && { label: 'Save as…', icon: Copy, onSelect: () => setDialog('save') },
    { label: 'Download', icon: Download, onSelect: () => saveFile(source, `${name}.ts`) },
    draft.isEdited && { label: 'Discard the draft', icon: Undo2, onSelect: draft.discard },
    isSaved && { label: 'Delete…', icon: Trash2, onSelect: () => setDialog('delete') },
  ];
  return (
    <>
      <Menu items={items.filter((item) => item !== false)}>
        <IconButton icon={Ellipsis} label="More" />
      </Menu>
      <Button icon={Save} title="Save (Ctrl+S)" disabled={isSaved && !draft.isEdited} onClick={save}>
        Save
      </Button>
      {dialog === 'save' && <SaveAsDialog {...props} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog {...props} onClose={close} />}
      {replace.error && (
        <Dialog title="It was not saved" width="w-md" onClose={replace.reset}>
          <ProblemView problem={replace.error} />
        </Dialog>
      )}
    </>
  );
}
