import type { Root } from 'hast';
import type { ProfileId } from '../cost/hosts/profiles';
import type { CheckResult } from '../forms/issues';
import { parseJson, stringifyJson } from '../json/exact';
import { valueAt } from '../json/value';
import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import { readRequest, requireCall } from '../traces/stored-call';
import type { Outline } from './answer';
import type { ComparedCall, Comparison } from './compare';
import type { Hits } from './hits';
import { searchAnswer } from './search';
import { type CallRef, StoredAnswers } from './stored-answers';
import { type ThreeForms, threeForms } from './three-forms';
import type { RowWindow, WindowRequest } from './windows';

type Lookup = CallRef & { term: string; wholeOnly: boolean };

const answers = new StoredAnswers(openStore());

function argumentsOf({ traceId, seq }: CallRef): string {
  const request = readRequest(answers.store, traceId, requireCall(answers.store, traceId, seq));
  return stringifyJson(valueAt(request, 'params', 'arguments') ?? {});
}

// The libraries behind the rarer jobs load on first use, so that the first window is not kept waiting.
const jobs = {
  start: (): void => {},

  outline(ref: CallRef): Outline {
    const { call, windows } = answers.read(ref);
    return windows.outline(call.responseBytes ?? 0);
  },

  window: (request: CallRef & WindowRequest): RowWindow => answers.read(request).windows.read(request),

  text: (request: CallRef & { pointer: string }): string =>
    answers.read(request).answer.textAt(request.pointer),

  response: (ref: CallRef): string => stringifyJson(answers.read(ref).answer.response),

  arguments: argumentsOf,

  search: (lookup: Lookup): Hits => searchAnswer(answers.read(lookup).answer, lookup.term, lookup.wholeOnly),

  async query(lookup: Lookup): Promise<Hits> {
    const { hitsOf, matchAnswer } = await import('./query');
    return hitsOf(matchAnswer(answers.read(lookup).answer, lookup.term, lookup.wholeOnly));
  },

  async queryValues(lookup: Lookup): Promise<string> {
    const { matchAnswer, valuesOf } = await import('./query');
    return valuesOf(matchAnswer(answers.read(lookup).answer, lookup.term, lookup.wholeOnly));
  },

  async checkOutput(ref: CallRef): Promise<CheckResult | undefined> {
    const tool = answers.toolOf(ref);
    if (tool?.outputSchema == null) return undefined;
    const { checkOutput } = await import('./output-check');
    return checkOutput(tool, answers.read(ref).answer.response.result);
  },

  async compare({ before, after }: { before: CallRef; after: CallRef }): Promise<Comparison> {
    const { compareCalls } = await import('./compare');
    const read = (ref: CallRef): ComparedCall => ({
      args: parseJson(argumentsOf(ref)),
      answer: answers.read(ref).answer,
    });
    return compareCalls(read(before), read(after));
  },

  threeForms: (request: CallRef & { host: ProfileId }): ThreeForms =>
    threeForms(answers.store, request, request.host),

  markdown: async (text: string): Promise<Root> => (await import('./markdown')).parseMarkdown(text),
};

export type ResultJobs = typeof jobs;

serveJobs(jobs);
