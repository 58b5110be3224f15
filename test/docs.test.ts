import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '@/cli/commands';
import { splitCommandLine } from '@/lib/servers/command-line';
import { repositoryRoot, runCli } from './support/cli';
import { testSandbox } from './support/per-test';

const read = (page: string) => readFileSync(join(repositoryRoot, page), 'utf8');
const pages = [
  'README.md',
  ...readdirSync(join(repositoryRoot, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

function commandsIn(page: string) {
  const lines = read(page).match(/^mcp-loupe .*/gm) ?? [];
  return lines.map((line) => splitCommandLine(line.replace(/\s+(#|>|\|) .*/, '')).slice(1));
}

test("the README's commands work, in their order", async () => {
  const sandbox = testSandbox();
  const commands = commandsIn('README.md');
  expect(commands.length).toBeGreaterThan(5);
  for (const args of commands)
    expect({ args, ...(await runCli(sandbox, args)) }).toMatchObject({ args, code: 0 });
});

test("the manual's commands use only options that exist", async () => {
  const sandbox = testSandbox();
  const helps = new Map<string, string>();
  for (const args of pages.flatMap(commandsIn)) {
    const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
    const command = own.slice(0, /^(traces|hosts|servers)$/.test(own[0]) ? 2 : 1).join(' ');
    if (!helps.has(command))
      helps.set(command, (await runCli(sandbox, [...command.split(' '), '--help'])).stdout);
    expect(helps.get(command)).toContain(`Usage: mcp-loupe ${command}`);
    for (const option of own.filter((word) => /^--?[a-z]/i.test(word)))
      expect(helps.get(command), `${command} ${option}`).toContain(option);
  }
}, 180_000);

test('every command is in the manual, and every link leads somewhere', () => {
  expect(COMMANDS.filter(({ name }) => !read('docs/cli.md').includes(`\`${name}`))).toEqual([]);
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((link) => !existsSync(join(repositoryRoot, link)))).toEqual([]);
});
