import type { ReactNode } from 'react';
import type { ServerView } from '@/lib/api/servers';
import type { ServerIdentity } from '@/lib/connections/handshake';
import { describeCacheHints, identityFacts } from '@/lib/connections/identity-facts';
import { isModern, LOG_LEVELS, type LogLevel } from '@/lib/protocol/revisions';
import { CLIENT_FEATURES } from '@/lib/servers/config';
import { useApiAction } from '../api/hooks';
import { useListing } from '../servers/use-servers';
import { Button } from '../ui/button';
import { Select } from '../ui/input';
import { JsonTree } from '../ui/json-tree';
import { Facts, Pane } from '../ui/layout';
import { ProblemView } from '../ui/states';
import { TextView } from '../ui/text-view';

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="flex flex-col gap-2">
      <h3 className="caption">{title}</h3>
      {children}
    </section>
  );
}

function LogLevelChoice({ server }: { server: ServerView }): ReactNode {
  const setLevel = useApiAction('servers.setLogLevel');
  return (
    <>
      <Select
        aria-label="Log level"
        value={server.connection?.logLevel ?? ''}
        onChange={(event) => setLevel.mutate({ id: server.id, level: event.target.value as LogLevel })}
        className="-my-1.5"
      >
        <option value="" disabled>
          Not set
        </option>
        {LOG_LEVELS.map((level) => (
          <option key={level}>{level}</option>
        ))}
      </Select>
      {setLevel.error && <ProblemView problem={setLevel.error} className="mt-3" />}
    </>
  );
}

export function Overview({ server, identity }: { server: ServerView; identity: ServerIdentity }): ReactNode {
  const { id, name, config, connection } = server;
  const tools = useListing(server, 'tools').data;
  const signOut = useApiAction('servers.signOut');
  const deprecations = connection?.deprecations ?? [];
  return (
    <Pane aria-label="Overview" tabIndex={0} className="overflow-auto">
      <div className="flex max-w-3xl flex-col gap-5 p-5">
        <div>
          <h2 className="text-lg font-semibold tracking-tight">{name}</h2>
          <p className="text-sm text-muted">Choose a tool, a resource or a prompt on the left.</p>
        </div>
        <Facts
          rows={[
            ...identityFacts(identity),
            ['Tool list', isModern(identity.revision) && tools && describeCacheHints(tools)],
            ['Loupe declares', (config.features ?? CLIENT_FEATURES).join(', ') || 'nothing'],
            [
              'Log level',
              'logging' in identity.capabilities && <LogLevelChoice key="level" server={server} />,
            ],
            [
              'Sign-in',
              connection?.isSignedIn && (
                <Button key="out" size="sm" onClick={() => signOut.mutate({ id })}>
                  Sign out
                </Button>
              ),
            ],
          ]}
        />
        {deprecations.length > 0 && (
          <Section title="Deprecated features in use">
            <ul className="flex flex-col gap-1 text-sm">
              {deprecations.map(({ feature, replacement }) => (
                <li key={feature}>
                  <span className="font-medium">{feature}</span>
                  <span className="text-muted">: use {replacement}.</span>
                </li>
              ))}
            </ul>
          </Section>
        )}
        {identity.instructions && (
          <Section title="Instructions to the model">
            <TextView
              label="Instructions"
              text={identity.instructions}
              className="max-h-64 rounded-md bg-sunken p-3"
            />
          </Section>
        )}
        <details>
          <summary className="caption cursor-pointer">
            {isModern(identity.revision) ? 'server/discover' : 'initialize'} result
          </summary>
          <JsonTree label="The opening result" value={identity.greeting} className="mt-2 max-h-96" />
        </details>
      </div>
    </Pane>
  );
}
