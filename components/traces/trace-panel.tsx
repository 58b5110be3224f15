import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Pane, Toolbar } from '../ui/layout';

export function TracePanel({ traceId }: { traceId: string }): ReactNode {
  return (
    <Pane aria-label="Live trace">
      <Toolbar>
        <ButtonLink href={`/traces?id=${traceId}`}>Open the trace</ButtonLink>
      </Toolbar>
    </Pane>
  );
}
