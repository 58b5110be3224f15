import { type ReactNode, useState } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { JsonObject } from '@/lib/json/value';
import { callApi } from '../api/client';
import { useApiAction } from '../api/hooks';
import { SchemaForm } from '../forms/schema-form';

interface ArgumentForm {
  values: JsonObject;
  fields: ReactNode;
  /** Marks the fields that are wrong. */
  isValid: () => Promise<boolean>;
}

/** The arguments of a prompt or a template, completed by the server where it offers that. `ref` names which. */
export function useArgumentForm(server: ServerView, schema: JsonObject, ref: JsonObject): ArgumentForm {
  const [values, setValues] = useState<JsonObject>({});
  const check = useApiAction('calls.check');
  const identity = server.connection?.identity;
  // The capability came a revision after the method.
  const completes =
    identity && ('completions' in identity.capabilities || identity.revision === '2024-11-05');
  const suggest = (pointer: string, value: string): Promise<string[]> => {
    const name = (pointer.split('/')[1] ?? '').replaceAll('~1', '/').replaceAll('~0', '~');
    const others = Object.entries(values).filter(
      ([other, text]) => other !== name && typeof text === 'string',
    );
    const params = { ref, argument: { name, value }, context: { arguments: Object.fromEntries(others) } };
    return callApi('listings.complete', { serverId: server.id, params }).catch(() => []);
  };
  return {
    values,
    fields: (
      <SchemaForm
        schema={schema}
        value={values}
        onChange={setValues}
        issues={check.data?.issues}
        suggest={completes ? suggest : undefined}
      />
    ),
    isValid: async () => (await check.mutateAsync({ schema, value: values })).issues.length === 0,
  };
}
