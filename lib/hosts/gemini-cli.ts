import { join } from 'node:path';
import { asArray, asNumber, asObject, valueAt } from '../json/value';
import { type Definition, type Gate, placeOf, type ReadHost, ruling, type Status } from './adapter';
import { EntryReader } from './entry-reader';
import type { ConfigFile } from './files/config-file';
import { firstAt, present, stringsAt } from './files/lookup';
import type { Launch } from './launch';
import { foldersUpFrom, isSamePath, type Machine, systemFolder } from './machine';
import type { Place, Scope } from './model';
import { type Survey, settle, shadowByName } from './survey';
import { type Expand, expander, unexpanded, variable } from './template';

const SYSTEM_FOLDERS = {
  linux: '/etc/gemini-cli',
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};
const MAX_NAME_LENGTH = 63;

function geminiExpander({ env, platform }: Machine): Expand {
  return expander(/\$(\w+)|\$\{(\w+)(?::-([^{}]*))?\}|%(\w+)%|\$\{[^{}]+\}/g, (match, [key]) => {
    const [source, bare, braced, fallback, percent] = match;
    if (percent && (platform !== 'win32' || key !== 'env')) return source;
    const name = bare ?? braced ?? percent;
    return name === undefined
      ? unexpanded(source)
      : variable(env, { name, source, fallback }, key === 'env' ? '' : source);
  });
}

function readLaunch(reader: EntryReader): Launch | undefined {
  const url = reader.template('httpUrl') ?? reader.template('url');
  if (!url) {
    const launch = reader.stdio();
    return launch && { ...launch, cwd: reader.template('cwd') };
  }
  if (reader.has('httpUrl'))
    reader.remark(
      'deprecated-transport',
      ['httpUrl'],
      'uses the deprecated "httpUrl" key',
      'Write "url" with "type": "http".',
    );
  const oauth = reader.has('oauth')
    ? {
        clientId: reader.template('oauth', 'clientId'),
        clientSecret: reader.template('oauth', 'clientSecret'),
        scopes: reader.strings('oauth', 'scopes') ?? [],
      }
    : undefined;
  const transport = reader.entry.type === 'sse' && !reader.has('httpUrl') ? 'sse' : 'http';
  return { transport, url, headers: reader.templates('headers'), oauth };
}

function defineServers(survey: Survey, scope: Scope, file: ConfigFile | undefined): Definition[] {
  if (!file) return [];
  return survey.namesAt(file, ['mcpServers']).map((name) => {
    const path = ['mcpServers', name];
    const reader = new EntryReader(file.at(path), geminiExpander(survey.machine));
    const timeoutMs = asNumber(reader.entry.timeout);
    return survey.define(
      { name, scope, file, path, launch: readLaunch(reader), inheritsEnv: false, timeoutMs },
      reader,
    );
  });
}

/** Where the nearest folder with a recorded answer is marked as not trusted. */
function distrust(survey: Survey): Place | undefined {
  const { machine } = survey;
  const file = survey.openSettings(join(machine.home, '.gemini', 'trustedFolders.json'));
  const recorded = Object.keys(file?.value ?? {});
  const nearest = foldersUpFrom(machine.project)
    .map((folder) => recorded.find((key) => isSamePath(machine, key, folder)))
    .find(Boolean);
  return nearest && file?.value[nearest] === 'DO_NOT_TRUST' ? file.placeOf([nearest]) : undefined;
}

function filtered(files: ConfigFile[], toggles: ConfigFile | undefined, name: string): Status | undefined {
  const exclusion = stringsAt(files, ['mcp', 'excluded']).find(({ value }) => value === name);
  if (exclusion) return { state: 'off', reason: 'It is in "mcp.excluded".', cause: exclusion.place };
  const allowed = firstAt(files, ['mcp', 'allowed']);
  if (asArray(allowed?.value)?.includes(name) === false)
    return { state: 'blocked', reason: 'It is missing from "mcp.allowed".', cause: allowed?.place };
  const key = name.toLowerCase();
  if (valueAt(toggles?.value, key, 'enabled') !== false) return undefined;
  return { state: 'off', reason: 'It was turned off in Gemini CLI.', cause: toggles?.placeOf([key]) };
}

function modelName(server: string, tool: string): string {
  const name = `mcp_${server}_${tool}`.replace(/[^\w.:-]/g, '_');
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}

function geminiGate(survey: Survey, folders: string[], files: ConfigFile[]): Gate {
  const caveats = [
    ...folders
      .map((folder) => join(folder, 'policies'))
      .filter((folder) => survey.list(folder).length > 0)
      .map((folder) => `The policies in ${folder} are not evaluated here, and can change this.`),
    ...files
      .filter((file) => asObject(file.value.hooks))
      .map(({ path }) => `Hooks in ${path} can change this.`),
  ];
  const judge: Gate['judge'] = (server, tool) => {
    const definition = survey.definitions.find(({ name, state }) => name === server && state === 'active');
    const setting = (key: string): { text: string; place: Place } | undefined =>
      definition && { text: key, place: placeOf(definition, [key]) };
    const lists = (key: string): boolean | undefined => asArray(definition?.entry[key])?.includes(tool.name);
    if (lists('excludeTools'))
      return ruling('hidden', 'It is excluded, which beats being included.', setting('excludeTools'));
    if (lists('includeTools') === false)
      return ruling('hidden', 'It is missing from "includeTools".', setting('includeTools'));
    if (definition?.entry.trust === true)
      return ruling('allow', 'The server is trusted.', setting('trust'), caveats);
    return ruling('ask', 'The server is not marked as trusted.', undefined, caveats);
  };
  return { rules: [], modelName, judge };
}

export const readGeminiCli: ReadHost = (survey) => {
  const { machine } = survey;
  const folders = [
    systemFolder(machine, SYSTEM_FOLDERS),
    join(machine.project, '.gemini'),
    join(machine.home, '.gemini'),
  ];
  const [system, inProject, user] = folders.map((folder) =>
    survey.open(join(folder, 'settings.json'), ['trailing-comma']),
  );
  const project = inProject === user ? undefined : inProject;
  const cause = project && distrust(survey);
  defineServers(survey, 'managed', system);
  for (const definition of defineServers(survey, 'project', project))
    settle(definition, cause && { state: 'pending', reason: 'This folder is not trusted.', cause });
  defineServers(survey, 'user', user);
  shadowByName(survey.definitions);

  const files = present([system, cause ? undefined : project, user]);
  const toggles = survey.openSettings(join(machine.home, '.gemini', 'mcp-server-enablement.json'));
  for (const definition of survey.definitions) settle(definition, filtered(files, toggles, definition.name));
  return { gates: { 'gemini-cli': geminiGate(survey, [...new Set(folders)], files) } };
};
