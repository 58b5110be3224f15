import type { ReactNode } from 'react';
import { formatDuration } from '@/lib/format';
import type { HttpExchange } from '@/lib/traces/waterfall/details';
import { Badge } from '../../ui/badge';
import { Facts } from '../../ui/layout';

function Headers({ title, headers = {} }: { title: string; headers?: Record<string, string> }): ReactNode {
  return (
    <>
      <h3 className="caption">{title}</h3>
      <Facts
        rows={Object.entries(headers).map(([name, value]) => [name, value || ' '])}
        className="gap-y-0.5! font-mono text-xs"
      />
    </>
  );
}

export function HttpView({ exchanges }: { exchanges: HttpExchange[] }): ReactNode {
  return (
    <div role="group" aria-label="HTTP" tabIndex={0} className="min-h-0 flex-1 divide-y overflow-auto">
      {exchanges.map(({ seq, request, response }) => (
        <div key={seq} className="flex flex-col gap-2 p-3">
          <p className="flex items-baseline gap-2 text-sm">
            <Badge tone={(response?.status ?? 400) < 400 ? 'good' : 'bad'}>
              {response?.status ?? 'No response'}
            </Badge>
            <span className="min-w-0 font-mono text-xs wrap-anywhere">
              {request.method} {request.url}
            </span>
            {response && (
              <span className="ml-auto shrink-0 text-xs text-faint">
                Headers after {formatDuration(response.at - request.at)}
              </span>
            )}
          </p>
          {response && <Headers title="Response headers" headers={response.headers} />}
          <Headers title="Request headers" headers={request.headers} />
        </div>
      ))}
    </div>
  );
}
