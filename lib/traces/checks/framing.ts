import { isJsonObject, type JsonValue, valueAt } from '../../json/value';
import { roleOf } from '../../protocol/messages';
import { textOf } from '../events';
import { describeEvent } from '../waterfall/describe';
import { type Check, shown } from './check';

const BATCH_REVISION = '2025-03-26';

function isBrokenResponse(item: JsonValue | undefined): boolean {
  return isJsonObject(item) && item.jsonrpc !== undefined && item.id !== undefined;
}

export const framing: Check = (conversation, report) => ({
  onEvent(event, _detail, frame) {
    if (event.kind !== 'message' && event.kind !== 'stdout') return;
    if (event.rawBase64 !== null) report('only-messages', 'It is not valid UTF-8.');
    const items = Array.isArray(frame) && frame.length > 0 ? frame : [frame];
    const stray = items.findIndex((item) => roleOf(item) === 'invalid');
    if (stray >= 0 && isBrokenResponse(items[stray]))
      report('envelope', 'It has neither a result nor an error.');
    else if (stray >= 0 && event.rawBase64 === null && textOf(event).trim() !== '')
      report('only-messages', `This is not a JSON-RPC message: ${describeEvent(event).preview}`);
    const { revision } = conversation;
    if (event.role === 'batch' && revision !== undefined && revision !== BATCH_REVISION)
      report('batch', `The server sent a batch under revision ${revision}.`);
  },

  onServerMessage({ role, message, method, request, carrier }) {
    const { jsonrpc, id, error } = message;
    if (jsonrpc !== '2.0') report('envelope', `Its jsonrpc is ${shown(jsonrpc)}, not "2.0".`);
    if (role === 'request' || role === 'notification') {
      if (id === null || (id !== undefined && method.startsWith('notifications/')))
        report('envelope', `${method} has the id ${shown(id)}.`);
      else if (id !== undefined && typeof id !== 'string' && !Number.isInteger(id))
        report('envelope', `The id ${shown(id)} is neither a string nor an integer.`);
      return;
    }
    const code = valueAt(error, 'code');
    if (error !== undefined && message.result !== undefined)
      report('envelope', 'It has both a result and an error.');
    else if (role === 'error' && !Number.isInteger(code))
      report('envelope', `Its error code is ${shown(code)}.`);
    else if (role === 'error' && typeof valueAt(error, 'message') !== 'string')
      report('envelope', 'Its error has no message.');

    if (request || conversation.hasGap) return;
    if (id == null) {
      // A request that could not be read, or was refused as a whole, has no id to answer.
      const refusesUnknownMethod = code === -32601 && !carrier;
      if (role === 'result' || refusesUnknownMethod)
        report('response-id', 'It has no id, as if it answered a notification.');
      return;
    }
    const twin = typeof id === 'string' ? Number(id) : shown(id);
    const reason =
      conversation.pending.get(twin).length > 0
        ? `The request's id was ${shown(twin)}, and this is ${shown(id)}.`
        : `No request with the id ${shown(id)} is waiting: it was answered already, or never sent.`;
    report('response-id', reason);
  },
});
