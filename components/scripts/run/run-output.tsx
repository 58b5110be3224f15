import { type ReactNode, useMemo } from 'react';
import { parseJson } from '@/lib/json/exact';
import { type RunReport, returnedText } from '@/lib/scripts/report';
import { CopyButton } from '../../ui/copy-button';
import { JsonTree } from '../../ui/json-tree';
import { TextView } from '../../ui/text-view';

function Part({
  title,
  copied,
  children,
}: {
  title: string;
  copied?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-7 shrink-0 items-center justify-between pt-1 pr-1 pl-3">
        <h2 className="caption">{title}</h2>
        {copied !== undefined && <CopyButton text={copied} label={`Copy the ${title.toLowerCase()}`} />}
      </div>
      {children}
    </div>
  );
}

function Returned({ json }: { json: string }): ReactNode {
  const value = useMemo(() => parseJson(json), [json]);
  const look = { label: 'Return value', className: 'flex-1 px-3' };
  return typeof value === 'string' ? (
    <TextView text={value} {...look} />
  ) : (
    <JsonTree value={value} {...look} />
  );
}

/** All that a model would read of a run, its errors aside. */
export function RunOutput({ run }: { run: Pick<RunReport, 'status' | 'logs' | 'returnedJson'> }): ReactNode {
  const { status, logs, returnedJson } = run;
  const logged = useMemo(
    () => logs.map(({ level, text }) => (level === 'log' ? text : `[${level}] ${text}`)).join('\n'),
    [logs],
  );
  return (
    <div className="flex min-w-0 flex-2 flex-col divide-y">
      {logs.length > 0 && (
        <Part title="Logs" copied={logged}>
          <TextView label="Logs" text={logged} className="flex-1 px-3" />
        </Part>
      )}
      {returnedJson !== undefined && (
        <Part title="Return value" copied={returnedText(returnedJson)}>
          <Returned json={returnedJson} />
        </Part>
      )}
      {logs.length === 0 && returnedJson === undefined && (
        <Part title="Output">
          <p className="px-3 text-sm text-faint">
            {status === 'running' ? 'None yet.' : 'Nothing was logged or returned.'}
          </p>
        </Part>
      )}
    </div>
  );
}
