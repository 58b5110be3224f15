import { asArray, asString, type JsonObject, valueAt } from '../json/value';
import { serveJobs } from '../runtime/threads';
import { countListing, countResult, countText } from './count';
import type { ModelId } from './models';

const jobs = {
  tools: (json: string) => countListing((asArray(JSON.parse(json)) ?? []) as JsonObject[]),
  texts: ({ texts, model }: { texts: string[]; model: ModelId }) =>
    texts.map((text) => countText(text, model)),
  response: (raw: string) => {
    const response = JSON.parse(raw);
    const error = asString(valueAt(response, 'error', 'message'));
    return error === undefined ? countResult(valueAt(response, 'result')) : countText(error);
  },
};

export type CountJobs = typeof jobs;

serveJobs(jobs);
