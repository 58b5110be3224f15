import { McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { version } from '@/package.json';
import { registerJobs } from './jobs';
import { registerOffice, stockLeads } from './office';
import { registerShop, stockOrders } from './shop';

const INSTRUCTIONS =
  'A small shop to try Loupe on. Start with get_order and ORD-1001. Its data is made up, and is reset when it restarts.';

/** Over HTTP the SDK builds a server for each request, so the data lives here. */
export function demoServerFactory(): () => McpServer {
  const orders = stockOrders();
  const leads = stockLeads();
  const taskStore = new InMemoryTaskStore();
  return () => {
    const tasks = new TasksExtension(taskStore, { defaultPollIntervalMs: 250 });
    const server = new McpServer(
      { name: 'loupe-demo', title: 'Loupe demo shop', version },
      { instructions: INSTRUCTIONS, extensions: [tasks] },
    );
    registerShop(server, orders);
    registerOffice(server, leads);
    registerJobs(server, tasks, taskStore);
    return server;
  };
}
