import { type ReactNode, useMemo } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { asArray, asString, type JsonObject, valueAt } from '@/lib/json/value';
import { callApi } from '../api/client';
import type { ItemPanelProps } from './item-panel';
import { RequestPanel } from './request-panel';
import { useArgumentForm } from './use-argument-form';

function schemaOf(prompt: JsonObject): JsonObject {
  const list = asArray(prompt.arguments) ?? [];
  const properties = list.map((argument) => [
    valueAt(argument, 'name'),
    { type: 'string', description: asString(valueAt(argument, 'description')) },
  ]);
  const required = list
    .filter((argument) => valueAt(argument, 'required') === true)
    .map((argument) => String(valueAt(argument, 'name')));
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  };
}

export function PromptPanel({ server, definition }: ItemPanelProps): ReactNode {
  const name = String(definition.name);
  const schema = useMemo(() => schemaOf(definition), [definition]);
  const form = useArgumentForm(server, schema, { type: 'ref/prompt', name });
  const send = async (): Promise<StartedCall | undefined> => {
    if (await form.isValid())
      return callApi('calls.start', {
        serverId: server.id,
        method: 'prompts/get',
        params: { name, arguments: form.values },
      });
  };
  return (
    <RequestPanel title={name} verb="Get" send={send}>
      <p className="text-sm whitespace-pre-wrap text-muted">{asString(definition.description)}</p>
      {form.fields}
    </RequestPanel>
  );
}
