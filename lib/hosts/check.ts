import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import ignore from 'ignore';
import { dataFolder } from '../runtime/paths';
import { type Definition, placeOf, type ToolRule } from './adapter';
import type { Host } from './discover';
import { readConfigText } from './files/config-file';
import { type KeyPath, reach } from './files/outline';
import { type Launch, templatesOf } from './launch';
import { foldersUpFrom, repositoryRoot } from './machine';
import { type FindingRule, type HostFinding, SEVERITIES } from './model';
import { withoutSecrets } from './secrets';
import type { Survey } from './survey';
import { asExpanded, asWritten, type Reference, referencesIn } from './template';
import { recordedBy, serverBehind } from './wrap/recorded';

/** A server's tool names, where it has been listed. */
export type ToolsOf = (definition: Definition) => string[] | undefined;

type Report = (rule: FindingRule, key: KeyPath, message: string, hint: string) => void;

function isIgnoredByGit(project: string, file: string): boolean {
  const upwards = foldersUpFrom(dirname(file));
  return upwards.slice(0, upwards.indexOf(repositoryRoot(project)) + 1).some((folder) => {
    const lists = [join(folder, '.gitignore'), join(folder, '.git', 'info', 'exclude')];
    try {
      const patterns = lists.map((path) => readConfigText(path) ?? '').join('\n');
      return ignore().add(patterns).ignores(relative(folder, file).replaceAll(sep, '/'));
    } catch {
      return false;
    }
  });
}

function checkSecrets({ survey }: Host, definition: Definition, launch: Launch, report: Report): void {
  if (!definition.isShared) return;
  const { secrets } = withoutSecrets(definition.name, launch);
  const own = secrets.filter(({ key }) => definition.fileOf(key) === definition.file);
  if (own.length === 0 || isIgnoredByGit(survey.machine.project, definition.file.path)) return;
  for (const { name, key } of own)
    report(
      'literal-secret',
      key,
      `has a literal secret (${name}) in a file that is shared through version control`,
      'Refer to a variable instead, and replace the secret if it was ever committed.',
    );
}

function checkReference({ status, name }: Reference, key: KeyPath, label: string, report: Report): void {
  if (status === 'missing')
    report(
      'missing-variable',
      key,
      `uses the variable ${name}, which is not set here`,
      `Set it where ${label} is started.`,
    );
  if (status === 'blanked')
    report(
      'blanked-variable',
      key,
      `uses ${name}, which ${label} replaces with nothing in a URL or header`,
      'Copy the value to a variable of another name.',
    );
  if (status === 'unexpanded')
    report(
      'unexpanded-variable',
      key,
      `refers to ${name} in a syntax that ${label} passes on as plain text`,
      "See `mcp-loupe hosts export` for this host's own syntax.",
    );
}

function checkLaunch(launch: Launch, label: string, report: Report): void {
  if (launch.transport === 'sse')
    report(
      'deprecated-transport',
      ['type'],
      'uses the deprecated SSE transport',
      "Use the server's Streamable HTTP endpoint, if it has one.",
    );
  for (const template of templatesOf(launch))
    for (const reference of referencesIn(template)) checkReference(reference, template.key, label, report);
  const exact =
    launch.transport === 'stdio' ? [launch.command] : [launch.url, ...Object.values(launch.headers)];
  for (const template of exact)
    if (/^\s|\s$/.test(asWritten(template)))
      report(
        'stray-whitespace',
        template.key,
        `has a space or line break around "${template.key.at(-1)}", which is kept`,
        'Remove it.',
      );
}

function checkRecording({ definitions }: Host, definition: Definition, report: Report): void {
  const { launch, name, scope } = definition;
  const recorded = recordedBy(launch);
  if (!recorded || launch?.transport !== 'stdio') return;
  const gone =
    recorded.launcher && [asExpanded(launch.command), recorded.launcher].find((path) => !existsSync(path));
  if (gone)
    report(
      'broken-recorder',
      ['command'],
      `is recorded through ${gone}, which is not on this machine`,
      'Unwrap it, then wrap it again.',
    );
  else if (recorded.launcher && !recorded.launcher.startsWith(join(dataFolder(), 'recorder') + sep))
    report(
      'broken-recorder',
      ['command'],
      `looks recorded, but starts ${recorded.launcher}, which is not in Loupe's data folder`,
      'Check what that file is, or unwrap the server.',
    );

  const original = definitions.find((other) => other.name === name && other.scope === 'project');
  if (scope !== 'local' || !original?.launch) return;
  // A blanked variable is left out of the copy, so a remote server is compared as it is sent.
  const textsOf = (one: Launch): string[] => templatesOf(one).map(asExpanded);
  const hint = 'Unwrap it, so that the project file counts again.';
  if (original.approval?.state !== 'active')
    report(
      'stale-recording',
      [],
      `is a recorded copy of a project server that is now ${original.approval?.state}`,
      hint,
    );
  else if (!isDeepStrictEqual(textsOf(recorded.inner), textsOf(original.launch)))
    report('stale-recording', [], `is a recorded copy that differs from ${original.file.path}`, hint);
}

function isWrittenTwice({ file, path }: Definition): boolean {
  const siblings = (file.outline && reach(file.outline, path).parent?.children) ?? [];
  return file.format === 'json' && siblings.filter(({ key }) => key[0] === path.at(-1)).length > 1;
}

function checkDefinition(host: Host, definition: Definition): void {
  const { name, launch, state } = definition;
  const report: Report = (rule, key, message, hint) =>
    host.survey.report(rule, placeOf(definition, key), `"${name}" ${message}.`, hint, { server: name });
  if (isWrittenTwice(definition))
    report(
      'duplicate-name',
      [],
      'is defined twice in this file, and only the last counts',
      'Remove or rename one.',
    );
  if (!launch) return;
  checkSecrets(host, definition, launch, report);
  if (!definition.isMerged && state !== 'invalid')
    checkLaunch(serverBehind(launch), host.survey.label, report);
  checkRecording(host, definition, report);
}

function checkRule(survey: Survey, rule: ToolRule, toolsOf: ToolsOf): void {
  const servers = survey.definitions.filter(({ name }) => rule.couldCover(name));
  const effect = rule.restricts ? 'so it holds nothing back' : 'so it has no effect';
  const report = (what: string, hint: string): void =>
    survey.report('unmatched-rule', rule.place, `The rule ${rule.text} matches ${what}, ${effect}.`, hint);
  if (servers.length === 0) {
    // A rule over every server is a precaution, and is right even while there are none.
    if (!rule.couldCover('\0'))
      report(
        `no server that ${survey.label} has in this project`,
        "Check the server's name as the model sees it.",
      );
    return;
  }
  const loaded = servers.filter(({ state }) => state !== 'shadowed');
  const mayMatch = (server: Definition): boolean =>
    toolsOf(server)?.some((tool) => rule.covers(server.name, tool)) ?? true;
  if (loaded.length > 0 && !loaded.some(mayMatch) && !rule.couldCover('\0'))
    report(
      `no tool of ${loaded.map(({ name }) => `"${name}"`).join(' or ')} as last listed`,
      "Check the tool's name.",
    );
}

/** Everything that is wrong in the hosts' files, the worst first. */
export function checkHosts(hosts: Host[], toolsOf: ToolsOf = () => undefined): HostFinding[] {
  for (const host of hosts) {
    for (const definition of host.definitions) checkDefinition(host, definition);
    for (const gate of Object.values(host.gates))
      for (const rule of gate.rules) checkRule(host.survey, rule, toolsOf);
  }
  // Two hosts can read one file, and one fault is told once.
  const findings = hosts.flatMap(({ survey }) => survey.findings).reverse();
  const distinct = new Map(findings.map((one) => [`${one.file}:${one.line}:${one.message}`, one]));
  return [...distinct.values()].sort(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      a.file.localeCompare(b.file) ||
      a.line - b.line,
  );
}
