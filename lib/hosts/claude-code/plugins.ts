import { join, resolve } from 'node:path';
import { asArray, asObject, asString, isJsonObject, valueAt } from '../../json/value';
import type { Definition } from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { firstAt } from '../files/lookup';
import type { KeyPath } from '../files/outline';
import { isSamePath } from '../machine';
import { STRICT_JSON, type Survey, settle } from '../survey';
import { knownPath, PROJECT_PATH } from '../template';
import { defineServer, type PluginReferences } from './entry';
import { claudeFolder, type Settings } from './settings';

interface Plugin {
  /** `<plugin>@<marketplace>` */
  id: string;
  root: string;
}

type ServerMap = { file: ConfigFile; path: KeyPath };

function installedPlugins(survey: Survey): Plugin[] {
  const { machine } = survey;
  const index = survey.open(join(claudeFolder(machine), 'plugins', 'installed_plugins.json'));
  return Object.entries(asObject(index?.value.plugins) ?? {}).flatMap(([id, recorded]) => {
    const installs = asArray(recorded) ?? [recorded];
    const projectOf = (install: unknown): string | undefined => asString(valueAt(install, 'projectPath'));
    const install =
      installs.find((one) => isSamePath(machine, projectOf(one) ?? '', machine.project)) ??
      installs.find((one) => projectOf(one) === undefined);
    const root = asString(valueAt(install, 'installPath'));
    return root ? [{ id, root }] : [];
  });
}

function serverMaps(survey: Survey, { root }: Plugin): ServerMap[] {
  const inFile = (relativePath: string): ServerMap[] => {
    const file = survey.open(resolve(root, relativePath), STRICT_JSON);
    // Most published plugins leave the wrapper key out.
    return file ? [{ file, path: 'mcpServers' in file.value ? ['mcpServers'] : [] }] : [];
  };
  const manifest = survey.open(join(root, '.claude-plugin', 'plugin.json'), STRICT_JSON);
  const declared = manifest?.value.mcpServers;
  const paths = asArray(declared)?.map((_item, index) => ['mcpServers', index]) ?? [['mcpServers']];
  const fromManifest = paths.flatMap((path): ServerMap[] => {
    const source = manifest?.at(path);
    if (typeof source === 'string') return source.endsWith('.json') ? inFile(source) : [];
    return manifest && isJsonObject(source) ? [{ file: manifest, path }] : [];
  });
  return [...inFile('.mcp.json'), ...fromManifest];
}

function pluginReferences(
  survey: Survey,
  settings: Settings,
  id: string,
  paths: Record<string, string>,
): PluginReferences {
  return (inside, source) => {
    const [name = ''] = inside.split(':-');
    if (name === 'CLAUDE_PROJECT_DIR') return knownPath(PROJECT_PATH, source, survey.machine.project);
    if (Object.hasOwn(paths, name)) return knownPath(name, source, paths[name] ?? '');
    const option = /^user_config\.(.+)$/.exec(name)?.[1];
    if (option === undefined) return undefined;
    const saved = firstAt(settings.trustedLayers, ['pluginConfigs', id, 'options', option]);
    const value = saved && String(saved.value);
    return { kind: 'input', name: option, source, status: saved ? 'set' : 'asked', value };
  };
}

export function definePluginServers(survey: Survey, settings: Settings): Definition[] {
  return installedPlugins(survey).flatMap((plugin) => {
    const [owner = plugin.id] = plugin.id.split('@');
    const data = join(claudeFolder(survey.machine), 'plugins', 'data', plugin.id.replace(/[^\w-]/g, '-'));
    const hostEnv = { CLAUDE_PLUGIN_ROOT: plugin.root, CLAUDE_PLUGIN_DATA: data };
    const references = pluginReferences(survey, settings, plugin.id, hostEnv);
    const enabled = firstAt(settings.layers, ['enabledPlugins', plugin.id]);
    const byName = new Map(
      serverMaps(survey, plugin).flatMap((map) =>
        survey.namesAt(map.file, map.path).map((key) => [key, map] as const),
      ),
    );
    return [...byName].map(([key, { file, path }]) => {
      const source = {
        name: `plugin:${owner}:${key}`,
        scope: 'plugin' as const,
        owner,
        file,
        path: [...path, key],
        hostEnv,
      };
      const definition = defineServer(survey, settings, source, references);
      if (enabled?.value !== true)
        settle(definition, {
          state: 'off',
          reason: `The plugin ${plugin.id} is not enabled.`,
          cause: enabled?.place,
        });
      return definition;
    });
  });
}

/** The enabled plugins that bring hooks, which can change any verdict. */
export function pluginsWithHooks(survey: Survey, settings: Settings): string[] {
  return installedPlugins(survey)
    .filter(({ id }) => firstAt(settings.layers, ['enabledPlugins', id])?.value === true)
    .filter(
      ({ root }) =>
        survey.list(join(root, 'hooks')).length > 0 ||
        survey.open(join(root, '.claude-plugin', 'plugin.json'), STRICT_JSON)?.value.hooks !== undefined,
    )
    .map(({ id }) => id);
}
