import type { ReactNode } from 'react';
import { HOST_PROFILES, type HostProfile, PROFILE_IDS } from '@/lib/cost/hosts/profiles';
import { MODEL_IDS, MODELS } from '@/lib/cost/models';
import { Select } from '../ui/input';
import type { Setting } from './use-setting';

/** One choice for each range of versions with limits of its own, newest first. */
function versionChoices({ versions }: HostProfile): Array<[value: string, label: string]> {
  const choices = versions.map(([since], index): [string, string] => {
    if (index === versions.length - 1) return ['', `${since} or later`];
    return [since, index === 0 ? `Before ${versions[1]?.[0]}` : `From ${since}`];
  });
  return choices.reverse();
}

export function SettingControls({ setting }: { setting: Setting }): ReactNode {
  const { host, hostVersion = '', loading, model } = setting;
  const versions = versionChoices(HOST_PROFILES[host]);
  if (!versions.some(([value]) => value === hostVersion) && hostVersion)
    versions.push([hostVersion, hostVersion]);
  return (
    <>
      <Select aria-label="Model" value={model} onChange={({ target }) => setting.setModel(target.value)}>
        {MODEL_IDS.map((id) => (
          <option key={id} value={id}>
            {MODELS[id].label}
          </option>
        ))}
      </Select>
      <Select aria-label="Host" value={host} onChange={({ target }) => setting.setHost(target.value)}>
        {PROFILE_IDS.map((id) => (
          <option key={id} value={id}>
            {HOST_PROFILES[id].label}
          </option>
        ))}
      </Select>
      {versions.length > 1 && (
        <Select
          aria-label="Host version"
          value={hostVersion}
          onChange={({ target }) => setting.setHostVersion(target.value)}
        >
          {versions.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      )}
      {host !== 'api' && (
        <Select
          aria-label="Loading"
          value={loading}
          onChange={({ target }) => setting.setLoading(target.value)}
        >
          <option value="deferred">Deferred</option>
          <option value="upfront">All up front</option>
          {host === 'claude-code' && <option value="auto">Auto, from 10%</option>}
        </Select>
      )}
    </>
  );
}
