'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { callApi } from '../api/client';
import { Inspector } from './inspector';
import { TraceList } from './list/trace-list';

export function TracesScreen(): ReactNode {
  const traceId = useSearchParams().get('id');
  // If it fails, so will the first search, which says why.
  useEffect(() => void callApi('traces.prepareSearch', {}).catch(() => {}), []);
  return traceId ? <Inspector key={traceId} traceId={traceId} /> : <TraceList />;
}
