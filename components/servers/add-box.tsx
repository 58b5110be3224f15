import { useMutation } from '@tanstack/react-query';
import { Plus, SlidersHorizontal } from 'lucide-react';
import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from 'react';
import { TRANSPORT_NAMES } from '@/lib/connections/identity-facts';
import { describeTarget } from '@/lib/servers/config';
import type { ServerDraft } from '@/lib/servers/pasted-snippets';
import { callApi } from '../api/client';
import { useApi } from '../api/hooks';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Textarea } from '../ui/input';
import { ProblemView } from '../ui/states';
import { useConnect } from './use-connect';
import { useServerDialog } from './use-server-dialog';

const BLANK: ServerDraft = { name: '', config: { transport: 'http', url: '' } };

function DraftLine({ draft: { name, config } }: { draft: ServerDraft }): ReactNode {
  const extras = Object.keys((config.transport === 'stdio' ? config.env : config.headers) ?? {});
  return (
    <li className="flex items-baseline gap-2 text-sm">
      <span className="shrink-0 font-medium">{name}</span>
      <Badge>{TRANSPORT_NAMES[config.transport]}</Badge>
      <code className="min-w-0 text-xs wrap-anywhere text-muted">{describeTarget(config)}</code>
      {extras.length > 0 && <span className="text-xs text-faint">with {extras.join(', ')}</span>}
    </li>
  );
}

/** One box for whatever was copied. A single server is connected at once; several are only saved. */
export function AddBox({ onStarted }: { onStarted: (serverId: string) => void }): ReactNode {
  const [text, setText] = useState('');
  const isBlank = text.trim() === '';
  const preview = useApi('servers.parse', isBlank ? undefined : { text }, { keepPrevious: true, gcTime: 0 });
  const drafts = isBlank ? [] : (preview.data ?? []);
  const { connect } = useConnect(onStarted);
  const editing = useServerDialog(onStarted);

  const add = useMutation({
    async mutationFn() {
      const saved = [];
      for (const draft of await callApi('servers.parse', { text }))
        saved.push({ ...draft, ...(await callApi('servers.save', draft)) });
      setText('');
      if (saved.length === 1 && saved[0]) connect(saved[0]);
    },
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!isBlank && !add.isPending) add.mutate();
  };
  const submitOnEnter = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  };

  return (
    <>
      <form onSubmit={submit} className="flex flex-col gap-2">
        <div className="flex items-start gap-2">
          <Textarea
            aria-label="Add a server"
            placeholder="Paste a command, a URL, a JSON or TOML snippet, or a `claude mcp add` line"
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              add.reset();
            }}
            onKeyDown={submitOnEnter}
            className="max-h-60 min-h-9 flex-1 resize-none px-3! py-2! font-mono placeholder:font-sans"
          />
          <Button type="submit" variant="primary" icon={Plus} className="h-9!">
            {drafts.length > 1 ? `Add ${drafts.length} servers` : 'Add'}
          </Button>
          <Button
            icon={SlidersHorizontal}
            className="h-9!"
            disabled={drafts.length > 1}
            onClick={() => editing.add(drafts[0] ?? BLANK)}
          >
            Options
          </Button>
        </div>
        {add.error && <ProblemView problem={add.error} />}
        {!add.error && !isBlank && preview.error && (
          <p className="px-1 text-sm text-muted">{preview.error.message}</p>
        )}
        {drafts.length > 0 && (
          <ul aria-label="What will be added" className="flex flex-col gap-1 px-1">
            {drafts.map((draft, index) => (
              <DraftLine key={index} draft={draft} />
            ))}
          </ul>
        )}
      </form>
      {editing.dialog}
    </>
  );
}
