export function tracePath(traceId: string, { seq, filter }: { seq?: number; filter?: string } = {}): string {
  const params = new URLSearchParams({ id: traceId });
  if (seq !== undefined) params.set('seq', String(seq));
  if (filter) params.set('q', filter);
  return `/traces?${params}`;
}

export function rerunPath(traceId: string, seq: number): string {
  return `/replay?${new URLSearchParams({ trace: traceId, seq: String(seq) })}`;
}
