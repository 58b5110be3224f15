import { type ReactNode, useState } from 'react';
import type { Issue } from '@/lib/forms/issues';
import type { JsonObject } from '@/lib/json/value';
import { callApi } from '../api/client';
import { SchemaForm } from '../forms/schema-form';
import type { ItemPanelProps } from './item-panel';
import { RequestPanel } from './request-panel';

export function ToolPanel({ server, definition }: ItemPanelProps): ReactNode {
  const name = String(definition.name);
  const [args, setArgs] = useState<JsonObject>({});
  const [issues, setIssues] = useState<Issue[]>([]);
  return (
    <RequestPanel
      title={name}
      verb="Run"
      send={async () => {
        const output = await callApi('calls.startTool', { serverId: server.id, name, args });
        setIssues(output.issues);
        return output.started;
      }}
    >
      <SchemaForm schema={definition.inputSchema ?? {}} value={args} onChange={setArgs} issues={issues} />
    </RequestPanel>
  );
}
