import { type Command, Option } from 'commander';
import { GROUPS } from '@/lib/api';
import type { Loupe } from '@/lib/api/procedure';
import { onShutdown } from '@/lib/runtime/shutdown';
import { portNumber } from '../arguments';
import { addTargetOptions, hasTarget, resolveTarget, TARGET_HELP, type TargetOptions } from '../target';
import { paint, print } from '../terminal/output';

const USUAL_PORTS = Array.from({ length: 10 }, (_, index) => 6280 + index);

interface Options extends TargetOptions {
  port?: number;
  open: boolean;
  dev?: boolean;
}

/** Starts connecting the TARGET, and returns the path of its workbench. */
async function connectTarget(
  { store, catalog, hub }: Loupe,
  word: string | undefined,
  options: Options,
): Promise<string> {
  const { name, serverId, config } = await resolveTarget(store, word, options);
  const known = serverId === undefined ? undefined : await catalog.get(serverId);
  const isUnchanged = known && JSON.stringify(await catalog.unlock(known)) === JSON.stringify(config);
  const { id } = isUnchanged ? known : catalog.addForThisRun(name, config);
  await hub.connect(id);
  return `/workbench?server=${encodeURIComponent(id)}`;
}

async function followHosts({ announce }: Loupe): Promise<void> {
  const { refreshRecorder, watchHostFiles } = await import('@/lib/hosts/watch');
  watchHostFiles(() => announce('hosts'));
  await refreshRecorder();
}

export function define(program: Command): void {
  addTargetOptions(program)
    .description(
      'A local dashboard and trace inspector for MCP servers. With no command, it starts the dashboard.',
    )
    .argument('[target]', `a server to open: ${TARGET_HELP}`)
    .option(
      '-p, --port <port>',
      `the dashboard's port (the first free one from ${USUAL_PORTS[0]})`,
      portNumber,
    )
    .option('--no-open', 'do not open a browser')
    .addOption(new Option('--dev').hideHelp())
    .action(async (word: string | undefined, options: Options) => {
      const { startDashboard } = await import('../dashboard/server');
      const { loupe, origin, token, close } = await startDashboard(
        options.port === undefined ? USUAL_PORTS : [options.port],
        options.dev === true,
      );
      onShutdown(close, 0);
      const opening = hasTarget(word) ? connectTarget(loupe, word, options) : Promise.resolve('/');
      const path = await opening.catch(async (error) => {
        await close();
        throw error;
      });
      // In the fragment, the token reaches no log and no Referer header.
      const url = `${origin}${path}#token=${token}`;
      print(`Loupe is running. Stop it with Ctrl+C.\n\n  ${paint('cyan', url)}\n`);
      // Every page asks for this first, so it loads while the browser opens.
      void GROUPS.servers();
      void loupe.hub.pickUpTasks();
      void followHosts(loupe);
      if (options.open) await import('open').then(({ default: open }) => open(url)).catch(() => {});
    });
}
