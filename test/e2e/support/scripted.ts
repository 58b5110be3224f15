import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stdio, testServer } from '../../support/servers';
import { test as base, expect } from './fixtures';

interface Tool {
  name: string;
  [member: string]: unknown;
}

interface Scripted {
  /** Opens the workbench of a server that has these tools, at the first. Returns the trace's id. */
  open(tools: Tool[], settings?: object): Promise<string>;
  /** The arguments of each call so far, as the text that the server read. */
  received(): string[];
  /** Runs the form, and expects these exact bytes in the preview and at the server. */
  expectToSend(argumentsText: string): Promise<void>;
}

export const test = base.extend<{ scripted: Scripted }>({
  scripted: async ({ page, sandbox, workbench }, use) => {
    const [toolsFile, logFile] = ['tools.json', 'received.log'].map((name) => join(sandbox.root, name));
    writeFileSync(logFile, '');
    const received = () => readFileSync(logFile, 'utf8').split('\n').slice(0, -1);
    await use({
      received,
      async open(tools, settings) {
        writeFileSync(toolsFile, JSON.stringify(tools));
        const traceId = await workbench.open(
          'depot',
          stdio(testServer('scripted', toolsFile, logFile), settings),
        );
        await workbench.choose(tools[0].name);
        return traceId;
      },
      async expectToSend(argumentsText) {
        const before = received();
        await expect(page.getByRole('group', { name: 'Preview' })).toHaveText(argumentsText);
        await workbench.run();
        await expect.poll(received).toEqual([...before, argumentsText]);
        await expect(workbench.result).toContainText(`Received ${argumentsText}`);
      },
    });
  },
});
