import type { Command } from 'commander';
import { RelayAnalysis } from '@/lib/relays/analysis';
import { quoteForShell } from '@/lib/servers/config';
import { print, printJson, remark, safe } from '../../terminal/output';
import { readTrace, TRACE_HELP } from './common';

export function define(command: Command): void {
  command
    .argument('[trace]', TRACE_HELP, 'last')
    .option('--json', 'print the script and its servers as JSON')
    .action((reference: string, { json }: { json?: boolean }) =>
      readTrace(reference, (store, trace) => {
        const script = new RelayAnalysis(store, trace).script();
        if (json) return printJson(script);
        if (script.warning) remark(script.warning, 'yellow');
        print(safe(script.source.trimEnd()));
        const servers = script.servers.map(
          ({ name, serverId }) => `--server ${quoteForShell(serverId ?? name)}`,
        );
        const isNameless = script.servers.length === 1 && !script.servers[0]?.serverId;
        remark(
          `Read it, save it, and run it: mcp-loupe run script.ts ${isNameless ? '-- COMMAND' : servers.join(' ')}`,
        );
      }),
    );
}
