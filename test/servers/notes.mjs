// A stateful server with random ids, in both eras. Its arguments name the ways in which it has changed since a recording.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const has = (change) => process.argv.includes(change);
const seeds = ['groceries', 'taxes', 'holiday'];
const notes = new Map(
  (has('reversed') ? seeds.toReversed() : seeds).map((title) => [randomUUID(), { title }]),
);
const data = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const failure = (text) => ({ isError: true, content: [{ type: 'text', text }] });
let count = 0;

serveStdio(() => {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  const tool = (name, shape, run) =>
    server.registerTool(
      name,
      { inputSchema: z.object(shape), annotations: { readOnlyHint: true } },
      (input, context) => {
        if (process.env.CALL_LOG)
          appendFileSync(process.env.CALL_LOG, `${JSON.stringify({ name, ...input })}\n`);
        return run(input, context);
      },
    );
  tool('create_note', { title: z.string() }, ({ title }) => {
    if (has('full')) return failure('The notebook is full.');
    const id = randomUUID();
    notes.set(id, { title, createdAt: new Date().toISOString() });
    return data({ id, ...notes.get(id) });
  });
  tool('get_note', { id: z.string() }, ({ id }) => {
    if (has('crash')) process.exit(1);
    const due = has('due') ? '2031-03-02T09:00:00Z' : '2031-03-01T09:00:00Z';
    return notes.has(id) ? data({ id, ...notes.get(id), due }) : failure(`There is no note ${id}.`);
  });
  tool('list_notes', {}, () => data([...notes].map(([id, { title }]) => ({ id, title }))));
  tool('delete_note', { id: z.string() }, ({ id }) => {
    const note = notes.get(id);
    return notes.delete(id) ? data({ deleted: id, title: note.title }) : failure(`There is no note ${id}.`);
  });
  tool('sign_in', { token: z.string() }, ({ token }) => data({ isValid: token === process.env.NOTES_TOKEN }));
  tool('wipe', {}, (_input, { mcpReq }) => {
    if (mcpReq.inputResponses) return data({ action: mcpReq.inputResponses.sure.action });
    const message = has('reworded') ? 'Wipe the backups too?' : 'Wipe all notes?';
    const sure = inputRequired.elicit({ message, requestedSchema: z.object({}) });
    return inputRequired({ inputRequests: { sure } });
  });
  if (!has('no-count')) tool('count', {}, () => data({ count: ++count }));
  return server;
});
