import { LoupeError } from '../errors';
import { asArray, asNumber, asString, valueAt } from '../json/value';
import { compareSnapshots, type ListingChanges, type Snapshot, snapshotOf } from './compare';
import { isAuditReport, listingIn, readJsonDocument } from './listing-file';
import { priceServers } from './price';
import type { Pricing, PricingOptions, ServerListing } from './pricing';

function readBaseline(
  path: string,
  current: ServerListing,
  pricing: Pricing,
  options: PricingOptions,
): Snapshot {
  const document = readJsonDocument(path);
  if (!isAuditReport(document)) {
    const { tools, instructions } = listingIn(document, path).server;
    // Under the same name, and with the same instructions unless it has its own, only real changes show.
    return snapshotOf({ ...current, tools, instructions: instructions ?? current.instructions }, options);
  }
  const [model, host] = [valueAt(document, 'model'), valueAt(document, 'host')];
  if (model !== pricing.model || host !== pricing.host)
    throw new LoupeError(
      'invalid-input',
      `${path} was counted for ${model} under ${host}, and this audit is for ${pricing.model} under ${pricing.host}.`,
      'Use the same --model and --host, or give a listing as the baseline.',
    );
  const tools = (asArray(valueAt(document, 'tools')) ?? []).map(
    (tool) =>
      [asString(valueAt(tool, 'name')) ?? '', { tokens: asNumber(valueAt(tool, 'tokens')) ?? 0 }] as const,
  );
  const figure = (name: string): number => asNumber(valueAt(document, 'tokens', name)) ?? 0;
  return { total: figure('total'), onDemand: figure('onDemand'), tools: new Map(tools) };
}

/** Compares a server with a file that holds an earlier listing, or an earlier `audit --json`. */
export function compareWithBaseline(
  path: string,
  current: ServerListing,
  options: PricingOptions,
): ListingChanges {
  const pricing = priceServers([current], options);
  return compareSnapshots(
    readBaseline(path, current, pricing, options),
    snapshotOf(current, options, pricing),
  );
}
