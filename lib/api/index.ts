import type * as z from 'zod';
import type { Procedure } from './procedure';

/** The whole API: `POST /api/GROUP.NAME`. A group's code loads on its first use. */
export const GROUPS = {
  servers: () => import('./servers'),
  hosts: () => import('./hosts'),
  files: () => import('./files'),
  listings: () => import('./listings'),
  cost: () => import('./cost'),
  calls: () => import('./calls'),
  forms: () => import('./forms'),
  results: () => import('./results'),
  traces: () => import('./traces'),
  replay: () => import('./replay'),
  scripts: () => import('./scripts'),
  relays: () => import('./relays'),
};

type Groups = { [Group in keyof typeof GROUPS]: Awaited<ReturnType<(typeof GROUPS)[Group]>>['procedures'] };

export type ApiName = { [Group in keyof Groups]: `${Group}.${keyof Groups[Group] & string}` }[keyof Groups];

type ProcedureNamed<Name> = Name extends `${infer Group extends keyof Groups}.${infer Member}`
  ? Groups[Group][Member & keyof Groups[Group]]
  : never;

export type ApiInput<Name extends ApiName> =
  ProcedureNamed<Name> extends { input: infer Input extends z.ZodType } ? z.input<Input> : never;

export type ApiOutput<Name extends ApiName> =
  ProcedureNamed<Name> extends Procedure<infer _Input, infer Output> ? Output : never;

export async function findProcedure(name: string): Promise<Procedure | undefined> {
  const [group = '', member = ''] = name.split('.');
  if (!Object.hasOwn(GROUPS, group)) return undefined;
  const { procedures } = await GROUPS[group as keyof Groups]();
  return Object.hasOwn(procedures, member) ? (procedures as Record<string, Procedure>)[member] : undefined;
}
