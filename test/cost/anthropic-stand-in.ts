import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const STAND_IN_KEY = 'test-key';
export const STAND_IN_PREAMBLE = 300;
/** Unlike any estimate: ten tokens a character of the description. */
export const standInTokens = ({ description }) => description.length * 10;

/** A local count-tokens endpoint, which refuses a name as the real one does. */
export async function startAnthropicStandIn() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const reply = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const fail = (status, message) => reply(status, { type: 'error', error: { message } });
    const { tools = [] } = body;
    if (request.url !== '/v1/messages/count_tokens') return fail(404, 'Not found');
    if (request.headers.authorization !== `Bearer ${STAND_IN_KEY}`) return fail(401, 'Invalid API key');
    if (tools.some(({ name, input_schema }) => /[^\w-]/.test(name) || !input_schema))
      return fail(400, 'Bad tool');
    const preamble = tools.length > 0 ? STAND_IN_PREAMBLE : 0;
    reply(200, { input_tokens: tools.reduce((sum, tool) => sum + standInTokens(tool), 8 + preamble) });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
