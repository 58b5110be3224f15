import { setTimeout as sleep } from 'node:timers/promises';
import type { Dashboard } from '../support/dashboard';

export type Step = [tool: string, args?: object];

/** Calls the tools one after another through a dashboard, accepts what they ask, and disconnects. */
export async function runSession(
  dashboard: Dashboard,
  name: string,
  config: object,
  steps: Step[],
): Promise<string> {
  const { connection } = await dashboard.connect(name, config);
  if (connection.state !== 'connected') throw new Error(connection.problem?.message ?? connection.state);
  for (const [tool, args = {}] of steps) {
    const { started } = await dashboard.api('calls.startTool', {
      serverId: name,
      name: tool,
      args,
      sendAnyway: true,
    });
    while ((await dashboard.api('calls.get', started)).call.endedAt === null) {
      for (const { id, method } of (await dashboard.api('calls.activity')).questions)
        await dashboard.api('calls.answer', { id, answer: ANSWERS[method] });
      await sleep(50);
    }
  }
  await dashboard.api('servers.disconnect', { id: name });
  while ((await dashboard.api('traces.totals', connection)).ending === null) await sleep(50);
  return connection.traceId;
}

const ANSWERS: Record<string, object> = {
  'elicitation/create': {
    action: 'accept',
    content: { reason: 'too slow', name: 'Ada', interpretation: 'programming' },
  },
  'sampling/createMessage': { role: 'assistant', content: { type: 'text', text: 'Hello' }, model: 'test' },
};

export const DEMO_STEPS: Step[] = [
  ['list_documents'],
  ['read_document', { documentId: 'sales-call' }],
  ['get_order', { orderId: 'ORD-1001' }],
  ['rebuild_index', { seconds: 0.6 }],
  ['get_order', { orderId: 'ORD-9999' }],
  ['export_sales', { seconds: 0.6 }],
  ['cancel_order', { orderId: 'ORD-1002' }],
  ['add_order_note', { orderId: 'ORD-1001', text: '客户的订单已发货' }],
];
