import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { JobThread } from '../runtime/threads';
import { discover } from './discover';
import type { HostJobs } from './hosts.worker';
import { thisMachine } from './machine';
import { launcherPath } from './wrap/launcher';

const POLL_MS = 1000;

/**
 * For as long as a dashboard runs, tells when one of the hosts' files changes, appears or goes.
 * Polling sees files whose folders do not exist yet, and files that are replaced by a rename.
 */
export function watchHostFiles(onChange: () => void): void {
  let watched = new Set<string>();
  const changed = (): void => {
    follow();
    onChange();
  };
  const follow = (): void => {
    const paths = new Set(
      discover(thisMachine()).flatMap(({ survey }) => [...survey.looked.keys(), ...survey.listed]),
    );
    for (const path of watched) if (!paths.has(path)) unwatchFile(path);
    for (const path of paths)
      if (!watched.has(path))
        watchFile(
          path,
          { interval: POLL_MS, persistent: false },
          (now, before) => now.ctimeMs !== before.ctimeMs && changed(),
        );
    watched = paths;
  };
  follow();
}

/** After an update of Loupe, wrapped servers get the new recorder too. The old one keeps working if that fails. */
export async function refreshRecorder(): Promise<void> {
  if (existsSync(launcherPath()))
    await new JobThread<HostJobs>('hosts').run('installLauncher', {}).catch(() => {});
}
