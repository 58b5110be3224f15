import { openStore } from '../../runtime/store';
import { serveJobs } from '../../runtime/threads';
import { requireTrace } from '../library';
import { Recent } from '../recent';
import type { RowQuery } from '../waterfall/row';
import { Waterfall } from '../waterfall/window';
import { parseFilter, soughtText } from './parse';
import { StoreSearch } from './store-search';
import { TraceSearch } from './trace-search';

// The first slice is short, so that the first matches show at once. The page asks again until all is read.
const FIRST_SLICE_MS = 25;
const SLICE_MS = 250;
const HIT_LIMITS = { perTrace: 20, total: 300 };

const store = openStore();
const searches = new Recent<TraceSearch>(6);
const storeSearches = new Recent<StoreSearch>(3);

function searchFor({ traceId, filter = '', sort }: RowQuery, readsOn: boolean): TraceSearch {
  const trace = requireTrace(store, traceId);
  const search = searches.use(
    [traceId, trace.storedAt, filter, sort],
    () => new TraceSearch(store, trace, parseFilter(filter), sort),
  );
  if (readsOn) search.advance(search.progress === 0 ? FIRST_SLICE_MS : SLICE_MS);
  return search;
}

function waterfallOf(query: RowQuery, readsOn: boolean): Waterfall {
  return new Waterfall(store, query.traceId, searchFor(query, readsOn), query.open);
}

const jobs = {
  prepare: () => {},
  window: ({ start, count, ...query }: RowQuery & { start: number; count: number }) =>
    waterfallOf(query, true).window(start, count, soughtText(parseFilter(query.filter ?? ''))),
  locate: ({ seq, ...query }: RowQuery & { seq: number }) => waterfallOf(query, false).locate(seq),
  matching({ seqs, ...query }: RowQuery & { seqs: number[] }) {
    const search = searchFor(query, true);
    return { seqs: search.among(seqs), matches: search.count, progress: search.progress };
  },
  /** `askedAt` tells a new search from one that goes on. */
  searchAll: ({ filter, askedAt }: { filter: string; askedAt: number }) =>
    storeSearches
      .use([filter, askedAt], () => new StoreSearch(store, parseFilter(filter), HIT_LIMITS))
      .advance(100),
};

export type SearchJobs = typeof jobs;

serveJobs(jobs);
