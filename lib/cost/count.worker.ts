import { asArray, asString, type JsonObject, valueAt } from '../json/value';
import { serveJobs } from '../runtime/threads';
import { countListing, countResult, countText } from './count';

const jobs = {
  tools: (json: string) => countListing((asArray(JSON.parse(json)) ?? []) as JsonObject[]),
  response: (raw: string) => {
    const response = JSON.parse(raw);
    const error = asString(valueAt(response, 'error', 'message'));
    return error === undefined ? countResult(valueAt(response, 'result')) : countText(error);
  },
};

export type CountJobs = typeof jobs;

serveJobs(jobs);
