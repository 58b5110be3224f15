/** Which script the screen holds: a saved one, one made from a trace, the example, or else the untitled one. */
export interface ScriptPlace {
  script?: string;
  from?: string;
  example?: string;
}

export function scriptsPath(params: ScriptPlace & { run?: string; side?: string } = {}): string {
  const query = String(new URLSearchParams({ ...params }));
  return query ? `/scripts?${query}` : '/scripts';
}
