import type { Store } from '@/prisma-free-db/database';
import { LoupeError } from '../errors';
import type { ServerConfig } from '../servers/config';
import { checkHosts } from './check';
import { definitionsNamed, discover, type Host, onlyDefinition, readHost } from './discover';
import { applyChanges, changedMeanwhile, digestOf, type FileChange } from './files/change';
import { type Grid, type GridScope, gridFor } from './grid';
import { type ListingOf, NO_LISTINGS, storedListings, toolNamesFrom } from './listings';
import type { Machine } from './machine';
import {
  HOST_IDS,
  type HostFinding,
  type HostId,
  hostOfGate,
  type RuleGate,
  type Session,
  type ToolChoice,
} from './model';
import { type ChangePreview, previewOf } from './preview';
import { rowOf, type ServerRow } from './rows';
import { type HostTotal, totalFor } from './totals';
import { recordedBy, serverBehind } from './wrap/recorded';
import { planUnwrap } from './wrap/unwrap';
import { planWrap } from './wrap/wrap';
import { type ExportedEntry, exportEntry } from './writing/export';
import { planRules, type RulePlan } from './writing/plan-rules';
import { launchOfConfig } from './writing/saved-launch';

export interface Overview {
  project: string;
  home: string;
  servers: ServerRow[];
  findings: HostFinding[];
  /** Every file that was looked for. */
  files: { host: HostId; path: string; exists: boolean }[];
}

export type RulesView = Pick<RulePlan, 'gate' | 'snippets'> & ChangePreview;
export type WrapAction = 'wrap' | 'unwrap';

/** A change to the hosts' files that has been worked out, and not yet made. */
export interface Proposal<Preview = ChangePreview> {
  preview: Preview;
  /** Refuses unless `digest` is that of this very preview. Returns the backups' paths. */
  apply(digest: string): string[];
}

function guarded(changes: FileChange[], apply: () => string[]): Proposal['apply'] {
  return (digest) => {
    if (digest !== digestOf(changes)) throw changedMeanwhile(changes[0]?.file ?? 'The file');
    return apply();
  };
}

/** What the command line and the dashboard ask about one project's hosts. Each answer reads the files afresh. */
export class HostViews {
  constructor(
    readonly machine: Machine,
    /** Where tools are known from. Without it they are known only by the names given. */
    private readonly store?: Store,
    private readonly hostIds: readonly HostId[] = HOST_IDS,
  ) {}

  hosts(session?: Session): Host[] {
    return discover(this.machine, session, this.hostIds);
  }

  listings(): ListingOf {
    return this.store ? storedListings(this.store, this.machine) : NO_LISTINGS;
  }

  overview(session?: Session): Overview {
    const hosts = this.hosts(session);
    return {
      project: this.machine.project,
      home: this.machine.home,
      servers: hosts.flatMap(({ definitions }) => definitions.map(rowOf)),
      findings: checkHosts(hosts, toolNamesFrom(this.listings())),
      files: hosts.flatMap(({ id, survey }) =>
        [...survey.looked].map(([path, exists]) => ({ host: id, path, exists })),
      ),
    };
  }

  grid(server: string, session?: Session, scope?: GridScope): Grid {
    return gridFor(this.hosts(session), server, this.listings(), scope);
  }

  totals(session?: Session): HostTotal[] {
    const listingOf = this.listings();
    return this.hosts(session).flatMap((host) => totalFor(host, listingOf) ?? []);
  }

  rules(gate: RuleGate, choices: ToolChoice[]): Proposal<RulesView> {
    const host = readHost(hostOfGate(gate), this.machine);
    const { snippets, changes, notes } = planRules(host, gate, choices);
    const preview = { gate, snippets, ...previewOf(host, changes, notes) };
    return { preview, apply: guarded(changes, () => applyChanges(changes)) };
  }

  wrapping(action: WrapAction, server: string): Proposal {
    const hosts = this.hosts();
    const recorded = hosts.map((host) => ({
      ...host,
      definitions: host.definitions.filter(({ launch }) => recordedBy(launch)),
    }));
    // A wrapped entry can be unwrapped even while another definition wins over it.
    const wrapped = action === 'unwrap' ? definitionsNamed(recorded, server) : [];
    const definition = onlyDefinition(wrapped.length > 0 ? wrapped : definitionsNamed(hosts, server), server);
    const host = hosts.find(({ id }) => id === definition.host) as Host;
    const plan = (action === 'wrap' ? planWrap : planUnwrap)(host, definition);
    return { preview: previewOf(host, plan.changes, plan.notes), apply: guarded(plan.changes, plan.apply) };
  }

  /** `saved` is the config of one of Loupe's own servers; otherwise the name is a discovered one's. */
  exported(server: string, to: HostId, saved?: ServerConfig): ExportedEntry {
    if (saved) return exportEntry(to, this.machine, server, launchOfConfig(server, saved));
    const { name, launch, reason, file } = onlyDefinition(definitionsNamed(this.hosts(), server), server);
    if (!launch) throw new LoupeError('invalid-input', reason, `Correct its entry in ${file.path}.`);
    return exportEntry(to, this.machine, name, serverBehind(launch));
  }
}
