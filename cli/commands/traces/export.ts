import { type Command, Option } from 'commander';
import { LoupeError, systemCodeOf } from '@/lib/errors';
import { plural } from '@/lib/format';
import { pairsOf } from '@/lib/servers/command-line';
import { exportTrace, exportTraceToFile } from '@/lib/traces/files/export';
import { EXPORT_FORMATS, EXTENSIONS, type ExportFormat } from '@/lib/traces/files/export-formats';
import { collect } from '../../arguments';
import { remark } from '../../terminal/output';
import { readTrace, TRACE_HELP } from './common';

interface Options {
  format?: ExportFormat;
  output?: string;
  endpoint?: string;
  header?: string[];
  withPayloads?: boolean;
}

function formatOf({ format, output = '', endpoint, header, withPayloads }: Options): ExportFormat {
  const implied = endpoint ? 'otlp' : EXPORT_FORMATS.find((each) => output.endsWith(EXTENSIONS[each]));
  const chosen = format ?? implied ?? 'trace';
  if ((endpoint || withPayloads) && chosen !== 'otlp')
    throw new LoupeError(
      'usage',
      '--endpoint and --with-payloads are for spans.',
      'Use --format otlp with them.',
    );
  if (header && !endpoint)
    throw new LoupeError('usage', '--header is for a collector.', 'Name one with --endpoint.');
  return chosen;
}

export function define(command: Command): void {
  command
    .argument('<trace>', TRACE_HELP)
    .addOption(
      new Option('-f, --format <format>', "a trace file, unless the file's name says otherwise").choices(
        EXPORT_FORMATS,
      ),
    )
    .option('-o, --output <file>', 'write to this file, and not to stdout')
    .addOption(new Option('--endpoint <url>', 'send spans to an OTLP/HTTP collector').conflicts('output'))
    .option('-H, --header <header>', "'Name: value', for the collector (repeatable)", collect)
    .option('--with-payloads', "put each tool call's arguments and result in its span")
    .action((reference: string, given: Options) => {
      const { output, endpoint, header = [], withPayloads } = given;
      const options = { format: formatOf(given), withPayloads };
      return readTrace(reference, async (store, trace) => {
        if (trace.ending === null) remark('The trace is still being recorded. This is what it holds so far.');
        if (endpoint) {
          const { sendOtlp } = await import('@/lib/traces/files/otlp');
          const count = await sendOtlp(store, trace, {
            endpoint,
            headers: pairsOf(header, ':'),
            withPayloads,
          });
          remark(`Sent ${plural(count, 'span')}.`);
        } else if (output && output !== '-') {
          await exportTraceToFile(store, trace, output, options);
          remark(`Wrote ${output}.`);
        } else
          await exportTrace(store, trace, process.stdout, options).catch((error) => {
            if (systemCodeOf(error) !== 'EPIPE') throw error;
          });
      });
    });
}
