import { type ReactNode, useState } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { LoupeError } from '@/lib/errors';
import { tryParseJson } from '@/lib/json/exact';
import { asObject, asString, valueAt } from '@/lib/json/value';
import { callApi } from '../api/client';
import { Checkbox, Field, Textarea } from '../ui/input';
import { RequestPanel } from './request-panel';

const EXAMPLE = '{\n  "method": "tools/list",\n  "params": {}\n}';

export function ConsolePanel({ serverId }: { serverId: string }): ReactNode {
  const [text, setText] = useState(() => sessionStorage.getItem('console') ?? EXAMPLE);
  const [isExact, setExact] = useState(false);
  const send = async (): Promise<StartedCall> => {
    sessionStorage.setItem('console', text);
    if (isExact) return callApi('calls.sendRaw', { serverId, raw: text.replace(/\r?\n\s*/g, '') });
    const message = tryParseJson(text);
    const method = asString(valueAt(message, 'method'));
    if (method === undefined)
      throw new LoupeError(
        'invalid-input',
        'This is not a JSON object with a "method".',
        'Correct it, or choose to send it as typed.',
      );
    return callApi('calls.start', { serverId, method, params: asObject(valueAt(message, 'params')) });
  };
  const hint = isExact
    ? 'Only line breaks and their indents are taken out. It may be a batch, a notification, or no JSON at all.'
    : 'Loupe adds jsonrpc, an id, and what the revision needs in _meta.';
  return (
    <RequestPanel title="Console" verb="Send" send={send}>
      <Field label="Message" hint={hint}>
        {(control) => (
          <Textarea
            {...control}
            value={text}
            onChange={(event) => setText(event.target.value)}
            className="min-h-32 font-mono"
          />
        )}
      </Field>
      <Checkbox checked={isExact} onChange={(event) => setExact(event.target.checked)}>
        Send it as typed
      </Checkbox>
    </RequestPanel>
  );
}
