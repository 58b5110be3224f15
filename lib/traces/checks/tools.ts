import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { SchemaCheck } from '../../forms/schema-check';
import {
  asArray,
  asObject,
  asString,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  valueAt,
} from '../../json/value';
import { subjectOf, taskHandleIn } from '../../protocol/messages';
import { headerAnnotationProblem } from '../../protocol/mirrored-headers';
import { type Check, type Report, shown } from './check';
import type { ServerMessage } from './conversation';
import { namesASecret } from './secrets';

const TOOL_NAME = /^[\w.-]{1,128}$/;
const MAX_OPEN_TASKS = 10_000;

const DIALECTS = [
  { declaredAs: /2020-12/, ajv: new Ajv2020() },
  { declaredAs: /2019-09/, ajv: new Ajv2019() },
  { declaredAs: /draft-0[67]/, ajv: new Ajv() },
];

/** A dialect that is not known here is not judged. */
function schemaProblem(schema: JsonObject, revision = ''): string | undefined {
  const { $schema, ...rules } = schema;
  // Before 2025-11-25 no dialect was the default, so any one that accepts the schema will do.
  const declared = asString($schema) ?? (revision >= '2025-11-25' ? '2020-12' : '2020-12 draft-07');
  const problems = DIALECTS.filter(({ declaredAs }) => declaredAs.test(declared)).map(({ ajv }) =>
    ajv.validateSchema(rules) ? undefined : `${ajv.errors?.[0]?.instancePath} ${ajv.errors?.[0]?.message}`,
  );
  return problems.includes(undefined) ? undefined : problems[0];
}

function judgeDefinition(
  tool: JsonObject,
  isModern: boolean,
  revision: string | undefined,
  report: Report,
): void {
  const name = shown(tool.name);
  if (typeof tool.name === 'string' && !TOOL_NAME.test(tool.name))
    report('tool-name', `A tool is named ${name}.`);
  for (const key of ['inputSchema', 'outputSchema']) {
    const schema = asObject(tool[key]);
    const problem = schema && schemaProblem(schema, revision);
    if (problem) report('tool-schema', `In the ${key} of ${name}, ${problem}.`);
  }
  if (!isModern) return;
  const problem = headerAnnotationProblem(tool.inputSchema);
  if (problem) report('header-annotation', `In ${name}, ${problem}`);
  for (const [key, property] of Object.entries(asObject(valueAt(tool, 'inputSchema', 'properties')) ?? {}))
    if (valueAt(property, 'x-mcp-header') !== undefined && namesASecret(key))
      report('secret-in-header', `${name} mirrors ${shown(key)} into a header.`);
}

export const tools: Check = (conversation, report) => {
  const listed = new Map<string, JsonObject>();
  const outputChecks = new WeakMap<JsonObject, SchemaCheck>();
  const toolOfTask = new Map<string, string>();
  let names = new Set<string>();
  let lastOrder: string[] = [];

  function onPage({ result, request, isModern }: ServerMessage): void {
    if (valueAt(request?.params, 'cursor') == null) names = new Set();
    const page = (asArray(valueAt(result, 'tools')) ?? []).filter(isJsonObject);
    const onThisPage = new Set<string>();
    for (const tool of page) {
      const name = asString(tool.name) ?? '';
      if (onThisPage.has(name)) report('tool-name', `${shown(name)} is listed twice.`);
      onThisPage.add(name);
      names.add(name);
      listed.set(name, tool);
      judgeDefinition(tool, isModern, conversation.revision, report);
    }
    if (valueAt(result, 'nextCursor') != null) return;
    const order = [...names];
    const hasSameTools = lastOrder.length === order.length && lastOrder.every((name) => names.has(name));
    if (isModern && hasSameTools && order.some((name, index) => name !== lastOrder[index]))
      report('tool-order', 'The same tools came in another order than before.');
    lastOrder = order;
  }

  function onOutcome(name: string, result: JsonValue | undefined): void {
    const structured = valueAt(result, 'structuredContent');
    if (valueAt(result, 'isError') === true) return;
    const blocks = asArray(valueAt(result, 'content')) ?? [];
    if (structured !== undefined && !blocks.some((block) => valueAt(block, 'type') === 'text'))
      report('text-fallback', `${shown(name)} returned structuredContent and no text.`);
    const schema = asObject(listed.get(name)?.outputSchema);
    if (!schema) return;
    if (structured === undefined)
      return report('output-schema', `${shown(name)} returned no structuredContent.`);
    const check = outputChecks.get(schema) ?? new SchemaCheck(schema);
    outputChecks.set(schema, check);
    const [issue] = check.check(JSON.stringify(structured)).issues;
    if (issue)
      report(
        'output-schema',
        `In the result of ${shown(name)}, /structuredContent${issue.pointer}: ${issue.message}`,
      );
  }

  function onCallResult({ result, request, isModern }: ServerMessage): void {
    const name = subjectOf(request?.params) ?? '';
    const taskId = asString(taskHandleIn(result)?.taskId);
    if (toolOfTask.size > MAX_OPEN_TASKS) toolOfTask.clear();
    if (taskId !== undefined) return void toolOfTask.set(taskId, name);
    if (valueAt(result, 'resultType') === 'input_required') return;
    const needsTask = valueAt(listed.get(name), 'execution', 'taskSupport') === 'required';
    const hasTasks =
      valueAt(conversation.serverCapabilities, 'tasks', 'requests', 'tools', 'call') !== undefined;
    // The SDK's servers give the refusal as a tool error, which is a refusal all the same.
    if (!isModern && needsTask && hasTasks && valueAt(result, 'isError') !== true)
      report('task-required', `${shown(name)} ran without a task.`);
    onOutcome(name, result);
  }

  return {
    onServerMessage(message) {
      const { role, method, result, request } = message;
      if (method === 'notifications/tools/list_changed' || method === 'initialize') listed.clear();
      if (role !== 'result') return;
      if (method === 'tools/list') onPage(message);
      if (method === 'tools/call') onCallResult(message);
      const name = toolOfTask.get(asString(valueAt(request?.params, 'taskId')) ?? '');
      const outcome = method === 'tasks/result' ? result : valueAt(result, 'result');
      if (name !== undefined && outcome !== undefined) onOutcome(name, outcome);
    },
  };
};
