import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type FormEvent, type ReactNode, useRef } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { Button } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, ProblemView } from '../ui/states';
import { useShortcut } from '../ui/use-shortcut';
import { StartedResult } from './started-result';

interface RequestPanelProps {
  title: string;
  /** The label of the button that sends. */
  verb: string;
  /** Resolves to nothing when it did not send. */
  send: () => Promise<StartedCall | undefined>;
  /** More things to do, beside that button. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A request's form beside its result, for everything but tools. */
export function RequestPanel({ title, verb, send, actions, children }: RequestPanelProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const { mutate, data: started, error } = useMutation({ mutationFn: send });
  useShortcut('mod+enter', () => form.current?.requestSubmit());
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    mutate();
  };
  return (
    <Split name="request" sizes={[48, 52]}>
      <Pane aria-label="Request">
        <form ref={form} onSubmit={submit} className="flex min-h-0 flex-1 flex-col">
          <Toolbar>
            <h2 className="mr-auto truncate font-mono font-semibold">{title}</h2>
            {actions}
            <Button type="submit" variant="primary" icon={Play}>
              {verb}
            </Button>
          </Toolbar>
          <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto p-3">{children}</div>
        </form>
      </Pane>
      <Pane aria-label="Result">
        {error && <ProblemView problem={error} className="m-3" />}
        {started && <StartedResult key={started.seq} started={started} />}
        {!started && !error && <Empty title="No result yet">Press {verb}, or Ctrl+Enter.</Empty>}
      </Pane>
    </Split>
  );
}
