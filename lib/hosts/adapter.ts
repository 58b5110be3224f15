import type { PricingOptions } from '../cost/pricing';
import type { JsonObject } from '../json/value';
import type { ConfigFile } from './files/config-file';
import type { KeyPath } from './files/outline';
import type { Launch } from './launch';
import type { GateId, HostId, Judgement, Place, Scope, ServerState, Session, Verdict } from './model';
import type { Survey } from './survey';

export interface Status {
  state: ServerState;
  reason: string;
  /** The setting or the other definition that brought the state about. */
  cause?: Place;
}

/** One server as one file defines it. */
export interface Definition extends Status {
  /** `host:scope:name`, numbered where that is not enough. */
  id: string;
  host: HostId;
  name: string;
  scope: Scope;
  /** The plugin or subagent that brings it. */
  owner?: string;
  /** Its file is of a kind that is shared through version control. */
  isShared: boolean;
  /** The entry as the host sees it, which for Codex is merged from several files. */
  entry: JsonObject;
  path: KeyPath;
  file: ConfigFile;
  /** The file that supplies a key of the entry. */
  fileOf(key: KeyPath): ConfigFile;
  /** Its keys are merged into a higher definition, rather than replaced by it. */
  isMerged?: boolean;
  /** For a project server, whether the user has let it run, even where another state hides that. */
  approval?: Status;
  launch?: Launch;
  /** Whether a command gets the host's whole environment, and what the host adds to it. */
  inheritsEnv: boolean;
  hostEnv?: Record<string, string>;
  timeoutMs?: number;
}

export function placeOf(definition: Definition, key: KeyPath = []): Place {
  return definition.fileOf(key).placeOf([...definition.path, ...key]);
}

/** The parts of a listed tool that hosts look at. */
export interface ToolFacts {
  name: string;
  annotations?: JsonObject;
  meta?: JsonObject;
  /** Only its name is known, since its server has not been listed. */
  isUnlisted?: boolean;
}

/** A permission rule as written. */
export interface ToolRule {
  text: string;
  place: Place;
  /** It holds tools back, so a typo in it lets them through. */
  restricts: boolean;
  couldCover(server: string): boolean;
  covers(server: string, tool: string): boolean;
}

export type Ruling = Omit<Judgement, 'modelName'>;

export interface Gate {
  rules: ToolRule[];
  /** For a host that has no cost profile to name its tools. */
  modelName?(server: string, tool: string): string;
  /** The verdict for a tool of a connected server. */
  judge(server: string, tool: ToolFacts): Ruling;
}

export function ruling(
  verdict: Verdict,
  reason: string,
  decider?: { text: string; place: Place },
  caveats: string[] = [],
): Ruling {
  const { file = null, line = null } = decider?.place ?? {};
  return { verdict, rule: decider?.text ?? null, file, line, reason, caveats };
}

export interface Loading {
  options: PricingOptions;
  summary: string;
}

export interface HostReading {
  gates: Partial<Record<GateId, Gate>>;
  /** Absent for a host whose way of loading tools is not known. */
  loading?: Loading;
}

/** Reads one host's files, telling the survey of each definition and finding. It starts nothing. */
export type ReadHost = (survey: Survey, session: Session) => HostReading;
