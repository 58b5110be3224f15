import { join } from 'node:path';
import { asArray, asString, valueAt } from '../json/value';
import { type Gate, placeOf, type ReadHost, ruling } from './adapter';
import { editorExpander } from './editor-variables';
import { EntryReader } from './entry-reader';
import type { ConfigFile } from './files/config-file';
import { firstAt, present } from './files/lookup';
import type { KeyPath } from './files/outline';
import type { Launch } from './launch';
import { applicationsFolder } from './machine';
import type { Scope } from './model';
import { type Survey, shadowByName } from './survey';
import type { Reference } from './template';

function readLaunch(reader: EntryReader): Launch | undefined {
  const url = reader.has('command') ? undefined : reader.template('url');
  if (!url) {
    const launch = reader.stdio({ loose: true });
    return launch && { ...launch, cwd: reader.template('cwd'), envFile: reader.template('envFile') };
  }
  const oauth = reader.has('oauth')
    ? { clientId: reader.template('oauth', 'clientId'), scopes: [] }
    : undefined;
  return {
    transport: reader.entry.type === 'sse' ? 'sse' : 'http',
    url,
    headers: reader.templates('headers'),
    oauth,
  };
}

function defineServers(survey: Survey, scope: Scope, file: ConfigFile | undefined, mapPath: KeyPath): void {
  if (!file) return;
  const inputs = asArray(file.at([...mapPath.slice(0, -1), 'inputs'])) ?? [];
  const input = (name: string, source: string): Reference => {
    const fallback = asString(
      valueAt(
        inputs.find((one) => valueAt(one, 'id') === name),
        'default',
      ),
    );
    return { kind: 'input', name, source, fallback, status: 'asked', value: undefined };
  };
  for (const name of survey.namesAt(file, mapPath)) {
    const path = [...mapPath, name];
    const reader = new EntryReader(file.at(path), editorExpander(survey.machine, input));
    const reason = 'VS Code loads it, unless it is switched off in the editor, which no file shows.';
    survey.define({ name, scope, file, path, launch: readLaunch(reader), inheritsEnv: true, reason }, reader);
  }
}

/** Defines the servers of one folder of settings, and returns its settings file. */
function readFolder(survey: Survey, scope: Scope, folder: string): ConfigFile | undefined {
  const servers = survey.open(join(folder, 'mcp.json'));
  const settings = survey.open(join(folder, 'settings.json'));
  survey.neverRead(servers, 'mcpServers', 'Rename it to "servers".');
  defineServers(survey, scope, servers, ['servers']);
  defineServers(survey, scope, settings, ['mcp', 'servers']);
  defineServers(survey, scope, settings, ['mcp.servers']);
  return settings;
}

export const readVsCode: ReadHost = (survey) => {
  const { machine } = survey;
  const userFolder = join(applicationsFolder(machine), 'Code', 'User');
  const workspace = readFolder(survey, 'project', join(machine.project, '.vscode'));
  // VS Code also reads Claude Code's project file. That is worth saying only where VS Code is in use.
  if (survey.list(userFolder).length > 0)
    defineServers(survey, 'project', survey.open(join(machine.project, '.mcp.json')), ['mcpServers']);
  const settings = present([workspace, readFolder(survey, 'user', userFolder)]);
  if (firstAt(settings, ['chat.mcp.collisionBehavior'])?.value !== 'suffix')
    shadowByName(survey.definitions, (name) => name.toLowerCase());

  const judge: Gate['judge'] = (server) => {
    const everything = firstAt(settings, ['chat.tools.global.autoApprove']);
    if (everything?.value === true)
      return ruling('allow', 'Every tool is approved automatically.', {
        text: 'chat.tools.global.autoApprove',
        place: everything.place,
      });
    const definition = survey.definitions.find(({ name, state }) => name === server && state === 'active');
    if (definition?.entry.sandboxEnabled === true)
      return ruling('allow', "A sandboxed server's tools are approved automatically.", {
        text: 'sandboxEnabled',
        place: placeOf(definition, ['sandboxEnabled']),
      });
    return ruling('unknown', 'VS Code keeps its approvals inside the editor.');
  };
  return { gates: { vscode: { rules: [], judge } } };
};
