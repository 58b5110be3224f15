import type { ReactNode } from 'react';
import { MODELS } from '@/lib/cost/models';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/input';
import type { Setting } from './use-setting';

export function PricesDialog({ setting, onClose }: { setting: Setting; onClose: () => void }): ReactNode {
  const { requests, contextWindow, prices } = setting.assumptions;
  const save = (form: FormData): void => {
    const read = (name: string): number => Number(form.get(name));
    setting.setAssumptions({
      requests: read('requests'),
      contextWindow: read('contextWindow'),
      prices: { input: read('input'), cacheWrite: read('cacheWrite'), cacheRead: read('cacheRead') },
    });
    onClose();
  };
  const restore = (): void => {
    setting.setAssumptions(undefined);
    onClose();
  };
  const field = (name: string, label: string, value: number, hint: string, step: 1 | 'any'): ReactNode => (
    <Field label={label} hint={hint}>
      {(control) => (
        <Input
          {...control}
          name={name}
          type="number"
          required
          min={step === 1 ? 1 : 0}
          step={step}
          defaultValue={value}
        />
      )}
    </Field>
  );
  const perMillion = '$ a million tokens';
  return (
    <Dialog
      title={`Prices for ${MODELS[setting.model].label}`}
      onClose={onClose}
      footer={
        <>
          <Button onClick={restore}>Use list prices</Button>
          <Button variant="primary" type="submit" form="prices">
            Save
          </Button>
        </>
      }
    >
      <form id="prices" action={save} className="grid grid-cols-3 gap-3">
        {field('input', 'Input', prices.input, perMillion, 'any')}
        {field('cacheWrite', 'Cache write', prices.cacheWrite, perMillion, 'any')}
        {field('cacheRead', 'Cache read', prices.cacheRead, perMillion, 'any')}
        {field('requests', 'Requests', requests, 'One a turn, and one a tool call', 1)}
        {field('contextWindow', 'Context window', contextWindow, 'Tokens', 1)}
      </form>
    </Dialog>
  );
}
