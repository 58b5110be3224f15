import type { Template } from './template';

export interface StdioLaunch {
  transport: 'stdio';
  command: Template;
  args: Template[];
  env: Record<string, Template>;
  cwd?: Template;
  envFile?: Template;
}

export interface RemoteLaunch {
  transport: 'http' | 'sse' | 'ws';
  url: Template;
  headers: Record<string, Template>;
  /** A shell command that prints more headers. */
  headersHelper?: string;
  oauth?: { clientId?: Template; clientSecret?: Template; scopes: string[]; callbackPort?: number };
}

/** How a host starts or reaches a server, in a form that is the same for every host. */
export type Launch = StdioLaunch | RemoteLaunch;

export function templatesOf(launch: Launch): Template[] {
  const templates =
    launch.transport === 'stdio'
      ? [launch.command, ...launch.args, ...Object.values(launch.env), launch.cwd, launch.envFile]
      : [launch.url, ...Object.values(launch.headers), launch.oauth?.clientId, launch.oauth?.clientSecret];
  return templates.filter((template) => template !== undefined);
}

export function mapValues<From, To>(
  record: Record<string, From>,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value, name)]));
}

/** Rewrites every string of a launch. `name` is the variable, header or setting that holds it. */
export function mapTemplates(
  launch: Launch,
  rewrite: (template: Template, name?: string) => Template,
): Launch {
  const optional = (template?: Template, name?: string): Template | undefined =>
    template && rewrite(template, name);
  if (launch.transport === 'stdio')
    return {
      ...launch,
      command: rewrite(launch.command),
      args: launch.args.map((arg) => rewrite(arg)),
      env: mapValues(launch.env, rewrite),
      cwd: optional(launch.cwd),
      envFile: optional(launch.envFile),
    };
  const oauth = launch.oauth && {
    ...launch.oauth,
    clientId: optional(launch.oauth.clientId),
    clientSecret: optional(launch.oauth.clientSecret, 'client_secret'),
  };
  return { ...launch, url: rewrite(launch.url), headers: mapValues(launch.headers, rewrite), oauth };
}
