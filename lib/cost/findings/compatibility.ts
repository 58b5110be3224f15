import { formatCount } from '../../format';
import { isJsonObject } from '../../json/value';
import { MAX_DEPTH } from '../definition';
import { refusedPropertyName, rootUnion } from '../hosts/api-rules';
import { metaSchemaProblem } from '../hosts/meta-schema';
import { isForAppsOnly, keptInstructions } from '../hosts/present';
import { HOST_PROFILES } from '../hosts/profiles';
import { pathOf } from '../schema-nodes';
import { type Check, type Draft, eachTool, quote } from './check';

const PORTABLE_NAME_CHARS = 64;
const MAX_NAME_CHARS = 128;

export const malformedTool = eachTool(({ tool, cost, isTooDeep }) => {
  const { description, inputSchema } = tool;
  if (cost.name === '') return { path: ['name'], message: 'A tool has no name, or is not an object.' };
  if (isTooDeep)
    return { message: `It nests over ${MAX_DEPTH} levels deep. What lies below was not counted.` };
  if (!isJsonObject(inputSchema))
    return { path: ['inputSchema'], message: 'Its inputSchema is missing, or not an object.' };
  if (inputSchema.type !== 'object' && !rootUnion(inputSchema))
    return { path: ['inputSchema', 'type'], message: 'Its inputSchema is not of type "object".' };
  if (description != null && typeof description !== 'string')
    return { path: ['description'], message: 'Its description is not text.' };
  return undefined;
});

export const rejectedName = eachTool(({ cost: { name, modelName, state } }) => {
  if (name === '' || state === 'dropped') return undefined;
  const path = ['name'];
  const refused = /[^\w-]/u.exec(modelName)?.[0];
  if (refused)
    return {
      path,
      message: `Model APIs reject ${JSON.stringify(refused)} in a name, so a host must rename it.`,
    };
  const length = `The name ${quote(modelName, 40)} is ${modelName.length} characters long`;
  if (modelName.length > MAX_NAME_CHARS)
    return { path, message: `${length}. Model APIs reject it over ${MAX_NAME_CHARS}.` };
  if (modelName.length <= PORTABLE_NAME_CHARS) return undefined;
  return { path, severity: 'warning', message: `${length}. Some model APIs stop at ${PORTABLE_NAME_CHARS}.` };
});

/** A host repairs these or drops the tool, which other rules report; `api` and Cursor pass them on. */
export const rejectedSchema = eachTool(({ nodes, presented }, { pricing }) => {
  const { schema } = presented.definition;
  if (presented.dropped || !isJsonObject(schema)) return undefined;
  const drafts: Draft[] = [];
  const union = rootUnion(schema) ?? ['enum', 'not'].find((keyword) => keyword in schema);
  if (union)
    drafts.push({ path: ['inputSchema', union], message: `Model APIs reject ${union} at a schema's root.` });
  if (pricing.host === 'claude-code' || pricing.host === 'codex') return drafts;

  const name = refusedPropertyName(schema);
  if (name !== undefined)
    drafts.push({
      path: ['inputSchema', 'properties', name],
      message: `Claude's API rejects the parameter name ${quote(name)}.`,
    });
  const problem = metaSchemaProblem(nodes);
  if (problem)
    drafts.push({
      path: ['inputSchema'],
      message: `Claude's API rejects it as invalid JSON Schema 2020-12: ${problem}.`,
    });
  const bare = nodes.find((node) => node.schema.type === 'array' && node.schema.items === undefined);
  if (bare)
    drafts.push({
      path: pathOf(bare),
      severity: 'warning',
      message: "OpenAI's API and VS Code reject an array without items.",
    });
  return drafts;
});

export const droppedTool: Check = (subject) => {
  const { server, pricing } = subject;
  const { label } = HOST_PROFILES[pricing.host];
  const refused = pricing.servers.find(({ name }) => name === server.name)?.refused;
  if (refused) return [{ message: `${label} drops every tool, because ${refused}.` }];
  return eachTool(({ tool, cost }) =>
    cost.dropped && !isForAppsOnly(tool)
      ? { message: `${label} drops it, because ${cost.dropped}.` }
      : undefined,
  )(subject);
};

export const cutByHost: Check = function* ({ server: { instructions = '' }, tools, pricing, limits }) {
  const { label } = HOST_PROFILES[pricing.host];
  const cut = (text: string, kept: number): string =>
    `after ${formatCount(kept)} of ${formatCount(text.length)} characters, from ${quote(text.slice(kept), 60)}`;

  const kept = keptInstructions(instructions, limits).length;
  if (kept < instructions.length)
    yield { message: `${label} cuts the server's instructions ${cut(instructions, kept)}.` };
  for (const at of tools) {
    const { descriptionChars, descriptionLimit = Infinity, dropped } = at.cost;
    if (dropped) continue;
    if (descriptionChars > descriptionLimit)
      yield {
        at,
        path: ['description'],
        message: `${label} cuts its description ${cut(String(at.tool.description), descriptionLimit)}.`,
      };
    if (at.presented.isShrunk)
      yield {
        at,
        path: ['inputSchema'],
        message: `${label} shrinks its schema. ${at.presented.changes.join(' ')}`,
      };
  }
};
