import { CircleDot, CircleStop, FileOutput, ListTree, Plug, ShieldCheck } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { HOST_LABELS } from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import type { ReferenceStatus } from '@/lib/hosts/template';
import type { Overview, WrapAction } from '@/lib/hosts/views';
import { useConnect } from '../servers/use-connect';
import { useServers } from '../servers/use-servers';
import { workbenchPath } from '../shell/screens';
import { Badge, type Tone } from '../ui/badge';
import { Button, ButtonLink } from '../ui/button';
import { Card, Facts } from '../ui/layout';
import { ProblemView } from '../ui/states';
import { WrapDialog } from './change-dialog';
import { ExportDialog } from './export-dialog';
import { DefinitionState, FindingItem, hostsPath, PathText } from './parts';

const VARIABLE_STATES: Record<ReferenceStatus, [string, Tone]> = {
  set: ['set', 'good'],
  default: ['unset, so its default is used', 'neutral'],
  missing: ['missing', 'warn'],
  blanked: ['blanked by the host', 'bad'],
  unexpanded: ['not expanded by this host', 'warn'],
  asked: ['asked for by the host', 'info'],
};

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex flex-col gap-2">
      <h3 className="caption">{title}</h3>
      {children}
    </section>
  );
}

const code = (text: string | undefined): ReactNode =>
  text && <code className="font-mono text-xs">{text}</code>;

function Actions({ row, onSelect }: Omit<DetailsProps, 'overview'>): ReactNode {
  const router = useRouter();
  const server = useServers().data?.find(({ id }) => id === row.id);
  const connecting = useConnect((id) => router.push(workbenchPath(id)));
  const [dialog, setDialog] = useState<{ action: WrapAction | 'export'; row: ServerRow }>();
  const open = (action: WrapAction | 'export') => () => {
    setDialog({ action, row });
    if (action !== 'export' && row.state !== 'shadowed') onSelect(`${row.host}:${row.name}`);
  };
  const close = (): void => setDialog(undefined);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-2">
        {server && (
          <Button variant="primary" icon={Plug} onClick={() => connecting.connect(server)}>
            Connect
          </Button>
        )}
        {row.recordedThrough ? (
          <>
            <Button icon={CircleStop} onClick={open('unwrap')}>
              Stop recording
            </Button>
            <ButtonLink icon={ListTree} href="/traces">
              Traces
            </ButtonLink>
          </>
        ) : (
          <Button icon={CircleDot} disabled={row.wrapObstacle !== undefined} onClick={open('wrap')}>
            Record
          </Button>
        )}
        <ButtonLink icon={ShieldCheck} href={hostsPath({ view: 'permissions', server: row.name })}>
          Permissions
        </ButtonLink>
        <Button icon={FileOutput} disabled={!row.target} onClick={open('export')}>
          Export
        </Button>
      </div>
      {row.wrapObstacle && (row.state === 'active' || row.state === 'off') && (
        <p className="text-xs text-faint">{row.wrapObstacle}</p>
      )}
      {connecting.error && <ProblemView problem={connecting.error} />}
      {connecting.dialog}
      {dialog?.action === 'export' && (
        <ExportDialog id={dialog.row.id} name={dialog.row.name} onClose={close} />
      )}
      {dialog && dialog.action !== 'export' && (
        <WrapDialog action={dialog.action} row={dialog.row} onClose={close} />
      )}
    </div>
  );
}

interface DetailsProps {
  row: ServerRow;
  overview: Overview;
  onSelect: (id: string) => void;
}

export function DefinitionDetails({ row, overview, onSelect }: DetailsProps): ReactNode {
  const { name, host, scope, owner, reason, cause, transport, settings, variables } = row;
  const findings = overview.findings.filter(
    (one) => one.host === host && one.server === name && (one.file === row.file || host === 'codex'),
  );
  const namesakes = overview.servers.filter((other) => other.name === name && other !== row);
  return (
    <div className="flex flex-col gap-5 overflow-auto p-4">
      <header className="flex flex-col gap-1">
        <div className="flex items-center gap-2">
          <h2 className="min-w-0 text-lg font-semibold wrap-anywhere">{name}</h2>
          <DefinitionState row={row} />
          {row.recordedThrough && <Badge tone="accent">recorded</Badge>}
        </div>
        <p className="text-sm text-muted wrap-anywhere">{reason}</p>
      </header>
      <Actions row={row} onSelect={onSelect} />
      <Facts
        rows={[
          ['Host', `${HOST_LABELS[host]}, ${scope} scope${owner ? ` (${owner})` : ''}`],
          ['Defined in', <PathText key="file" {...row} />],
          ['Decided by', cause && <PathText key="cause" {...cause} />],
          ['Transport', transport],
          [transport === 'stdio' ? 'Command' : 'URL', code(row.target)],
          ['The host starts', code(row.recordedThrough)],
        ]}
      />
      {settings.length > 0 && (
        <Section title={transport === 'stdio' ? 'Environment' : 'Headers and sign-in'}>
          <Facts rows={settings.map((setting) => [setting.name, code(setting.value || '""')])} />
        </Section>
      )}
      {variables.length > 0 && (
        <Section title="Variables, in Loupe's environment">
          <ul className="flex flex-col gap-1">
            {variables.map(({ name: variable, status }) => (
              <li key={variable + status} className="flex items-center gap-2">
                {code(variable)}
                <Badge tone={VARIABLE_STATES[status][1]}>{VARIABLE_STATES[status][0]}</Badge>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {findings.length > 0 && (
        <Section title="Findings">
          <Card>
            <ul className="divide-y">
              {findings.map((finding, index) => (
                <FindingItem key={index} finding={finding} />
              ))}
            </ul>
          </Card>
        </Section>
      )}
      {namesakes.length > 0 && (
        <Section title="Other definitions of this name">
          <ul className="flex flex-col gap-1 text-sm">
            {namesakes.map((other) => (
              <li key={other.id} className="flex items-center gap-2">
                <button type="button" className="link" onClick={() => onSelect(other.id)}>
                  {HOST_LABELS[other.host]}, {other.scope}
                </button>
                <DefinitionState row={other} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </div>
  );
}
