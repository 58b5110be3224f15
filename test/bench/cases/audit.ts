import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { definitionOf } from '../../../lib/cost/definition';
import { renderForClaude } from '../../../lib/cost/render-claude';
import { repositoryRoot, runCli } from '../../support/cli';
import { type BenchCase, sideBySide, timed } from '../measure';

const TOOLS = 5000;
const TOKENIZE = `const text = require('node:fs').readFileSync(process.argv[1], 'utf8');
console.log(require('gpt-tokenizer/encoding/o200k_base').countTokens(text));`;

/** Both sides are a fresh process that reads a file. The baseline's text is rendered for it beforehand. */
const auditCase: BenchCase = async ({ sandbox }) => {
  const server = [process.execPath, join(repositoryRoot, 'test/servers/load.mjs'), String(TOOLS)];
  const listed = await runCli(sandbox, ['list', '--json', '--', ...server]);
  const { tools } = listed.json();
  const [listing, text] = ['tools.json', 'tools.txt'].map((name) => join(sandbox.project, name));
  writeFileSync(listing, JSON.stringify({ tools }));
  writeFileSync(text, tools.map((tool) => renderForClaude(definitionOf(tool))).join(''));

  const { loupe, tokenizer } = await sideBySide(5, {
    loupe: () =>
      timed(async () => {
        const { stdout, stderr } = await runCli(sandbox, ['audit', '--listing', listing]);
        if (!stdout.includes('5,000 tools')) throw new Error(`The audit failed: ${stderr}`);
      }),
    tokenizer: () =>
      timed(() => promisify(execFile)(process.execPath, ['-e', TOKENIZE, text], { cwd: repositoryRoot })),
  });
  const against = { 'a process that tokenizes their text once': tokenizer };
  return [{ name: 'Audit of 5,000 tools', unit: 'ms', loupe, against, target: { atMost: 2 } }];
};

export default auditCase;
