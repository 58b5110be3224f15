import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { countListing } from '@/lib/cost/count';
import { MODEL_IDS, MODELS } from '@/lib/cost/models';
import { exampleArguments } from '@/lib/forms/check';
import { stringifyJson } from '@/lib/json/exact';
import type { JsonObject } from '@/lib/json/value';
import { checkScript, declarationsFor } from '@/lib/scripts/typecheck';
import { compile, connectToGateway, saveServer } from '../scripts/support';
import { runCli } from '../support/cli';
import { createSandbox } from '../support/sandbox';
import { testServer } from '../support/servers';
import { listingNames, listingPath, readListing } from './token-data';

const listings = listingNames.map((name) => ({
  name,
  path: listingPath(name),
  tools: readListing(name).tools,
}));
const sandbox = createSandbox();
afterAll(sandbox.remove);

test('the bindings of every listed tool compile under tsc --strict', async () => {
  const args = listings.flatMap(({ path }) => ['--listing', path]);
  const { files } = (await runCli(sandbox, ['codegen', ...args, '--json'])).json();
  expect(files.filter((file: string) => !/(index|^client)\.ts$/.test(file))).toHaveLength(409);
  expect(await compile(join(sandbox.project, 'servers'), files)).toBe('');
  writeFileSync(join(sandbox.project, 'globals.d.ts'), await declarationsFor(listings));
  expect(await compile(sandbox.project, ['--lib', 'es2023', 'globals.d.ts'])).toBe('');
});

test("each tool's type takes arguments that its schema takes", async () => {
  const lines: string[] = [];
  for (const { name, tools } of listings)
    for (const tool of tools)
      lines.push(
        `servers["${name}"]["${tool.name}"](${stringifyJson(await exampleArguments(tool.inputSchema))});`,
      );
  const found = await checkScript(lines.join('\n'), listings);
  expect(found.map(({ line, message }) => `${lines[line - 1]} ${message}`)).toEqual([]);
});

test('in front of them all, the gateway lists under 1,000 tokens, and a client finds and calls a tool', async () => {
  for (const { name, path } of listings) saveServer(sandbox, name, testServer('ledger', path));
  const servers = listings.flatMap(({ name }) => ['--server', name]);
  const { client, call } = await connectToGateway(sandbox, [
    ...servers,
    '--allow',
    'playwright/browser_navigate',
  ]);
  try {
    const { tools } = await client.listTools();
    const counts = Object.fromEntries(
      MODEL_IDS.map((model) => [model, countListing(tools as JsonObject[], model).total]),
    );
    console.log(counts);
    for (const model of MODEL_IDS) expect(counts[model] - MODELS[model].preamble).toBeLessThan(1000);
    // On these, it holds with the preamble that any tool brings, too.
    expect(counts['claude-opus-5']).toBeLessThan(1000);
    expect(counts['claude-sonnet-4.5']).toBeLessThan(1000);
    expect(counts['gpt-5']).toBeLessThan(1000);

    const found = await call('search_tools', { query: 'navigate the browser to a URL', detail: 'names' });
    const [path] = found.text.split('\n');
    expect(path).toBe('servers.playwright.browserNavigate');
    expect((await call('search_tools', { query: path, detail: 'types' })).text).toContain('url: string;');
    const { text } = await call('run_script', { code: `return await ${path}({ url: "about:blank" });` });
    expect(JSON.parse(text)).toEqual({ name: 'browser_navigate', args: { url: 'about:blank' } });
  } finally {
    await client.close();
  }
});
