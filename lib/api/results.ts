import * as z from 'zod';
import { countResultText } from '../cost/counter';
import { PROFILE_IDS } from '../cost/hosts/profiles';
import { MAX_MARKDOWN_LENGTH } from '../results/blocks';
import { isQuery } from '../results/hits';
import { recentRuns } from '../results/runs';
import { analysingThread, readingThread } from '../results/threads';
import { ByteStream, callKey, procedure } from './procedure';

const ANALYSIS = { timeoutMs: 15_000 };
const MARKDOWN = { timeoutMs: 3000 };

const payloadKey = callKey.extend({ pointer: z.string() });
const lookup = callKey.extend({ term: z.string().min(1).max(2000), wholeOnly: z.boolean() });

export const procedures = {
  /** The newest calls of a tool, from every trace of its server. */
  runs: procedure(
    z.object({ serverName: z.string(), tool: z.string() }),
    ({ serverName, tool }, { store }) => {
      // A tool has just been opened, so the worker starts now and not while its first large result waits.
      readingThread.run('start', undefined).catch(() => {});
      return recentRuns(store, serverName, tool);
    },
  ),

  /** A call's arguments, as JSON text. */
  arguments: procedure(callKey, (call) => readingThread.run('arguments', call)),

  outline: procedure(callKey, (call) => readingThread.run('outline', call)),

  window: procedure(
    payloadKey.extend({
      folds: z.record(z.string(), z.boolean()).optional(),
      start: z.int().min(0),
      reveal: z.union([z.string(), z.int()]).optional(),
    }),
    (request) => readingThread.run('window', request),
  ),

  /** A payload as a file: text as it is, JSON indented, Base64 decoded. */
  file: procedure(payloadKey.extend({ isBase64: z.boolean() }), async ({ isBase64, ...payload }) => {
    const text = await readingThread.run('text', payload);
    return new ByteStream([Buffer.from(text, isBase64 ? 'base64' : 'utf8')]);
  }),

  tokens: procedure(callKey, async (call) =>
    countResultText(await analysingThread.run('response', call, ANALYSIS)),
  ),

  /** Null when the tool declared no output schema in this trace. */
  checkOutput: procedure(
    callKey,
    async (call) => (await analysingThread.run('checkOutput', call, ANALYSIS)) ?? null,
  ),

  /** A term that starts with `$.` or `$[` is a JSONPath query. */
  find: procedure(lookup, (request) =>
    analysingThread.run(isQuery(request.term) ? 'query' : 'search', request, ANALYSIS),
  ),

  /** All that a JSONPath query selects, as a JSON file. */
  queryFile: procedure(
    lookup,
    async (request) => new ByteStream([await analysingThread.run('queryValues', request, ANALYSIS)]),
  ),

  compare: procedure(z.object({ before: callKey, after: callKey }), (calls) =>
    analysingThread.run('compare', calls, ANALYSIS),
  ),

  threeForms: procedure(callKey.extend({ host: z.enum(PROFILE_IDS) }), (request) =>
    analysingThread.run('threeForms', request, ANALYSIS),
  ),

  markdown: procedure(z.object({ text: z.string().max(MAX_MARKDOWN_LENGTH) }), ({ text }) =>
    analysingThread.run('markdown', text, MARKDOWN),
  ),
};
