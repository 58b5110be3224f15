import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ListKind } from '@/lib/connections/listings';
import type { JsonObject } from '@/lib/json/value';
import { useApi } from '../api/hooks';
import { connectionKey, useListing } from '../servers/use-servers';
import { Pane } from '../ui/layout';
import { Loading, Notice, ProblemView } from '../ui/states';
import { ConsolePanel } from './console-panel';
import { PromptPanel } from './prompt-panel';
import { ResourcePanel } from './resource-panel';
import type { Selection } from './selection';
import { ToolPanel } from './tool-panel';

export interface ItemPanelProps {
  server: ServerView;
  /** As the server lists it. */
  definition: JsonObject;
}

const PANELS = { tools: ToolPanel, resources: ResourcePanel, templates: ResourcePanel, prompts: PromptPanel };

function ListedItem({
  server,
  kind,
  itemKey,
}: {
  server: ServerView;
  kind: ListKind;
  itemKey: string;
}): ReactNode {
  const connection = connectionKey(server);
  // The definition is kept across a reconnect, so that the form is too.
  const { data: definition, error } = useApi(
    'listings.definition',
    connection && { ...connection, kind, key: itemKey },
    { topics: ['lists'], keepPrevious: true },
  );
  const flaw = useListing(server, kind).data?.items.find(({ key }) => key === itemKey)?.flaw;
  const Panel = PANELS[kind];
  return (
    <Pane>
      {flaw && (
        <Notice tone="warn" className="rounded-none">
          {flaw}
        </Notice>
      )}
      {error && <ProblemView problem={error} className="m-3" />}
      {!error && (definition ? <Panel server={server} definition={definition} /> : <Loading />)}
    </Pane>
  );
}

export default function ItemPanel({
  server,
  selection,
}: {
  server: ServerView;
  selection: Selection;
}): ReactNode {
  if (selection.key === undefined) return <ConsolePanel serverId={server.id} />;
  return (
    <ListedItem
      key={`${selection.kind} ${selection.key}`}
      server={server}
      kind={selection.kind}
      itemKey={selection.key}
    />
  );
}
