import { LoupeError } from '../errors';
import { serveJobs } from '../runtime/threads';
import { bindServers } from './bindings/catalog';
import { declareGlobals } from './bindings/declarations';
import { diagnose } from './diagnostics';

let latest = { listingsJson: '', declarations: '' };

function declare(listingsJson: string): string {
  if (latest.listingsJson !== listingsJson)
    latest = { listingsJson, declarations: declareGlobals(bindServers(JSON.parse(listingsJson))) };
  return latest.declarations;
}

const jobs = {
  declare,
  check: ({ source, listingsJson }: { source: string; listingsJson?: string }) => {
    try {
      return diagnose(source, listingsJson && declare(listingsJson));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new LoupeError('limit', 'The script nests too deeply to be checked.', 'Split it into steps.');
    }
  },
};

export type TypecheckJobs = typeof jobs;

serveJobs(jobs);
