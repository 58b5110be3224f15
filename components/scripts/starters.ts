import type { Script } from './use-script-draft';

export const EXAMPLE_NAME = 'Copy a document into a lead';

export const EXAMPLE: Script = {
  serverIds: ['demo'],
  source: `// Called directly, these tools make a model read a long document and write it out again.
// Here it stays in a variable. Press Run, and compare the tokens.
const notes = await servers.demo.readDocument({ documentId: "sales-call" });
const lead = await servers.demo.replaceLeadNotes({ leadId: "LEAD-1", notes });

// A model would see only what is logged or returned.
return \`Copied \${lead.characters} characters into \${lead.leadId}.\`;
`,
};

export const BLANK_SOURCE = `// Type "servers." to see the tools. Top-level await and return both work.
// A model would see only what is logged or returned.
`;
