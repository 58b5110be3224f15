import { Bell, BellOff } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { StartedCall } from '@/lib/api/calls';
import { formatBytes, formatDateTime, plural } from '@/lib/format';
import { asNumber, asString, valueAt } from '@/lib/json/value';
import { expandTemplate, templateSchema } from '@/lib/protocol/uri-template';
import { callApi } from '../api/client';
import { useApiAction } from '../api/hooks';
import { Button } from '../ui/button';
import { Facts } from '../ui/layout';
import { Notice, ProblemView } from '../ui/states';
import type { ItemPanelProps } from './item-panel';
import { RequestPanel } from './request-panel';
import { useArgumentForm } from './use-argument-form';

/** A resource, or a template of them. */
export function ResourcePanel({ server, definition }: ItemPanelProps): ReactNode {
  const template = asString(definition.uriTemplate);
  const schema = useMemo(
    () => ({ ...templateSchema(template ?? ''), additionalProperties: false }),
    [template],
  );
  const form = useArgumentForm(server, schema, { type: 'ref/resource', uri: template });
  const uri = template === undefined ? String(definition.uri) : expandTemplate(template, form.values);
  const size = asNumber(definition.size);

  const setWatched = useApiAction('servers.watchResource');
  const watch = server.connection?.watched.find((watched) => watched.uri === uri);
  const subscription = valueAt(server.connection?.identity?.capabilities, 'resources', 'subscribe') ===
    true && (
    <Button
      icon={watch ? BellOff : Bell}
      onClick={() => setWatched.mutate({ id: server.id, uri, isWatched: !watch })}
    >
      {watch ? 'Unsubscribe' : 'Subscribe'}
    </Button>
  );
  const send = async (): Promise<StartedCall | undefined> => {
    if (template === undefined || (await form.isValid()))
      return callApi('calls.start', { serverId: server.id, method: 'resources/read', params: { uri } });
  };

  return (
    <RequestPanel title={asString(definition.name) ?? uri} verb="Read" send={send} actions={subscription}>
      <p className="text-sm whitespace-pre-wrap text-muted">{asString(definition.description)}</p>
      <Facts
        className="[&_dd]:font-mono"
        rows={[
          ['Template', template],
          ['URI', uri],
          ['Type', asString(definition.mimeType)],
          ['Size', size !== undefined && formatBytes(size)],
        ]}
      />
      {template !== undefined && form.fields}
      {watch && (
        <div role="status">
          <Notice>
            {watch.updatedAt
              ? `Updated ${plural(watch.updates, 'time')}, last at ${formatDateTime(watch.updatedAt)}. Read it again to see the change.`
              : 'Subscribed. No update yet.'}
          </Notice>
        </div>
      )}
      {setWatched.error && <ProblemView problem={setWatched.error} />}
    </RequestPanel>
  );
}
