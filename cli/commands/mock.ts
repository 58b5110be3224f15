import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { plural } from '@/lib/format';
import { MockServer } from '@/lib/mock/mock-server';
import { serveOnStdio } from '@/lib/mock/serve-stdio';
import { Recording } from '@/lib/replay/recording';
import { onShutdown } from '@/lib/runtime/shutdown';
import { openStore } from '@/lib/runtime/store';
import { withTrace, withTraceFile } from '@/lib/traces/resolve';
import type { Store } from '@/prisma-free-db/database';
import type { TraceRow } from '@/prisma-free-db/traces';
import { portNumber } from '../arguments';
import { print, remark, safe } from '../terminal/output';
import { TRACE_HELP } from './traces/common';

interface Options {
  listen?: number;
  timed?: boolean;
  reuse?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<trace>', TRACE_HELP)
    .option('--listen <port>', 'serve Streamable HTTP on this port, and not stdio', portNumber)
    .option('--timed', 'answer with the recorded timing, and not at once')
    .option('--reuse', "repeat a call's last answer when its recorded ones are used up")
    .action(async (reference: string, { listen, timed, reuse }: Options) => {
      // Exiting by itself lets a file's temporary index be removed.
      onShutdown(async () => {}, 0);
      const serve = async (store: Store, trace: TraceRow): Promise<void> => {
        const onMiss = (message: string): void => remark(`miss: ${message}`, 'yellow');
        const mock = new MockServer(new Recording(store, trace), {
          isTimed: timed,
          reusesLast: reuse,
          onMiss,
        });
        if (listen === undefined) return serveOnStdio(mock, process.stdin, process.stdout);
        const { url, closed } = await (await import('@/lib/mock/serve-http')).serveOnHttp(mock, listen);
        print(`The mock of ${safe(trace.serverName)}, with ${plural(mock.callCount, 'call')}, is at ${url}`);
        await closed;
      };
      if (/[./\\]/.test(reference) && existsSync(reference)) return withTraceFile(reference, serve, remark);
      await (await import('@/lib/traces/spool/recover')).recoverAtStart();
      await withTrace(openStore(), reference, serve);
    });
}
