import { isModern } from '../../protocol/revisions';
import { type Check, shown } from './check';
import { headerOf } from './conversation';

const VISIBLE_ASCII = /^[\x21-\x7e]+$/;

export const http: Check = (conversation, report) => ({
  onEvent(event, detail) {
    const exchange = conversation.exchange(detail);
    if (!exchange || conversation.isOldSse) return;
    const { method, body, status = 0 } = exchange;
    const isAccepted = status >= 200 && status < 300;
    const needsNoAnswer = body !== undefined && body.role !== 'request';
    if (event.kind !== 'http-response') {
      if (needsNoAnswer && status === 202) report('http-response', 'The 202 has a body.');
      return;
    }

    const type = headerOf(detail, 'content-type')?.split(';')[0]?.trim().toLowerCase();
    const isStream = type === 'text/event-stream';
    const sessionId = headerOf(detail, 'mcp-session-id');
    if (sessionId !== undefined && !VISIBLE_ASCII.test(sessionId))
      report('session-id', `It is ${shown(sessionId)}.`);

    if (isAccepted && needsNoAnswer && status !== 202)
      report('http-response', `${body.method || 'A response'} was accepted with ${status}.`);
    if (isAccepted && body?.role === 'request' && !isStream && type !== 'application/json')
      report('http-response', `${body.method} got ${status}, and its content type is ${shown(type)}.`);
    if (isStream && conversation.isModernRequest(body) && headerOf(detail, 'x-accel-buffering') !== 'no')
      report('stream-buffering', 'A proxy such as nginx may hold this stream back.');

    // The other refusals are about the session or the sign-in, and not about the method.
    const isWrongAnswer = isAccepted ? !isStream : status === 501 || (status === 404 && !exchange.hasSession);
    const { revision } = conversation;
    if (
      method === 'GET' &&
      exchange.wantsStream &&
      revision !== undefined &&
      !isModern(revision) &&
      isWrongAnswer
    )
      report('http-get', `It got ${status}, and its content type is ${shown(type)}.`);
  },

  onServerMessage({ carrier, isModern: modern }) {
    if (modern && carrier?.isAnswered)
      report('stream-end', `It came after the response to ${carrier.method}.`);
  },
});
