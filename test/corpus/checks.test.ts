import { expect, test } from 'vitest';
import { Checker } from '@/lib/traces/checks/checker';
import { modernMeta, Script } from '../traces/scripted';
import { listingNames, read, readListing } from './token-data';

const examples: Record<string, Record<string, object>> = read(
  'reference/schemas/mcp-2026-07-28.examples.json',
);

function brokenIn(script: Script, rules: RegExp) {
  script.end();
  const { rules: broken } = new Checker(script.store, script.id).advance();
  return broken.filter(({ rule }) => rules.test(rule)).flatMap(({ violations }) => violations);
}

test.each([
  ['CallToolResult', 'tools/call'],
  ['InputRequiredResult', 'tools/call'],
  ['CompleteResult', 'completion/complete'],
  ['DiscoverResult', 'server/discover'],
  ['GetPromptResult', 'prompts/get'],
  ['ListPromptsResult', 'prompts/list'],
  ['ListResourcesResult', 'resources/list'],
  ['ListResourceTemplatesResult', 'resources/templates/list'],
  ['ListToolsResult', 'tools/list'],
  ['ReadResourceResult', 'resources/read'],
])("the specification's examples of %s pass", (type, method) => {
  const script = new Script();
  for (const result of Object.values(examples[type])) script.ask(method, { _meta: modernMeta() }, result);
  expect(brokenIn(script, /schema|result-type|cache-hints|input-required|secret/)).toEqual([]);
});

test("the specification's example tools and questions pass", () => {
  const script = new Script();
  const meta = { _meta: modernMeta() };
  for (const tool of Object.values(examples.Tool)) script.ask('tools/list', meta, { tools: [tool] });
  const questions = {
    ElicitRequestFormParams: 'elicitation/create',
    ElicitRequestURLParams: 'elicitation/create',
    CreateMessageRequestParams: 'sampling/createMessage',
  };
  for (const [type, method] of Object.entries(questions))
    for (const params of Object.values(examples[type]))
      script.ask('tools/call', meta, {
        resultType: 'input_required',
        inputRequests: { it: { method, params } },
      });
  expect(brokenIn(script, /schema|header|secret/)).toEqual([]);
});

test.each(listingNames)("%s's listing passes", (name) => {
  const script = new Script().open();
  script.ask('tools/list', {}, { tools: readListing(name).tools });
  expect(brokenIn(script, /./)).toEqual([]);
});
