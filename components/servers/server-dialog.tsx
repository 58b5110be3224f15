import { useMutation } from '@tanstack/react-query';
import { type ChangeEvent, type FormEvent, type ReactNode, useId, useState } from 'react';
import { TRANSPORT_NAMES } from '@/lib/connections/identity-facts';
import { REVISIONS } from '@/lib/protocol/revisions';
import { CLIENT_FEATURES } from '@/lib/servers/config';
import type { ServerDraft } from '@/lib/servers/pasted-snippets';
import { callApi } from '../api/client';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Checkbox, Field, Input, Select, Textarea } from '../ui/input';
import { ProblemView } from '../ui/states';
import { configOf, fieldsOf, type ServerFields } from './server-fields';

type TextField = {
  [Key in keyof ServerFields]: ServerFields[Key] extends string ? Key : never;
}[keyof ServerFields];

const SECRETS_HINT =
  'Secrets are kept apart from the database and masked in traces. ${NAME} and ${NAME:-default} read your environment.';

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="rounded-lg border">
      <summary className="cursor-pointer rounded-lg px-3 py-2 text-sm font-medium">{title}</summary>
      <div className="grid grid-cols-2 gap-3 px-3 pb-3">{children}</div>
    </details>
  );
}

export interface ServerDialogProps {
  draft: ServerDraft;
  /** The id of the server being edited. */
  replacing?: string;
  /** The server is saved, and not connected yet. */
  onSaved: (id: string) => void;
  onClose: () => void;
}

export default function ServerDialog({ draft, replacing, onSaved, onClose }: ServerDialogProps): ReactNode {
  const formId = useId();
  const [name, setName] = useState(draft.name);
  const [fields, setFields] = useState(() => fieldsOf(draft.config));
  const change = (changes: Partial<ServerFields>): void => setFields({ ...fields, ...changes });
  const bind = (
    key: TextField,
  ): { value: string; onChange: (event: ChangeEvent<{ value: string }>) => void } => ({
    value: fields[key],
    onChange: (event) => change({ [key]: event.target.value }),
  });
  const line = (
    key: TextField,
    label: string,
    props: { placeholder?: string; type?: string; step?: string } = {},
  ): ReactNode => (
    <Field label={label}>{(control) => <Input {...control} {...bind(key)} {...props} />}</Field>
  );
  const block = (key: TextField, label: string, placeholder: string, hint?: string): ReactNode => (
    <Field label={label} hint={hint} className="col-span-2">
      {(control) => (
        <Textarea
          {...control}
          {...bind(key)}
          placeholder={placeholder}
          required={key === 'target'}
          data-autofocus={key === 'target' || undefined}
          className="font-mono"
        />
      )}
    </Field>
  );

  const save = useMutation({
    mutationFn: async () =>
      callApi('servers.save', { name, config: configOf(fields, draft.config), replacing }),
    onSuccess: ({ id }) => onSaved(id),
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    save.mutate();
  };
  const isCommand = fields.transport === 'stdio';

  return (
    <Dialog
      title={replacing === undefined ? 'Add a server' : `Edit ${draft.name}`}
      width="w-2xl"
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" form={formId} variant="primary" disabled={save.isPending}>
            Save and connect
          </Button>
        </>
      }
    >
      <form id={formId} onSubmit={submit} className="flex flex-col gap-3">
        <div className="grid grid-cols-2 gap-3">
          <Field label="Name">
            {(control) => (
              <Input {...control} required value={name} onChange={(event) => setName(event.target.value)} />
            )}
          </Field>
          <Field label="Transport">
            {(control) => (
              <Select {...control} {...bind('transport')}>
                {Object.entries(TRANSPORT_NAMES).map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </Select>
            )}
          </Field>
          {isCommand
            ? block('target', 'Command', 'node server.js')
            : block('target', 'URL', 'https://example.com/mcp')}
          {isCommand
            ? block('env', 'Environment', 'NAME=value, one a line', SECRETS_HINT)
            : block('headers', 'Headers', 'Name: value, one a line', SECRETS_HINT)}
          {isCommand && line('cwd', 'Working folder', { placeholder: 'Where Loupe was started' })}
          {isCommand && (
            <Checkbox
              checked={fields.inheritEnv}
              onChange={(event) => change({ inheritEnv: event.target.checked })}
              className="mt-5"
            >
              Pass on my whole environment
            </Checkbox>
          )}
        </div>
        {!isCommand && fields.transport !== 'ws' && (
          <Section title="Sign-in (OAuth)">
            {line('clientId', 'Client ID', { placeholder: 'Registered automatically' })}
            {line('clientSecret', 'Client secret', { type: 'password' })}
            {line('clientMetadataUrl', 'Client ID metadata URL')}
            {line('scope', 'Scopes', { placeholder: 'What the server asks for' })}
            {line('callbackPort', 'Callback port', { type: 'number', placeholder: '6291' })}
            <p className="self-end text-xs text-faint">
              The redirect URI is http://127.0.0.1:{fields.callbackPort || 6291}/callback
            </p>
          </Section>
        )}
        <Section title="Protocol, timeouts and capabilities">
          <Field label="Revision" className="col-span-2">
            {(control) => (
              <Select {...control} {...bind('protocol')}>
                <option value="">Detect it</option>
                {REVISIONS.map((revision) => (
                  <option key={revision}>{revision}</option>
                ))}
              </Select>
            )}
          </Field>
          {line('timeoutSeconds', 'Seconds to wait for an answer or progress', {
            type: 'number',
            step: 'any',
            placeholder: '60',
          })}
          {line('maxTimeoutSeconds', 'Seconds to wait for a call in all', {
            type: 'number',
            step: 'any',
            placeholder: '1800',
          })}
          <fieldset className="col-span-2 flex gap-4">
            <legend className="mb-1 text-sm font-medium">Capabilities that Loupe declares</legend>
            {CLIENT_FEATURES.map((feature) => (
              <Checkbox
                key={feature}
                checked={fields.features.includes(feature)}
                onChange={({ target }) =>
                  change({
                    features: CLIENT_FEATURES.filter((other) =>
                      other === feature ? target.checked : fields.features.includes(other),
                    ),
                  })
                }
              >
                {feature}
              </Checkbox>
            ))}
          </fieldset>
          {block('roots', 'Roots', 'Folders to offer the server, one a line')}
        </Section>
        {save.error && <ProblemView problem={save.error} />}
      </form>
    </Dialog>
  );
}
