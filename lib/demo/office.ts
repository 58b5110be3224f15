import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { dataReply, errorReply, textReply } from './replies';

const TOPICS = [
  'pricing',
  'delivery times',
  'the trial order',
  'lens coatings',
  'returns',
  'the spring catalogue',
  'invoicing',
];
const VERDICTS = [
  'agreed to review it next quarter',
  'asked for a written offer',
  'had no objections',
  'wants to compare two suppliers first',
  'will confirm by email',
];

function longTranscript(): string {
  const minutes = Array.from({ length: 400 }, (_, index) => {
    const topic = TOPICS[index % TOPICS.length];
    return `${index + 1}. Sales went through ${topic} for a batch of ${20 + ((index * 37) % 480)} units. The buyer ${VERDICTS[index % VERDICTS.length]}.`;
  });
  return ['# Sales call: minutes', '', ...minutes].join('\n');
}

const RETURNS_POLICY =
  '# Returns\n\n- Unused goods can come back within **30 days**.\n- Refunds go to the original payment method.\n';

const DOCUMENTS = new Map([
  ['sales-call', longTranscript()],
  ['returns-policy', RETURNS_POLICY],
]);

export interface Lead {
  id: string;
  stage: string;
  notes: string;
}

export function stockLeads(): Map<string, Lead> {
  return new Map(
    ['new', 'qualified'].map((stage, index) => [
      `LEAD-${index + 1}`,
      { id: `LEAD-${index + 1}`, stage, notes: '' },
    ]),
  );
}

/** A document store and a CRM. Copying the long document into a lead is the classic case for code mode. */
export function registerOffice(server: McpServer, leads: Map<string, Lead>): void {
  const leadId = z.string().meta({ description: 'The id of the lead, such as LEAD-1', examples: ['LEAD-1'] });
  const missingLead = (id: string): ReturnType<typeof errorReply> =>
    errorReply(`There is no lead ${id}. Try one of ${[...leads.keys()].join(', ')}.`);

  // A flaw for the audit to find: no description.
  server.registerTool('list_documents', {}, () =>
    dataReply({ documents: [...DOCUMENTS].map(([id, text]) => ({ id, characters: text.length })) }),
  );

  server.registerTool(
    'read_document',
    {
      description: 'Returns the whole text of a document, as Markdown.',
      inputSchema: z.object({
        documentId: z.string().meta({ description: 'An id from list_documents', examples: ['sales-call'] }),
      }),
      annotations: { readOnlyHint: true },
    },
    ({ documentId }) => {
      const text = DOCUMENTS.get(documentId);
      return text === undefined
        ? errorReply(`There is no document ${documentId}. Call list_documents for the ids.`)
        : textReply(text);
    },
  );

  server.registerTool(
    'get_lead',
    {
      description: 'Returns a lead from the CRM, with its notes.',
      inputSchema: z.object({ leadId }),
      annotations: { readOnlyHint: true },
    },
    ({ leadId: id }) => {
      const lead = leads.get(id);
      return lead ? dataReply({ ...lead }) : missingLead(id);
    },
  );

  server.registerTool(
    'replace_lead_notes',
    {
      description: "Replaces a lead's notes with new text.",
      inputSchema: z.object({ leadId, notes: z.string().describe('The new notes') }),
      outputSchema: z.object({ leadId: z.string(), characters: z.int() }),
      annotations: { idempotentHint: true },
    },
    ({ leadId: id, notes }) => {
      const lead = leads.get(id);
      if (!lead) return missingLead(id);
      lead.notes = notes;
      return dataReply({ leadId: id, characters: notes.length });
    },
  );

  server.registerResource(
    'returns-policy',
    'shop://policies/returns',
    { title: 'Returns policy', description: 'What can be sent back, and when', mimeType: 'text/markdown' },
    (uri) => ({
      contents: [{ uri: uri.href, mimeType: 'text/markdown', text: RETURNS_POLICY }],
    }),
  );
}
