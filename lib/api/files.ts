import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import * as z from 'zod';
import { withSavedStream, withScratchFile } from '../runtime/scratch';
import { JobThread } from '../runtime/threads';
import { EXPORT_FORMATS } from '../traces/files/export-formats';
import type { FileJobs } from '../traces/files/files.worker';
import { ByteStream, procedure } from './procedure';

const TIME_LIMIT_MS = 3_600_000;

// Apart, so that a long import does not hold up an export.
const importer = new JobThread<FileJobs>('files');
const exporter = new JobThread<FileJobs>('files');

export const procedures = {
  import: procedure(
    z.object({ name: z.string().max(1000) }),
    async ({ name }, { upload, announce, signal }) => {
      // The thread is asked to stop and not ended, so that it rolls its transaction back.
      const cancelled = new Int32Array(new SharedArrayBuffer(4));
      signal.addEventListener('abort', () => Atomics.store(cancelled, 0, 1));
      const { trace, warnings } = await withSavedStream(upload, (path) =>
        importer.run('import', { path, label: name, cancelled }, { timeoutMs: TIME_LIMIT_MS }),
      );
      announce('traces');
      return { traceId: trace.id, name: trace.name, eventCount: trace.eventCount, warnings };
    },
  ),

  export: procedure(z.object({ traceId: z.string(), format: z.enum(EXPORT_FORMATS) }), (input) =>
    withScratchFile(async (path) => {
      await exporter.run('export', { ...input, path }, { timeoutMs: TIME_LIMIT_MS });
      // An open file can be read to its end after it is removed.
      const file = createReadStream(path);
      await once(file, 'open');
      return new ByteStream(file);
    }),
  ),
};
