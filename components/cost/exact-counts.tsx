import { BadgeCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MODELS } from '@/lib/cost/models';
import type { CostView, Scenario } from '@/lib/cost/stored/workspace';
import { useApi, useApiAction } from '../api/hooks';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/input';
import { Notice, ProblemView, Spinner } from '../ui/states';

interface ExactProps {
  scenario: Scenario;
  onCounted: () => void;
}

function ExactDialog({ scenario, onCounted, onClose }: ExactProps & { onClose: () => void }): ReactNode {
  const hasKey = useApi('cost.hasApiKey', {}).data;
  const [apiKey, setApiKey] = useState('');
  const {
    mutate,
    isPending,
    error,
    data: refused,
  } = useApiAction('cost.countExactly', (names) => {
    onCounted();
    if (names.length === 0) onClose();
  });
  return (
    <Dialog
      title="Count exactly"
      onClose={onClose}
      footer={
        <Button variant="primary" type="submit" form="exact" disabled={isPending}>
          {isPending && <Spinner />}
          Send and count
        </Button>
      }
    >
      <p className="text-sm text-muted">
        This sends each ticked tool’s name, description and schema to Anthropic’s count-tokens endpoint, which
        is free of charge. A definition that was counted before is not sent again.
      </p>
      <form id="exact" action={() => mutate({ scenario, apiKey: apiKey.trim() || undefined })}>
        <Field
          label="Anthropic API key"
          hint={hasKey ? 'Leave it empty to use ANTHROPIC_API_KEY.' : 'It is used once, and not stored.'}
        >
          {(control) => (
            <Input
              {...control}
              data-autofocus
              type="password"
              value={apiKey}
              onChange={({ target }) => setApiKey(target.value)}
            />
          )}
        </Field>
      </form>
      {error && <ProblemView problem={error} />}
      {refused && (
        <Notice tone="warn">The API refused these, so they stay estimates: {refused.join(', ')}.</Notice>
      )}
    </Dialog>
  );
}

export function ExactCounts({ view, ...rest }: ExactProps & { view?: CostView }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!view || MODELS[view.model].family === 'o200k') return null;
  return (
    <>
      <Button variant="ghost" icon={BadgeCheck} disabled={view.isExact} onClick={() => setOpen(true)}>
        {view.isExact ? 'Counted exactly' : 'Count exactly'}
      </Button>
      {isOpen && <ExactDialog {...rest} onClose={() => setOpen(false)} />}
    </>
  );
}
