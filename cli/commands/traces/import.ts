import type { Command } from 'commander';
import { plural } from '@/lib/format';
import { withSavedStream } from '@/lib/runtime/scratch';
import { openStore } from '@/lib/runtime/store';
import { importTraceFile } from '@/lib/traces/files/import';
import { print, printJson, remark } from '../../terminal/output';

export function define(command: Command): void {
  command
    .argument('<file>', "a trace file, the Inspector's export, or JSON-RPC lines; - reads stdin")
    .option('--json', 'print JSON')
    .action(async (file: string, { json }: { json?: boolean }) => {
      const store = openStore();
      const { trace, warnings } =
        file === '-'
          ? await withSavedStream(process.stdin, (path) => importTraceFile(store, path, 'stdin'))
          : importTraceFile(store, file);
      const { id, name, eventCount, callCount, ending } = trace;
      for (const warning of warnings) remark(warning, 'yellow');
      if (json) return printJson({ id, name, eventCount, callCount, ending, warnings });
      print(id);
      remark(
        `Imported ${plural(eventCount, 'event')} and ${plural(callCount, 'call')}. See them with: mcp-loupe traces show ${id}`,
      );
    });
}
