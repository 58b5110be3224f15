import { serveJobs } from '../runtime/threads';
import { priceServers } from './price';
import type { PricingOptions } from './pricing';

const jobs = {
  price: ({ serversJson, options }: { serversJson: string; options: PricingOptions }) =>
    priceServers(JSON.parse(serversJson), options),
};

export type PriceJobs = typeof jobs;

serveJobs(jobs);
