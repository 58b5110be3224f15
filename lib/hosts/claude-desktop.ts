import { join } from 'node:path';
import { type Gate, type ReadHost, ruling } from './adapter';
import { EntryReader } from './entry-reader';
import type { ConfigFile } from './files/config-file';
import type { Launch } from './launch';
import { applicationsFolder, type Machine } from './machine';
import { STRICT_JSON, type Survey } from './survey';
import { expandNothing } from './template';

const FILE_NAME = 'claude_desktop_config.json';

const gate: Gate = {
  rules: [],
  judge: () => ruling('unknown', 'Claude Desktop keeps its approvals inside the app.'),
};

export function desktopConfigPath(machine: Machine): string {
  return join(applicationsFolder(machine), 'Claude', FILE_NAME);
}

/** An MSIX install reads a private copy, and passes over the usual file. */
function packagedConfig(survey: Survey): ConfigFile | undefined {
  const { platform, env, home } = survey.machine;
  if (platform !== 'win32') return undefined;
  const packages = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Packages');
  return survey
    .list(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) =>
      survey.open(join(packages, name, 'LocalCache', 'Roaming', 'Claude', FILE_NAME), STRICT_JSON),
    )
    .find(Boolean);
}

function readLaunch(reader: EntryReader): Launch | undefined {
  const url = reader.template('url');
  if (!url) return reader.stdio();
  const hint =
    'Remove it now: such an entry has been reported to crash the app or erase all of "mcpServers". Add the server as a connector.';
  reader.reject(['url'], 'has a "url", and this file takes only commands', hint, 'unsupported-transport');
  return { transport: 'http', url, headers: reader.templates('headers') };
}

export const readClaudeDesktop: ReadHost = (survey) => {
  const packaged = packagedConfig(survey);
  const usualPath = desktopConfigPath(survey.machine);
  if (packaged)
    survey.neverRead(survey.peek(usualPath), 'mcpServers', `This install reads ${packaged.path}.`);
  const file = packaged ?? survey.open(usualPath, STRICT_JSON);
  if (file)
    for (const name of survey.namesAt(file, ['mcpServers'])) {
      const path = ['mcpServers', name];
      const reader = new EntryReader(file.at(path), expandNothing);
      survey.define(
        { name, scope: 'user', file, path, launch: readLaunch(reader), inheritsEnv: false },
        reader,
      );
    }
  return { gates: { 'claude-desktop': gate } };
};
