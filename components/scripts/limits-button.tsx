import { Gauge } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { formatCount } from '@/lib/format';
import { LIMIT_NAMES, LIMITS, type ScriptLimits } from '@/lib/scripts/limits';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Input } from '../ui/input';

interface LimitsProps {
  /** Only those that the user set. */
  limits: Partial<ScriptLimits>;
  onChange: (limits: Partial<ScriptLimits>) => void;
}

function LimitsDialog({ limits, onChange, onClose }: LimitsProps & { onClose: () => void }): ReactNode {
  const form = useId();
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].filter(([, value]) => value !== '');
    onChange(Object.fromEntries(typed.map(([name, value]) => [name, Number(value)])));
    onClose();
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary">
        Apply
      </Button>
    </>
  );
  return (
    <Dialog title="Limits of a run" width="w-md" onClose={onClose} footer={footer}>
      <p className="text-sm text-muted">
        A script has no files, network or environment, and is stopped at the first limit that it reaches. Time
        spent waiting for you does not count.
      </p>
      <form id={form} onSubmit={submit} className="grid grid-cols-2 gap-3">
        {LIMIT_NAMES.map((name, index) => {
          const { label, usual, least, most } = LIMITS[name];
          return (
            <Field key={name} label={label} hint={`${least} to ${formatCount(most)}`}>
              {(control) => (
                <Input
                  {...control}
                  data-autofocus={index === 0 || undefined}
                  type="number"
                  name={name}
                  min={least}
                  max={most}
                  step={Number.isInteger(least) ? 1 : 'any'}
                  placeholder={String(usual)}
                  defaultValue={limits[name]}
                />
              )}
            </Field>
          );
        })}
      </form>
    </Dialog>
  );
}

export function LimitsButton(props: LimitsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Gauge} onClick={() => setOpen(true)}>
        Limits
      </Button>
      {isOpen && <LimitsDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
