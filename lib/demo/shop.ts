import { randomUUID } from 'node:crypto';
import {
  acceptedContent,
  inputRequired,
  type McpServer,
  ResourceTemplate,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { dataReply, errorReply, textReply } from './replies';

const orderId = z
  .string()
  .regex(/^ORD-\d{4}$/)
  .meta({ description: 'The order number, such as ORD-1001', examples: ['ORD-1001'] });

const orderSchema = z.object({
  id: z.string(),
  status: z.enum(['paid', 'shipped', 'refunded', 'cancelled']),
  totalCents: z.int(),
  refundedCents: z.int(),
  items: z.array(z.object({ sku: z.string(), name: z.string(), quantity: z.int() })),
  notes: z.array(z.object({ id: z.string(), text: z.string() })),
});

export type Order = z.infer<typeof orderSchema>;

export function stockOrders(): Map<string, Order> {
  const order = (
    id: string,
    status: Order['status'],
    totalCents: number,
    items: Order['items'],
  ): [string, Order] => [id, { id, status, totalCents, refundedCents: 0, items, notes: [] }];
  return new Map([
    order('ORD-1001', 'shipped', 8400, [{ sku: 'LP-10X', name: 'Folding loupe, 10×', quantity: 2 }]),
    order('ORD-1002', 'paid', 15900, [
      { sku: 'LT-RING', name: 'Ring light', quantity: 1 },
      { sku: 'CL-MICRO', name: 'Lens cloth', quantity: 3 },
    ]),
    order('ORD-1003', 'paid', 2900, [{ sku: 'TW-FINE', name: 'Fine tweezers', quantity: 1 }]),
  ]);
}

const cancellation = z.object({
  reason: z.enum(['changed mind', 'found it cheaper', 'too slow']).meta({ title: 'Reason' }),
  notify: z.boolean().default(true).meta({ title: 'Tell the customer' }),
});

export function registerShop(server: McpServer, orders: Map<string, Order>): void {
  const missing = (id: string): ReturnType<typeof errorReply> =>
    errorReply(`There is no order ${id}. Try one of ${[...orders.keys()].join(', ')}.`);

  server.registerTool(
    'get_order',
    {
      title: 'Look up an order',
      description: 'Returns one order with its items, notes and status.',
      inputSchema: z.object({ orderId }),
      outputSchema: orderSchema,
      annotations: { readOnlyHint: true },
    },
    ({ orderId: id }) => {
      const order = orders.get(id);
      return order ? dataReply(order) : missing(id);
    },
  );

  server.registerTool(
    'add_order_note',
    {
      description: 'Adds an internal note to an order, and returns its id.',
      inputSchema: z.object({ orderId, text: z.string().min(1).describe('The note, in plain text') }),
      annotations: { destructiveHint: false },
    },
    ({ orderId: id, text }) => {
      const note = { id: randomUUID(), text };
      return orders.get(id)?.notes.push(note) ? dataReply({ noteId: note.id }) : missing(id);
    },
  );

  server.registerTool(
    'refund_order',
    {
      description:
        'Refunds an order to its original payment method, whole or in part. A refund cannot be undone.',
      inputSchema: z.object({
        orderId,
        amountCents: z.int().positive().optional().describe('All that is left, when absent'),
        reason: z.enum(['damaged', 'late', 'wrong item', 'other']),
      }),
      annotations: { destructiveHint: true },
    },
    ({ orderId: id, amountCents }) => {
      const order = orders.get(id);
      if (!order) return missing(id);
      const left = order.totalCents - order.refundedCents;
      // A flaw for the audit to find: this error gives no next step.
      if (left === 0 || (amountCents ?? 0) > left) return errorReply('Refund failed.');
      order.refundedCents += amountCents ?? left;
      if (order.refundedCents === order.totalCents) order.status = 'refunded';
      return dataReply({ orderId: id, refundedCents: order.refundedCents, status: order.status });
    },
  );

  server.registerTool(
    'cancel_order',
    { description: 'Cancels an order, after asking the user why.', inputSchema: z.object({ orderId }) },
    ({ orderId: id }, context) => {
      const order = orders.get(id);
      if (!order) return missing(id);
      const { inputResponses } = context.mcpReq;
      if (!inputResponses)
        return inputRequired({
          inputRequests: {
            why: inputRequired.elicit({
              message: `Why is ${id} being cancelled?`,
              requestedSchema: cancellation,
            }),
          },
        });
      const answer = acceptedContent(inputResponses, 'why', cancellation);
      if (!answer) return textReply(`${id} was left as it is.`);
      order.status = 'cancelled';
      return textReply(`${id} is cancelled: ${answer.reason}.`);
    },
  );

  const complete = {
    orderId: (typed: string) => [...orders.keys()].filter((id) => id.startsWith(typed.toUpperCase())),
  };
  server.registerResource(
    'order',
    new ResourceTemplate('shop://orders/{orderId}', { list: undefined, complete }),
    { description: 'One order, as JSON', mimeType: 'application/json' },
    (uri, { orderId: id }) => ({
      contents: [
        { uri: uri.href, mimeType: 'application/json', text: JSON.stringify(orders.get(String(id)) ?? null) },
      ],
    }),
  );

  server.registerPrompt(
    'apologise_for_delay',
    {
      description: 'Drafts an apology for a late order.',
      argsSchema: z.object({ orderId, tone: z.string().optional().describe('Such as formal or warm') }),
    },
    ({ orderId: id, tone = 'warm' }) => ({
      messages: [
        {
          role: 'user',
          content: { type: 'text', text: `Look up ${id}, then write a ${tone} apology for its delay.` },
        },
      ],
    }),
  );
}
