import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, plural } from '@/lib/format';
import { MAX_CONCURRENCY, MAX_ROUNDS } from '@/lib/replay/repeat';
import type { PlanView } from '@/lib/replay/views';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi, useApiAction } from '../api/hooks';
import { ApprovalDialog } from '../servers/approval-dialog';
import { useServers } from '../servers/use-servers';
import { Button } from '../ui/button';
import { Checkbox, Field, Input, Select } from '../ui/input';
import { Facts, Pane } from '../ui/layout';
import { Notice, ProblemView } from '../ui/states';
import { MappingList } from './mapping-list';
import type { PlanDraft } from './use-plan-draft';

interface CountFieldProps {
  label: string;
  value: number;
  max: number;
  onChange: (value: number) => void;
}

function CountField({ label, value, max, onChange }: CountFieldProps): ReactNode {
  const read = (text: string): number => Math.min(max, Math.max(1, Math.floor(Number(text)) || 1));
  return (
    <Field label={label} className="flex-1">
      {(control) => (
        <Input
          {...control}
          type="number"
          min={1}
          max={max}
          defaultValue={value}
          onChange={(event) => onChange(read(event.target.value))}
          onBlur={(event) => (event.target.value = String(value))}
        />
      )}
    </Field>
  );
}

interface RunPanelProps {
  trace: TraceRow;
  plan: PlanView;
  /** Whether `plan` shows the latest choices. Consent is only for what is shown. */
  isCurrent: boolean;
  draft: PlanDraft;
  onStarted: (rerunId: string) => void;
}

/** Where a plan goes, and the consent to send it. */
export function RunPanel({ trace, plan, isCurrent, draft, onStarted }: RunPanelProps): ReactNode {
  const { query, settings, setSettings } = draft;
  const { serverId, rounds, concurrency } = settings;
  const { data: servers = [] } = useServers();
  const server = useApi(
    'replay.server',
    { traceId: trace.id, serverId, mappings: query.mappings },
    { topics: ['servers'] },
  );
  const start = useApiAction('replay.start', ({ rerunId }) => rerunId && onStarted(rerunId));
  const run = (approving?: string): void =>
    start.mutate({
      ...query,
      serverId,
      approving,
      allow: plan.tools.filter(({ calls }) => calls > 0).map(({ name }) => name),
      lastStep: plan.lastStep,
      repetition: rounds > 1 ? { rounds, concurrency } : undefined,
    });
  const toolCalls = rounds * plan.tools.reduce((sum, { calls }) => sum + calls, 0);
  const approval = start.data?.approval;
  return (
    <Pane aria-label="Rerun">
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-auto p-3">
        <Field
          label="Server"
          hint={server.data && <span className="font-mono wrap-anywhere">{server.data.target}</span>}
        >
          {(control) => (
            <Select
              {...control}
              value={serverId ?? ''}
              onChange={(event) => setSettings({ serverId: event.target.value || undefined })}
            >
              <option value="">As recorded: {trace.serverName}</option>
              {servers.map(({ id, name, source }) => (
                <option key={id} value={id}>
                  {source ? `${name} (${source})` : name}
                </option>
              ))}
            </Select>
          )}
        </Field>
        {server.error && <Notice tone="warn">{server.error.message} Choose one above.</Notice>}
        {plan.tools.length > 0 && (
          <fieldset className="flex min-w-0 flex-col gap-1">
            <legend className="mb-1 text-sm font-medium">Tools that may be called</legend>
            {plan.tools.map(({ name, calls }) => (
              <Checkbox
                key={name}
                checked={!query.skipTools?.includes(name)}
                onChange={(event) => draft.setToolSent(name, event.target.checked)}
              >
                <span className="min-w-0 flex-1 truncate">{name}</span>
                <span className="text-xs text-faint tabular-nums">× {formatCount(calls * rounds)}</span>
              </Checkbox>
            ))}
          </fieldset>
        )}
        <Facts
          className="empty:hidden"
          rows={[
            ['Roots', plan.roots.join(', ')],
            ['Credentials', plan.credentials.join(', ')],
          ]}
        />
        <div className="flex flex-col gap-1">
          <h2 className="text-sm font-medium">Rewrite paths and values</h2>
          <MappingList mappings={query.mappings} onChange={draft.setMappings} />
        </div>
        <div className="flex gap-2">
          <CountField
            label="Rounds"
            value={rounds}
            max={MAX_ROUNDS}
            onChange={(value) => setSettings({ rounds: value })}
          />
          <CountField
            label="At a time"
            value={concurrency}
            max={MAX_CONCURRENCY}
            onChange={(value) => setSettings({ concurrency: value })}
          />
        </div>
      </div>
      <div className="flex shrink-0 flex-col gap-2 border-t p-3">
        {start.error && <ProblemView problem={start.error} />}
        <Button
          variant="primary"
          icon={Play}
          disabled={plan.toSend === 0 || !server.data || !isCurrent || start.isPending}
          onClick={() => run()}
        >
          {toolCalls > 0 ? `Replay ${plural(toolCalls, 'tool call')}` : 'Replay'}
        </Button>
        <p className="text-xs text-faint">
          {toolCalls > 0
            ? 'The calls are real, and may change what the server holds.'
            : 'This plan calls no tool.'}
        </p>
      </div>
      {approval && (
        <ApprovalDialog
          name={server.data?.name ?? trace.serverName}
          request={approval}
          onApprove={run}
          onClose={start.reset}
        />
      )}
    </Pane>
  );
}
