export type Level = 'must' | 'should';

function must(text: string): { level: Level; text: string } {
  return { level: 'must', text };
}

function should(text: string): { level: Level; text: string } {
  return { level: 'should', text };
}

/** What the protocol asks of a server, as far as a trace can show it. */
export const RULES = {
  'only-messages': must('A server sends only protocol messages, on stdio one a line. Logs belong on stderr.'),
  batch: must('Batches exist only in revision 2025-03-26.'),
  envelope: must(
    'A response has either a result or an error with an integer code, and a notification has no id.',
  ),
  'response-id': must('A response answers a pending request, once. A notification gets no reply.'),
  schema: must('Messages fit the schema of the revision in use, and binary data is valid base64.'),
  'undeclared-feature': must('A server declares the capabilities that it uses.'),
  'unserved-list': must('A server serves the lists that it declares.'),
  'undeclared-input': must('A server asks only for the kinds of input that the client declared.'),
  'tool-schema': must("A tool's schemas are valid in their dialect."),
  'output-schema': must('A tool with an outputSchema returns structuredContent that fits it.'),
  progress: must('Progress uses the token of a running request, rises, and stops when the request ends.'),
  'completion-size': must('A completion has at most 100 values.'),
  'secret-in-form': must('Forms do not ask for passwords, keys or tokens. URL mode is for those.'),
  'secret-in-log': must('Log messages hold no credentials.'),
  'task-final': must('A task that is completed, failed or cancelled stays so.'),
  'task-fields': must('A task has a known status, its timestamps and its TTL field.'),
  'task-start': must('A 2025 task begins as working.'),
  'related-task': must('Messages that belong to a 2025 task name it in _meta.'),
  'task-required': must('A tool that requires a task refuses a plain call with -32601.'),
  'task-handle': must('A task handle answers only tools/call, from a client that declared the extension.'),
  'task-payload': must(
    "A task's result, error or inputRequests matches its status, and input keys are not reused.",
  ),
  'http-response': must('A request gets JSON or an event stream, and an accepted notification an empty 202.'),
  'http-get': must('A GET gets an event stream or 405.'),
  'session-id': must('A session id is visible ASCII.'),
  discover: must('A server of revision 2026-07-28 serves server/discover.'),
  'result-type': must('Each result has a known resultType.'),
  'server-request': must('From revision 2026-07-28 a server sends no requests. It answers input_required.'),
  'cache-hints': must('Lists, reads and discovery carry ttlMs and cacheScope, with one scope for all pages.'),
  'input-required': must(
    'input_required answers only tools/call, prompts/get or resources/read, and is never empty.',
  ),
  'header-annotation': must('x-mcp-header annotations are valid.'),
  listen: must(
    'A subscription is acknowledged first, is named in all its messages, and sends only what was asked for.',
  ),
  'unasked-log': must('A server logs only for a request that set a log level.'),
  cancellation: must(
    'A server cancels only to end a subscription, and sends nothing more for a cancelled request.',
  ),
  'error-code': must('Retired and reserved error codes are not sent, and a missing resource is -32602.'),
  'tool-name': should('Tool names are unique, and 1 to 128 letters, digits, underscores, hyphens or dots.'),
  'text-fallback': should('A structured result is repeated as text, for clients that read only that.'),
  'early-request': should('A server sends no request but ping before notifications/initialized.'),
  'server-info': should('Each result names its server in _meta.'),
  'tool-order': should("Tools are listed in a stable order, which keeps a model's prompt cache."),
  'stream-buffering': should('An event stream has the header X-Accel-Buffering: no.'),
  'stream-end': should("A request's stream ends with its response."),
  'secret-in-header': should('Secrets are not marked x-mcp-header, since proxies log headers.'),
  'unportable-code': should('Error codes from -32000 to -32019 mean nothing to other implementations.'),
  'too-deep': should('A message nests no deeper than a validator can follow.'),
  deprecated: should('New servers leave out deprecated features.'),
};

export type RuleId = keyof typeof RULES;

/** One message that breaks one rule. */
export interface Violation {
  rule: RuleId;
  seq: number;
  /** The call that the message folds under. */
  callSeq: number | null;
  message: string;
}

export interface BrokenRule {
  rule: RuleId;
  level: Level;
  count: number;
  /** The first ones. */
  violations: Violation[];
}

export interface CheckReport {
  /** The share of the trace that has been read, from 0 to 1. */
  progress: number;
  messages: number;
  counts: Record<Level, number>;
  rules: BrokenRule[];
}
