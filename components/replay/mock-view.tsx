import { Play, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '@/lib/format';
import type { MockStatus } from '@/lib/mock/hosted-mock';
import type { TraceRow } from '@/prisma-free-db/traces';
import { useApi, useApiAction } from '../api/hooks';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/input';
import { Card } from '../ui/layout';
import { Snippet } from '../ui/snippet';
import { Loading, ProblemView } from '../ui/states';

function Traffic({ status: { url, callCount, hits, missCount, misses } }: { status: MockStatus }): ReactNode {
  if (!url) return <Loading>Indexing the trace…</Loading>;
  return (
    <>
      <Snippet label="address" text={url} />
      <p role="status" className="flex items-center gap-2 text-sm text-muted">
        Serving {plural(callCount, 'recorded call')}.<Badge tone="good">{hits} answered</Badge>
        <Badge tone={missCount > 0 ? 'bad' : 'neutral'}>{missCount} missed</Badge>
      </p>
      {misses.length > 0 && (
        <ul aria-label="Misses" className="flex flex-col gap-1.5 text-sm">
          {misses.map((miss, index) => (
            <li key={missCount - index} className="border-l-2 border-bad pl-2 wrap-anywhere">
              {miss}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function MockView({ trace }: { trace: TraceRow }): ReactNode {
  const key = { traceId: trace.id };
  const { data, error } = useApi('replay.mock', key, { topics: ['replay'] });
  const [wanted, setWanted] = useState({ isTimed: false, reusesLast: false });
  const start = useApiAction('replay.startMock');
  const stop = useApiAction('replay.stopMock');
  if (!data) return error ? <ProblemView problem={error} className="m-4" /> : <Loading />;

  const { status, stdio } = data;
  const { isTimed, reusesLast } = status ?? wanted;
  const flags = [...(isTimed ? ['--timed'] : []), ...(reusesLast ? ['--reuse'] : [])];
  const env = stdio.dataFolder && { MCP_LOUPE_HOME: stdio.dataFolder };
  const entry = { command: stdio.command, args: [...stdio.args, ...flags], env };
  const option = (name: keyof typeof wanted, isOn: boolean, label: string): ReactNode => (
    <Checkbox
      checked={isOn}
      disabled={status !== undefined}
      onChange={(event) => setWanted({ ...wanted, [name]: event.target.checked })}
    >
      {label}
    </Checkbox>
  );
  return (
    <div className="min-h-0 flex-1 overflow-auto bg-canvas">
      <div className="mx-auto flex max-w-3xl flex-col gap-4 p-6">
        <div className="flex flex-col gap-2">
          <h2 className="text-lg font-semibold">Serve this trace as a server</h2>
          <p className="text-sm text-muted">
            Clients of either era get the recorded answers, with their progress, questions and tasks. A call
            that was not recorded gets an error that names the nearest one.
          </p>
          {option('isTimed', isTimed, 'Take as long as the recorded server did')}
          {option('reusesLast', reusesLast, "Repeat a call's last answer when its recorded ones are used up")}
        </div>
        <Card className="flex flex-col gap-3 p-4">
          <div className="flex items-center gap-3">
            <div className="flex-1">
              <h3 className="font-medium">Over HTTP</h3>
              <p className="text-sm text-muted">On this machine, for as long as the dashboard runs.</p>
            </div>
            {status ? (
              <Button icon={Square} onClick={() => stop.mutate(key)}>
                Stop the mock
              </Button>
            ) : (
              <Button
                variant="primary"
                icon={Play}
                disabled={start.isPending}
                onClick={() => start.mutate({ ...key, ...wanted })}
              >
                Start the mock
              </Button>
            )}
          </div>
          {start.error && <ProblemView problem={start.error} />}
          {status && <Traffic status={status} />}
        </Card>
        <Card className="flex flex-col gap-3 p-4">
          <h3 className="font-medium">In a host, on stdio</h3>
          <Snippet
            label="config"
            text={JSON.stringify({ mcpServers: { [`${trace.serverName}-mock`]: entry } }, null, 2)}
          />
          <h3 className="font-medium">In CI, from a file</h3>
          <Snippet
            label="commands"
            text={`mcp-loupe traces export ${trace.id} > session.jsonl\n${['mcp-loupe mock session.jsonl', ...flags].join(' ')}`}
          />
        </Card>
      </div>
    </div>
  );
}
