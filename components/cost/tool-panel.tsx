import { MousePointerClick, Undo2, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { RULES } from '@/lib/cost/findings/rules';
import type { ToolCost } from '@/lib/cost/pricing';
import type { Scenario, ToolView } from '@/lib/cost/stored/workspace';
import { formatCount, plural } from '@/lib/format';
import { useApi } from '../api/hooks';
import { useServers } from '../servers/use-servers';
import { workbenchPath } from '../shell/screens';
import { Button, ButtonLink } from '../ui/button';
import { Field, Textarea } from '../ui/input';
import { Facts } from '../ui/layout';
import { Empty, Loading, Notice, ProblemView } from '../ui/states';
import { TextView } from '../ui/text-view';
import { CutText } from './cut-text';
import { FindingText, Saving, SeverityBadge } from './findings-panel';
import { PartsBar, PartsLegend } from './parts';
import { keyOf, type WhatIf } from './use-what-if';

/** A text box this full would stall the page. */
const MAX_EDITABLE_CHARS = 50_000;

function loadingOf({ state, atStart, dropped }: ToolCost): string {
  if (state === 'deferred') return `On demand. ${plural(atStart, 'token')} at the start.`;
  return { upfront: 'At the start.', hidden: 'Never: it is unticked.', dropped: `Never: ${dropped}.` }[state];
}

function Description({
  tool,
  listed,
  whatIf,
}: {
  tool: ToolCost;
  listed: string;
  whatIf: WhatIf;
}): ReactNode {
  const edit = whatIf.editOf(tool);
  const text = edit ?? listed;
  const limit =
    tool.descriptionLimit === undefined
      ? ''
      : `, of which the host keeps up to ${formatCount(tool.descriptionLimit)}`;
  return (
    <>
      {listed.length > MAX_EDITABLE_CHARS ? (
        <TextView label="Description" text={listed} className="max-h-64 shrink-0 rounded-md border p-2" />
      ) : (
        <Field
          label="Description"
          hint={`${plural(text.length, 'character')}${limit}. Edit it to see the total move; the server is not changed.`}
        >
          {(control) => (
            <Textarea
              {...control}
              value={text}
              onChange={({ target }) => whatIf.edit(tool, target.value === listed ? undefined : target.value)}
              className="max-h-64 min-h-16"
            />
          )}
        </Field>
      )}
      {edit !== undefined && (
        <Button size="sm" icon={Undo2} className="self-start" onClick={() => whatIf.edit(tool)}>
          Restore the description
        </Button>
      )}
      <CutText text={text} limit={tool.descriptionLimit} />
    </>
  );
}

function Analysis({ details: { changes, findings, rendering } }: { details: ToolView }): ReactNode {
  return (
    <>
      {changes.length > 0 && <Notice>The host rewrites its schema. {changes.join(' ')}</Notice>}
      {findings.map((finding, index) => (
        <div key={index} className="flex flex-col gap-0.5">
          <div className="flex items-center gap-2">
            <SeverityBadge severity={finding.severity} />
            <h3 className="flex-1 text-sm font-medium">{RULES[finding.rule].title}</h3>
            <Saving tokens={finding.tokensSaved} />
          </div>
          <FindingText finding={finding} />
          <p className="text-sm">{finding.fix}</p>
        </div>
      ))}
      <h3 className="text-sm font-medium">What the model reads</h3>
      <TextView
        label="What the model reads"
        text={rendering}
        className="max-h-96 shrink-0 rounded-md border bg-sunken p-2"
      />
    </>
  );
}

interface ToolPanelProps {
  tool?: ToolCost;
  scenario: Scenario;
  whatIf: WhatIf;
}

function ChosenTool({ tool, scenario, whatIf }: Required<ToolPanelProps>): ReactNode {
  const { server, name } = tool;
  const { data: details, error } = useApi(
    'cost.tool',
    { scenario, server, name },
    { topics: ['cost'], keepPrevious: true, gcTime: 0 },
  );
  const serverId = useServers().data?.find((known) => known.name === server)?.id;
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-auto p-3">
      <div className="flex items-center gap-2">
        <h2 className="flex-1 truncate font-mono font-semibold">{name}</h2>
        {serverId && (
          <ButtonLink size="sm" icon={Wrench} href={workbenchPath(serverId, { tool: name })}>
            Try it
          </ButtonLink>
        )}
      </div>
      <Facts
        rows={[
          ['Tokens', `${formatCount(tool.tokens)}${tool.isExact ? ', exactly' : ''}`],
          ['Paid', loadingOf(tool)],
          ['Known as', tool.modelName !== name && <code key="name">{tool.modelName}</code>],
        ]}
      />
      <PartsBar parts={tool.parts} className="h-2.5 shrink-0 rounded-xs" />
      <PartsLegend parts={tool.parts} />
      {error && <ProblemView problem={error} />}
      {!details && !error && <Loading />}
      {details && <Description tool={tool} listed={details.description} whatIf={whatIf} />}
      {details && <Analysis details={details} />}
    </div>
  );
}

export function ToolPanel({ tool, ...rest }: ToolPanelProps): ReactNode {
  if (tool) return <ChosenTool key={keyOf(tool)} tool={tool} {...rest} />;
  return (
    <Empty icon={MousePointerClick} title="Choose a tool">
      Pick one in the table or the treemap, to read what the model gets and try a shorter description.
    </Empty>
  );
}
