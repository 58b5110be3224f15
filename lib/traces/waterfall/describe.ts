import { stripVTControlCharacters } from 'node:util';
import type { EventRow } from '@/prisma-free-db/events';
import { excerpt } from '../../format';
import { stringifyJson, tryParseJson } from '../../json/exact';
import { asNumber, asObject, asString, type JsonValue, valueAt } from '../../json/value';
import { describeRpcError, taskHandleIn, textOfResult } from '../../protocol/messages';
import { LOG_LEVELS } from '../../protocol/revisions';
import { type EventDetail, textOf } from '../events';
import type { WaterfallRow } from './row';

type Description = Pick<WaterfallRow, 'title' | 'preview' | 'severity'>;

const PREVIEW_CHARS = 200;
const ENVELOPE = /^.*?"(?:text|arguments|tools|data)": ?"?/s;

function asText(value: JsonValue | undefined): string {
  return value === undefined ? '' : (asString(value) ?? stringifyJson(value));
}

/** An object's fields as `key: value`, without the protocol's bookkeeping. */
function fieldsOf(value: JsonValue | undefined): string {
  const object = asObject(value);
  if (!object) return asText(value);
  return Object.entries(object)
    .filter(([key]) => key !== '_meta' && key !== 'resultType')
    .map(([key, field]) => `${key}: ${stringifyJson(field)}`)
    .join(', ');
}

function previewOfArguments(params: JsonValue | undefined): string {
  const client = valueAt(params, 'clientInfo', 'name');
  if (client !== undefined) return `${asText(client)}, ${asText(valueAt(params, 'protocolVersion'))}`;
  const answers = valueAt(params, 'inputResponses');
  if (answers !== undefined) return fieldsOf(answers);
  if (valueAt(params, 'name') !== undefined) return fieldsOf(valueAt(params, 'arguments'));
  return (
    asString(valueAt(params, 'message')) ?? (valueAt(params, 'uri') === undefined ? fieldsOf(params) : '')
  );
}

function previewOfResult(result: JsonValue | undefined): string {
  const task =
    taskHandleIn(result) ?? (valueAt(result, 'taskId') === undefined ? undefined : asObject(result));
  if (task) return [task.status, task.statusMessage].filter(Boolean).map(asText).join(': ');
  if (valueAt(result, 'resultType') === 'input_required')
    return `Needs input: ${Object.keys(asObject(valueAt(result, 'inputRequests')) ?? {}).join(', ')}`;
  return textOfResult(result) || fieldsOf(result);
}

function describeNotification(method: string, params: JsonValue | undefined): Description {
  const title = method.replace(/^notifications\//, '');
  if (title === 'progress') {
    const total = asNumber(valueAt(params, 'total'));
    const steps = asText(valueAt(params, 'progress')) + (total === undefined ? '' : ` of ${total}`);
    return { title, preview: `${steps} ${asText(valueAt(params, 'message'))}` };
  }
  if (title !== 'message') return { title, preview: fieldsOf(params) };
  const level = asText(valueAt(params, 'level'));
  const isWarning = (LOG_LEVELS as readonly string[]).indexOf(level) >= LOG_LEVELS.indexOf('warning');
  return {
    title: `log ${level}`.trim(),
    preview: asText(valueAt(params, 'data')),
    severity: isWarning ? 'warning' : undefined,
  };
}

function describeMessage({ role, method }: EventRow, text: string): Description {
  const message = tryParseJson(text);
  if (role === 'invalid') return { title: 'not JSON-RPC', preview: text, severity: 'warning' };
  if (role === 'batch') return { title: 'batch', preview: text };
  // A large message comes cut short, and so does not parse.
  const or = (preview: string): string => (message === undefined ? text.replace(ENVELOPE, '') : preview);
  const params = valueAt(message, 'params');
  if (role === 'request') return { title: method ?? '', preview: or(previewOfArguments(params)) };
  if (role === 'result') return { title: 'result', preview: or(previewOfResult(valueAt(message, 'result'))) };
  if (role === 'error')
    return { title: 'error', preview: or(describeRpcError(valueAt(message, 'error'))), severity: 'error' };
  const notification = describeNotification(method ?? '', params);
  return { ...notification, preview: or(notification.preview) };
}

function describeWhole(event: EventRow): Description {
  const text = textOf(event);
  const detail: EventDetail = event.detail === null ? {} : JSON.parse(event.detail);
  switch (event.kind) {
    case 'message':
      return describeMessage(event, text);
    case 'http-request':
      return { title: `HTTP ${detail.method ?? 'request'}`, preview: detail.url ?? '' };
    case 'http-response':
      return {
        title: `HTTP ${detail.status ?? 'response'}`,
        preview: detail.headers?.['content-type'] ?? '',
        severity: (detail.status ?? 0) >= 400 && detail.status !== 405 ? 'warning' : undefined,
      };
    case 'http-body':
      return { title: 'HTTP body', preview: text };
    case 'stdout':
      return { title: 'stray stdout', preview: text, severity: 'warning' };
    case 'exit':
      return {
        title: 'exit',
        preview: detail.signal ? `Ended by ${detail.signal}` : `Code ${detail.code ?? 'unknown'}`,
        severity: detail.code ? 'error' : undefined,
      };
    case 'note':
      return { title: 'note', preview: text, severity: detail.level === 'info' ? undefined : detail.level };
    case 'stderr':
      return { title: 'stderr', preview: text };
  }
}

export function describeEvent(event: EventRow): Description {
  const { title, preview, severity } = describeWhole(event);
  return {
    title: excerpt(title, PREVIEW_CHARS),
    preview: excerpt(stripVTControlCharacters(preview.slice(0, 4 * PREVIEW_CHARS)), PREVIEW_CHARS),
    severity,
  };
}
