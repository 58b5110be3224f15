import { META, TASKS_EXTENSION } from '@/lib/protocol/revisions';
import type { RuleId } from '@/lib/traces/checks/rules';
import { modernMeta, type Script, textResult } from './scripted';

/** Plays a session that breaks one rule in its last event, or with `bad` off, the nearest one that breaks none. */
type Case = (script: Script, bad: boolean) => unknown;

const object = { type: 'object' };
const named = { [META.serverInfo]: { name: 's', version: '1' } };
const complete = { resultType: 'complete', _meta: named };
const cached = { ...complete, ttlMs: 0, cacheScope: 'public' };
const stamps = { taskId: 't', createdAt: '2026-09-01T12:00:00Z', lastUpdatedAt: '2026-09-01T12:00:00Z' };
const oldTask = (status: string) => ({ ...stamps, status, ttl: null });
const newTask = (status: string, rest = {}) => ({ ...stamps, status, ttlMs: null, ...complete, ...rest });
const withTasks = { extensions: { [TASKS_EXTENSION]: {} } };
const form = (field: string) => ({
  message: '?',
  requestedSchema: { ...object, properties: { [field]: { type: 'string' } } },
});

function modern(script: Script) {
  const capabilities = { tools: {}, resources: {}, logging: {} };
  script.ask(
    'server/discover',
    { _meta: modernMeta() },
    { ...cached, supportedVersions: ['2026-07-28'], capabilities },
  );
  return (method: string, result: object, params = {}, declared = {}) =>
    script.ask(method, { name: 'a', ...params, _meta: modernMeta(declared) }, result);
}

function list(script: Script, ...tools: object[]) {
  script.ask('tools/list', {}, { tools: tools.map((tool) => ({ name: 'a', inputSchema: object, ...tool })) });
  return script;
}

function progress(script: Script, value: number, progressToken = 'p') {
  script.server({ method: 'notifications/progress', params: { progressToken, progress: value } });
}

function start(script: Script, _meta: object = { progressToken: 'p' }) {
  return script.client({ id: 1, method: 'tools/call', params: { name: 'a', _meta } });
}

function overHttp(
  script: Script,
  message: number | undefined,
  status: number,
  headers: Record<string, string> = {},
) {
  const request = { method: message ? 'POST' : 'GET', message, headers: { Accept: 'text/event-stream' } };
  const exchange = script.event({ kind: 'http-request', direction: 'to-server', detail: request });
  script.event({ kind: 'http-response', direction: 'to-client', detail: { exchange, status, headers } });
  return exchange;
}
const stream = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' };

function listen(script: Script, acknowledge = true) {
  modern(script);
  const notifications = { toolsListChanged: true };
  script.client({ id: 9, method: 'subscriptions/listen', params: { notifications, _meta: modernMeta() } });
  const notify = (name: string, params = {}) =>
    script.server({
      method: `notifications/${name}`,
      params: { _meta: { [META.subscriptionId]: 9 }, ...params },
    });
  if (acknowledge) notify('subscriptions/acknowledged', { notifications });
  return notify;
}

function refuse(script: Script, code: unknown, method = 'tools/call', params = {}) {
  script.client({ id: 1, method, params });
  script.server({ id: 1, error: { code, message: 'no' } });
}

export const CASES: Record<RuleId, Case[]> = {
  'only-messages': [
    (s, bad) =>
      s.open().event({ kind: bad ? 'stdout' : 'stderr', direction: 'to-client', raw: 'warming up' }),
    (s, bad) => s.open().server(bad ? '{"level":30,"msg":"ready"}' : ''),
  ],
  batch: [
    (s, bad) => {
      s.open({ revision: bad ? '2025-06-18' : '2025-03-26' }).client({ id: 1, method: 'ping' });
      s.server('[{"jsonrpc":"2.0","id":1,"result":{}}]');
    },
  ],
  envelope: [
    (s, bad) => refuse(s.open(), bad ? 'E_FAIL' : -32603),
    (s, bad) => s.open().server({ method: 'notifications/tools/list_changed', id: bad ? null : undefined }),
    (s, bad) => start(s.open()) && s.server({ id: 1, result: bad ? undefined : textResult('') }),
    (s, bad) => start(s.open()) && s.server({ id: 1, result: textResult(''), error: bad ? null : undefined }),
  ],
  'response-id': [
    (s, bad) => start(s.open()) && s.server({ id: bad ? '1' : 1, result: textResult('') }),
    (s, bad) => s.open().call('a', {}, '') && bad && s.server({ id: 'call-2', result: textResult('') }),
    (s, bad) =>
      s.open().server(bad ? { id: null, result: {} } : { id: null, error: { code: -32700, message: '?' } }),
  ],
  schema: [
    (s, bad) =>
      s
        .open()
        .call('a', {}, { content: [{ type: 'image', mimeType: 'image/png', data: bad ? '%%%' : 'AAAA' }] }),
    (s, bad) => s.open().call('a', {}, bad ? {} : { content: [] }),
    (s, bad) => list(s.open(), { inputSchema: bad ? undefined : object }),
    (s, bad) =>
      s
        .open({ revision: bad ? '2025-03-26' : '2025-06-18' })
        .call('a', {}, { content: [{ type: 'resource_link', name: 'n', uri: 'a://b' }] }),
    (s, bad) =>
      s
        .open()
        .server({ method: 'notifications/message', params: { level: bad ? 'warn' : 'warning', data: 1 } }),
  ],
  'undeclared-feature': [(s, bad) => s.open({ server: bad ? {} : { logging: {} } }).log('hello')],
  'unserved-list': [
    (s, bad) => refuse(s.open({ server: bad ? { prompts: {} } : {} }), -32601, 'prompts/list'),
  ],
  'undeclared-input': [
    (s, bad) =>
      s
        .open({ client: { elicitation: bad ? { url: {} } : {} } })
        .server({ id: 1, method: 'elicitation/create', params: form('city') }),
    (s, bad) => {
      const inputRequests = { where: { method: 'elicitation/create', params: form('city') } };
      modern(s)(
        'tools/call',
        { ...complete, resultType: 'input_required', inputRequests },
        {},
        bad ? {} : { elicitation: {} },
      );
    },
  ],
  'tool-schema': [
    (s, bad) =>
      list(s.open(), { inputSchema: { ...object, properties: { n: { type: bad ? 'int' : 'integer' } } } }),
    (s, bad) => {
      const $schema = bad ? undefined : 'http://json-schema.org/draft-07/schema#';
      list(s.open(), { inputSchema: { ...object, $schema, properties: { pair: { items: [{}, {}] } } } });
    },
  ],
  'output-schema': [
    (s, bad) =>
      list(s.open(), { outputSchema: { ...object, required: ['n'] } }).call(
        'a',
        {},
        textResult('', { structuredContent: bad ? {} : { n: 1 } }),
      ),
    (s, bad) => list(s.open(), { outputSchema: object }).call('a', {}, textResult('', { isError: !bad })),
  ],
  progress: [
    (s, bad) => start(s.open()) && progress(s, 1, bad ? 'other' : 'p'),
    (s, bad) => start(s.open()) && [1, bad ? 1 : 1.5].map((value) => progress(s, value)),
    (s, bad) => {
      start(s.open());
      s.server({ id: 1, result: bad ? textResult('') : { task: oldTask('working') } });
      progress(s, 1);
    },
  ],
  'completion-size': [
    (s, bad) =>
      s
        .open({ server: { completions: {} } })
        .ask('completion/complete', {}, { completion: { values: Array(bad ? 101 : 100).fill('x') } }),
  ],
  'secret-in-form': [
    (s, bad) =>
      s
        .open({ client: { elicitation: {} } })
        .server({ id: 1, method: 'elicitation/create', params: form(bad ? 'apiKey' : 'projectKey') }),
  ],
  'secret-in-log': [(s, bad) => s.open().log(`using ${bad ? `ghp_${'a'.repeat(36)}` : 'a token'}`)],
  'task-final': [
    (s, bad) =>
      ['completed', bad ? 'working' : 'completed'].map((status) =>
        s.ask('tasks/get', { taskId: 't' }, oldTask(status)),
      ),
  ],
  'task-fields': [
    (s, bad) => s.open().call('a', {}, { task: { ...oldTask('working'), ttl: bad ? undefined : 5 } }),
  ],
  'task-start': [(s, bad) => s.open().call('a', {}, { task: oldTask(bad ? 'completed' : 'working') })],
  'related-task': [
    (s, bad) =>
      s
        .open()
        .ask(
          'tasks/result',
          { taskId: 't' },
          textResult('', bad ? {} : { _meta: { [META.relatedTask]: { taskId: 't' } } }),
        ),
  ],
  'task-required': [
    (s, bad) => {
      s.open({ server: { tools: {}, tasks: { requests: { tools: { call: {} } } } } });
      list(s, { execution: { taskSupport: bad ? 'required' : 'optional' } }).call('a', {}, 'ran');
    },
  ],
  'task-handle': [
    (s, bad) => modern(s)('tools/call', newTask('working', { resultType: 'task' }), {}, bad ? {} : withTasks),
  ],
  'task-payload': [
    (s, bad) => modern(s)('tasks/get', newTask('completed', bad ? {} : { result: textResult('') })),
    (s, bad) => {
      const ask = modern(s);
      for (const key of ['a', 'a', 'b', bad ? 'a' : 'c'])
        ask('tasks/get', newTask('input_required', { inputRequests: { [key]: {} } }));
    },
  ],
  'http-response': [
    (s, bad) => overHttp(s, s.open().client({ method: 'notifications/roots/list_changed' }), bad ? 200 : 202),
    (s, bad) =>
      overHttp(s, start(s.open()), 200, {
        'content-type': bad ? 'text/plain' : 'application/json; charset=utf-8',
      }),
  ],
  'http-get': [(s, bad) => overHttp(s.open(), undefined, bad ? 200 : 405, { 'content-type': 'text/html' })],
  'session-id': [
    (s, bad) => overHttp(s, start(s.open()), 200, { ...stream, 'mcp-session-id': bad ? 'a b' : 'a-b' }),
  ],
  discover: [
    (s, bad) => {
      refuse(s, -32601, 'server/discover', { _meta: modernMeta() });
      if (bad) s.ask('tools/list', { _meta: modernMeta() }, { ...cached, tools: [] });
      else list(s.open());
    },
  ],
  'result-type': [
    (s, bad) =>
      modern(s)('tools/call', textResult('', { ...complete, resultType: bad ? undefined : 'complete' })),
  ],
  'server-request': [(s, bad) => (bad ? modern(s) : s.open()) && s.server({ id: 1, method: 'ping' })],
  'cache-hints': [
    (s, bad) => modern(s)('resources/list', { ...cached, resources: [], ttlMs: bad ? -1 : 5 }),
    (s, bad) => {
      const ask = modern(s);
      ask('tools/list', { ...cached, tools: [], nextCursor: '' });
      ask('tools/list', { ...cached, tools: [], cacheScope: bad ? 'private' : 'public' }, { cursor: '' });
    },
  ],
  'input-required': [
    (s, bad) =>
      modern(s)('tools/call', {
        ...complete,
        resultType: 'input_required',
        requestState: bad ? undefined : 's',
      }),
    (s, bad) =>
      modern(s)(bad ? 'resources/list' : 'resources/read', {
        ...complete,
        resultType: 'input_required',
        requestState: 's',
      }),
  ],
  'header-annotation': [
    (s, bad) => {
      const properties = { n: { type: bad ? 'number' : 'integer', 'x-mcp-header': 'N' } };
      modern(s)('tools/list', { ...cached, tools: [{ name: 'a', inputSchema: { ...object, properties } }] });
    },
  ],
  listen: [
    (s, bad) => listen(s, !bad)('tools/list_changed'),
    (s, bad) => listen(s)('tools/list_changed', bad ? { _meta: {} } : {}),
    (s, bad) => listen(s)(bad ? 'resources/list_changed' : 'tools/list_changed'),
  ],
  'unasked-log': [
    (s, bad) =>
      modern(s) && start(s, modernMeta({}, bad ? {} : { [META.logLevel]: 'info' })) && s.log('hello'),
  ],
  cancellation: [
    (s, bad) => listen(s)('cancelled', { requestId: bad ? 4 : 9 }),
    (s, bad) => {
      modern(s);
      start(s, modernMeta());
      s.client({ method: 'notifications/cancelled', params: { requestId: 1 } });
      s.wait(bad ? 5000 : 50);
      s.server({ id: 1, result: textResult('', complete) });
    },
  ],
  'error-code': [
    (s, bad) => modern(s) && refuse(s, bad ? -32002 : -32602, 'resources/read', { _meta: modernMeta() }),
    (s, bad) => modern(s) && refuse(s, bad ? -32050 : -32021, 'tools/call', { _meta: modernMeta() }),
    (s, bad) => modern(s)('resources/read', { ...cached, contents: bad ? [] : [{ uri: 'a://b', text: '' }] }),
  ],
  'tool-name': [
    (s, bad) => list(s.open(), { name: bad ? 'get user' : 'get.user' }),
    (s, bad) => list(s.open(), {}, { name: bad ? 'a' : 'A' }),
  ],
  'text-fallback': [
    (s, bad) =>
      s.open().call('a', {}, { ...(bad ? { content: [] } : textResult('{}')), structuredContent: {} }),
  ],
  'early-request': [
    (s, bad) => {
      s.open({ client: { roots: {} } }).client({
        id: 1,
        method: 'initialize',
        params: { capabilities: { roots: {} } },
      });
      s.server({ id: 1, method: bad ? 'roots/list' : 'ping' });
    },
  ],
  'server-info': [
    (s, bad) => modern(s)('tools/call', textResult('', { ...complete, _meta: bad ? {} : named })),
  ],
  'tool-order': [
    (s, bad) => {
      const ask = modern(s);
      for (const names of ['ab', bad ? 'ba' : 'ab'])
        ask('tools/list', { ...cached, tools: [...names].map((name) => ({ name, inputSchema: object })) });
    },
  ],
  'stream-buffering': [
    (s, bad) =>
      modern(s) &&
      overHttp(s, start(s, modernMeta()), 200, bad ? { 'content-type': 'text/event-stream' } : stream),
  ],
  'stream-end': [
    (s, bad) => {
      modern(s);
      const exchange = overHttp(s, start(s, modernMeta()), 200, stream);
      s.server({ id: 1, result: textResult('', complete) }, { exchange });
      if (bad) s.server({ method: 'notifications/farewell' }, { exchange });
    },
  ],
  'secret-in-header': [
    (s, bad) => {
      const properties = { [bad ? 'access_token' : 'region']: { type: 'string', 'x-mcp-header': 'N' } };
      modern(s)('tools/list', { ...cached, tools: [{ name: 'a', inputSchema: { ...object, properties } }] });
    },
  ],
  'unportable-code': [
    (s, bad) =>
      modern(s) && refuse(s, -32000, bad ? 'tools/call' : 'initialize', bad ? { _meta: modernMeta() } : {}),
  ],
  'too-deep': [
    (s, bad) => {
      const depth = bad ? 50_000 : 5;
      s.open().client({ id: 1, method: 'tools/list' });
      const schema = `{"type":"object","not":${'{"not":'.repeat(depth)}{}${'}'.repeat(depth)}}`;
      s.server(`{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a","inputSchema":${schema}}]}}`);
    },
  ],
  deprecated: [
    (s, bad) => {
      const inputRequests = {
        it: bad ? { method: 'roots/list' } : { method: 'elicitation/create', params: form('city') },
      };
      modern(s)(
        'tools/call',
        { ...complete, resultType: 'input_required', inputRequests },
        {},
        { roots: {}, elicitation: {} },
      );
    },
  ],
};
