import { setTimeout as sleep } from 'node:timers/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import {
  declaresTasksExtension,
  type InMemoryTaskStore,
  type TasksExtension,
} from '@modelcontextprotocol/server/ext/tasks';
import * as z from 'zod';
import { textReply } from './replies';

const STEPS = 20;
const EXPORT_STAGES = ['Reading orders', 'Adding up', 'Writing the file'];

const seconds = z.number().min(0).max(600).default(3).describe('How long the job should take');

// A flaw for the audit to find: every request pays for this list.
const timeZone = z
  .enum(Intl.supportedValuesOf('timeZone').filter((zone) => /^(Europe|America)\//.test(zone)))
  .optional()
  .describe('The time zone in which a day ends');

export function registerJobs(server: McpServer, tasks: TasksExtension, taskStore: InMemoryTaskStore): void {
  server.registerTool(
    'rebuild_index',
    {
      description: 'Rebuilds the search index. It is slow, reports its progress and can be cancelled.',
      inputSchema: z.object({ seconds }),
    },
    async (input, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      for (let step = 1; step <= STEPS; step++) {
        await sleep((input.seconds * 1000) / STEPS, undefined, { signal: mcpReq.signal });
        if (progressToken !== undefined)
          await mcpReq.notify({
            method: 'notifications/progress',
            params: { progressToken, progress: step, total: STEPS, message: `Shard ${step} of ${STEPS}` },
          });
      }
      return textReply(`Indexed ${STEPS} shards.`);
    },
  );

  server.registerTool(
    'export_sales',
    {
      description: "Exports the day's sales as CSV. It runs as a task for clients that support them.",
      inputSchema: z.object({ seconds, timeZone }),
    },
    async (input, context) => {
      const report = textReply('order,total\nORD-1001,84.00\nORD-1002,159.00\nORD-1003,29.00');
      if (!declaresTasksExtension(context))
        return sleep(input.seconds * 1000, report, { signal: context.mcpReq.signal });
      const created = await tasks.create(context);
      const task = taskStore.handle(created.taskId);
      const work = async (): Promise<void> => {
        for (const stage of EXPORT_STAGES) {
          await task.status(stage);
          await sleep((input.seconds * 1000) / EXPORT_STAGES.length, undefined, { signal: task.signal });
        }
        await task.complete(report);
      };
      // It only fails by being cancelled, which the store has recorded.
      work().catch(() => {});
      return created;
    },
  );
}
