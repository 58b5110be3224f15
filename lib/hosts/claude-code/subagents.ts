import { basename, join } from 'node:path';
import { asString } from '../../json/value';
import type { Definition } from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { itemsAt } from '../files/lookup';
import { type Survey, settle } from '../survey';
import { defineServer } from './entry';
import { claudeFolder, type Settings } from './settings';

const MAX_FOLDER_DEPTH = 3;

function agentFiles(survey: Survey, folder: string, depth = 1): ConfigFile[] {
  return survey.list(folder).flatMap((name) => {
    const path = join(folder, name);
    if (!name.endsWith('.md')) return depth < MAX_FOLDER_DEPTH ? agentFiles(survey, path, depth + 1) : [];
    // Many agents' front matter is loose YAML. That matters here only where it names servers.
    const file = /^mcpServers:/m.test(survey.peek(path)?.text ?? '') ? survey.open(path) : undefined;
    return file ? [file] : [];
  });
}

function defineInline(survey: Survey, settings: Settings, file: ConfigFile, isShared: boolean): Definition[] {
  const owner = asString(file.value.name) ?? basename(file.path, '.md');
  if (file.value.mcpServers != null && !Array.isArray(file.value.mcpServers)) {
    const message = `"mcpServers" of the subagent ${owner} is not a list.`;
    survey.report('invalid-entry', file.placeOf(['mcpServers']), message, 'Start each server with "- ".');
  }
  const sessionServers = new Set(survey.definitions.map(({ name }) => name));
  return itemsAt([file], ['mcpServers']).flatMap(({ value, place }, index) => {
    if (typeof value === 'string') {
      const message = `The subagent ${owner} shares the server "${value}", which no file defines.`;
      if (!sessionServers.has(value))
        survey.report('unknown-server', place, message, 'Correct the name, or define the server.');
      return [];
    }
    return survey.namesAt(file, ['mcpServers', index]).map((name) => {
      const source = {
        name,
        scope: 'subagent' as const,
        owner,
        isShared,
        file,
        path: ['mcpServers', index, name],
      };
      const reason = `It runs only while the subagent ${owner} does, and costs the main conversation nothing.`;
      const definition = defineServer(survey, settings, source);
      settle(definition, { state: 'active', reason });
      return definition;
    });
  });
}

export function defineSubagentServers(survey: Survey, settings: Settings): Definition[] {
  const userFolder = join(claudeFolder(survey.machine), 'agents');
  const folders = new Set([join(survey.machine.project, '.claude', 'agents'), userFolder]);
  return [...folders].flatMap((folder) =>
    agentFiles(survey, folder).flatMap((file) => defineInline(survey, settings, file, folder !== userFolder)),
  );
}
