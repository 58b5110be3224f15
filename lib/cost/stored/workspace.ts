import { dataVersion, type Store } from '@/prisma-free-db/database';
import { deleteListings, type ListingSummary, listListings } from '@/prisma-free-db/listings';
import { LoupeError } from '../../errors';
import { stringifyJson } from '../../json/exact';
import { type AuditOptions, audit, auditPriced, withSafeFixes } from '../audit';
import { compareSnapshots, type ListingChanges, snapshotOf } from '../compare';
import { renderDefinition } from '../count';
import { definitionOf } from '../definition';
import { cachedCounts, fetchExactCounts } from '../exact';
import type { AuditedServer } from '../findings/check';
import { type Finding, type FindingGroup, groupFindings } from '../findings/finding';
import { type KnownCounts, type Priced, priceInDetail } from '../price';
import type { Pricing, PricingOptions } from '../pricing';
import { toCsv, toHtml, toMarkdown } from '../reports/formats';
import { buildReport, type Report, type ReportOptions } from '../reports/report';
import { evidenceOn, keepListings, requireListing, serverOf } from './history';

/** Kept listings, as the user has adjusted them. */
export interface Scenario {
  listingIds: number[];
  options: AuditOptions;
  hidden: Array<[server: string, tool: string]>;
  descriptions: Array<[server: string, tool: string, text: string]>;
  /** Uses the counts that Anthropic's API has already given. */
  exact?: boolean;
}

export interface CostView extends Pricing {
  groups: FindingGroup[];
  /** The figures with nothing hidden or edited. */
  asListed: Pricing['tokens'];
}

export interface ToolView {
  /** As the server lists it. */
  description: string;
  /** The text that the model is charged for. */
  rendering: string;
  /** What the host does to its schema. */
  changes: string[];
  findings: Finding[];
}

export interface ChangesView extends ListingChanges {
  /** `tools` holds only the first of these. */
  count: number;
}

const LISTINGS_PER_SERVER = 50;
const FINDINGS_PER_RULE = 50;
const CHANGES_SHOWN = 300;
const TEXT_SHOWN = 200_000;

const EXPORTS = {
  html: toHtml,
  markdown: toMarkdown,
  csv: toCsv,
  json: (report: Report) => JSON.stringify(report, null, 2),
};
export type ExportFormat = keyof typeof EXPORTS;

/** The Cost screen's work. It blocks, so it runs in a worker, and remembers its last inputs between two clicks. */
export class Workspace {
  #loaded: { key: string; servers: AuditedServer[] } | undefined;
  #audited: { key: string; priced: Priced; findings: Finding[] } | undefined;

  constructor(private readonly store: Store) {}

  #load(listingIds: number[]): AuditedServer[] {
    const key = `${listingIds} ${dataVersion(this.store)}`;
    if (this.#loaded?.key === key) return this.#loaded.servers;
    const servers = listingIds.map((id) => {
      const row = requireListing(this.store, id);
      return { ...serverOf(row), ...evidenceOn(this.store, row) };
    });
    this.#loaded = { key, servers };
    return servers;
  }

  #adjusted({ listingIds, hidden, descriptions }: Scenario): AuditedServer[] {
    return this.#load(listingIds).map((server) => {
      const edits = new Map(
        descriptions.filter(([name]) => name === server.name).map(([, tool, text]) => [tool, text]),
      );
      const edit = (tools: AuditedServer['tools']): AuditedServer['tools'] =>
        tools.map((tool) => {
          const description = edits.get(definitionOf(tool).name);
          return description === undefined ? tool : { ...tool, description };
        });
      return {
        ...server,
        tools: edit(server.tools),
        // The user's own edit is no change by the server.
        previous: server.previous && { ...server.previous, tools: edit(server.previous.tools) },
        hidden: hidden.filter(([name]) => name === server.name).map(([, tool]) => tool),
      };
    });
  }

  #known({ exact }: Scenario): KnownCounts | undefined {
    return exact ? cachedCounts(this.store) : undefined;
  }

  listings(): ListingSummary[] {
    if (keepListings(this.store)) this.#loaded = undefined;
    return listListings(this.store, LISTINGS_PER_SERVER);
  }

  forget(serverName: string): void {
    deleteListings(this.store, serverName);
    this.#loaded = undefined;
  }

  /** A `CostView`, as JSON. */
  audit(scenario: Scenario): string {
    const { listingIds, options, hidden, descriptions } = scenario;
    const known = this.#known(scenario);
    const priced = priceInDetail(this.#adjusted(scenario), options, known);
    const { findings, ...pricing } = auditPriced(priced, options.muted);
    this.#audited = { key: JSON.stringify(scenario), priced, findings };
    const isAdjusted = hidden.length + descriptions.length > 0;
    const { tokens: asListed } = isAdjusted
      ? priceInDetail(this.#load(listingIds), options, known).pricing
      : pricing;
    const groups = groupFindings(findings, FINDINGS_PER_RULE);
    return JSON.stringify({ ...pricing, groups, asListed } satisfies CostView);
  }

  tool(scenario: Scenario, server: string, name: string): ToolView {
    if (this.#audited?.key !== JSON.stringify(scenario)) this.audit(scenario);
    const { priced, findings = [] } = this.#audited ?? {};
    const servers = priced?.servers ?? [];
    const position = servers.findIndex(({ listing }) => listing.name === server);
    const index = servers[position]?.tools.findIndex(({ cost }) => cost.name === name) ?? -1;
    const { presented } = servers[position]?.tools[index] ?? {};
    if (!presented || !priced)
      throw new LoupeError('not-found', `${server} lists no tool ${name}.`, 'Choose another tool.');
    return {
      description: definitionOf(this.#load(scenario.listingIds)[position]?.tools[index] ?? {}).description,
      rendering: renderDefinition(presented.definition, priced.pricing.model).slice(0, TEXT_SHOWN),
      changes: presented.changes,
      findings: findings.filter((finding) => finding.server === server && finding.tool === name),
    };
  }

  instructions(listingId: number): string {
    return (requireListing(this.store, listingId).instructions ?? '').slice(0, TEXT_SHOWN);
  }

  compare(beforeId: number, afterId: number, options: PricingOptions): ChangesView {
    const after = serverOf(requireListing(this.store, afterId));
    const before = { ...serverOf(requireListing(this.store, beforeId)), name: after.name };
    const changes = compareSnapshots(snapshotOf(before, options), snapshotOf(after, options));
    return { ...changes, tools: changes.tools.slice(0, CHANGES_SHOWN), count: changes.tools.length };
  }

  report(scenario: Scenario, format: ExportFormat, money: ReportOptions): string {
    return EXPORTS[format](
      buildReport(audit(this.#adjusted(scenario), scenario.options, this.#known(scenario)), money),
    );
  }

  /** One server's tools as a `tools/list` result: edited, less the hidden ones, and with the safe fixes. */
  fixedListing(scenario: Scenario, serverName: string): string {
    const server = this.#adjusted(scenario).find(({ name }) => name === serverName);
    const hidden = new Set(server?.hidden);
    const shown = (server?.tools ?? []).filter((tool) => !hidden.has(definitionOf(tool).name));
    return `${stringifyJson({ tools: withSafeFixes(shown, scenario.options.muted) }, 2)}\n`;
  }

  countExactly(scenario: Scenario, apiKey?: string): Promise<string[]> {
    return fetchExactCounts(this.store, this.#adjusted(scenario), scenario.options, apiKey);
  }
}
