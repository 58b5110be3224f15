import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoupeError } from '@/lib/errors';
import { splitCommandLine } from '@/lib/servers/command-line';
import { quoteForShell } from '@/lib/servers/config';
import { parsePasted } from '@/lib/servers/pasted';
import { stdio } from '../support/servers';

const files = {
  name: 'files',
  config: stdio(['npx', '-y', 'files-mcp', '/two words'], { env: { MODE: 'a=b' } }),
};
const remote = {
  name: 'docs',
  config: {
    transport: 'http',
    url: 'https://example.com/mcp',
    headers: { Authorization: 'Bearer ${DOCS_TOKEN}' },
  },
};
const filesJson = '{"command": "npx", "args": ["-y", "files-mcp", "/two words"], "env": {"MODE": "a=b"}}';

test.each([
  ['MODE=a=b npx -y files-mcp "/two words"', files],
  ['$ MODE=a=b npx -y \\\r\n  files-mcp /two\\ words', files],
  [`{"mcpServers": {"files": ${filesJson}}}`, files],
  [`\ufeff// mine\r\n{"servers": {"files": ${filesJson},},}\r\n`, files],
  [`"files": ${filesJson},`, files],
  [`"mcpServers": {"files": ${filesJson}}`, files],
  [`\`\`\`json\n${filesJson}\n\`\`\``, files],
  [
    '# mine\n[mcp_servers.files]\ncommand = "npx"\nargs = ["-y", "files-mcp", "/two words"]\nenv = { MODE = "a=b" }',
    files,
  ],
  ["claude mcp add files -s user -e MODE=a=b -- npx -y files-mcp '/two words'", files],
  ["codex mcp add files --env MODE=a=b -- npx -y files-mcp '/two words'", files],
  [`claude mcp add-json files '${filesJson}'`, files],
  [
    'claude mcp add --transport http docs https://example.com/mcp --header "Authorization: Bearer $DOCS_TOKEN"',
    remote,
  ],
  ['[mcp_servers.docs]\nurl = "https://example.com/mcp"\nbearer_token_env_var = "DOCS_TOKEN"', remote],
  [
    '{"docs": {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${env:DOCS_TOKEN}"}}}',
    remote,
  ],
  [
    'https://mcp.example.com/mcp?a=1&b=2#c',
    { name: 'example.com', config: { transport: 'http', url: 'https://mcp.example.com/mcp?a=1&b=2#c' } },
  ],
  [
    'localhost:3000/mcp',
    { name: 'localhost:3000', config: { transport: 'http', url: 'http://localhost:3000/mcp' } },
  ],
  ['ws://127.0.0.1:9', { name: '127.0.0.1:9', config: { transport: 'ws', url: 'ws://127.0.0.1:9' } }],
  [
    'npx -y @modelcontextprotocol/server-memory@latest',
    { name: 'memory', config: stdio(['npx', '-y', '@modelcontextprotocol/server-memory@latest']) },
  ],
  [
    '"C:\\Program Files\\node.exe" C:\\shop\\dist\\index.js a#b *.md ""',
    {
      name: 'shop',
      config: stdio(['C:\\Program Files\\node.exe', 'C:\\shop\\dist\\index.js', 'a#b', '*.md', '']),
    },
  ],
  ['node ~/shop.js "say \\"hi\\""', { name: 'shop', config: stdio(['node', '${HOME}/shop.js', 'say "hi"']) }],
])('%s', (text, draft) => {
  expect(parsePasted(text)).toEqual([draft]);
});

test.each([
  ['node "server.js', /never closed/],
  ['cd shop && node server.js', /&&, which only a shell/],
  ['{"mcpServers": {\n"a": {"command": "x"', /broken on line 2/],
  ['{"mcpServers": {"a": {"args": []}}}', /"a" has neither/],
  ['[mcp_servers.a]\ncommand = ', /Invalid TOML/],
  ['A=1', /no command/],
])('%s is refused with its cause', (text, cause) => {
  expect(() => parsePasted(text)).toThrow(cause);
});

test('any words survive quoting and splitting', async () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...' \'"\\$~&|#\na') }),
  );
  await fc.assert(
    fc.property(
      fc.array(word),
      (words) => void expect(splitCommandLine(words.map(quoteForShell).join(' '))).toEqual(words),
    ),
  );
});

test('any text gives servers or a clear refusal', async () => {
  const piece = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    '"',
    "'",
    ':',
    ',',
    ' ',
    '\n',
    '=',
    '\\',
    'null',
    '1',
    '"command"',
    '"url"',
    '"args"',
    '"env"',
    '"mcpServers"',
    'claude mcp add',
    ' -e ',
    ' -H ',
    '--',
    'http://h',
    'x',
  );
  await fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 16 }), (text) => {
      try {
        expect(parsePasted(text).length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(LoupeError);
      }
    }),
    { numRuns: 3000 },
  );
});
