import { LoupeError } from '../../errors';
import { DEFAULT_MODEL, type ModelId } from '../models';

/** Every number that a host applies to tools and results. A limit that is absent does not exist. */
export interface HostLimits {
  /** What a deferred tool costs until it is loaded: its own name, or only its server's. */
  deferral?: 'tool-names' | 'server-names';
  /** Whether a server's instructions reach the model at the start. */
  sendsInstructions?: boolean;
  /** Whether a server's `alwaysLoad: false` overrides its tools' own wishes. */
  serverCanDefer?: boolean;
  /** Whether a root `anyOf`, `oneOf` or `allOf` is merged into one object, or costs the tool its place. */
  flattensRootUnions?: boolean;
  nameChars?: number;
  /** The server's and the tool's own names together. */
  rawNameChars?: number;
  toolsPerServer?: number;
  descriptionChars?: number;
  deferredDescriptionChars?: number;
  instructionChars?: number;
  instructionBytes?: number;
  /** A schema over this is stripped, pass by pass, until it fits. */
  schemaBytes?: number;
  resultWarningTokens?: number;
  /** Over either of these, a result goes to a file and the model gets its path. */
  resultTokens?: number;
  resultChars?: number;
  /** The most that a tool's `anthropic/maxResultSizeChars` may ask for. */
  declaredResultChars?: number;
  /** An error over `errorChars` keeps `errorKeptChars`, half from each end. */
  errorChars?: number;
  errorKeptChars?: number;
  /** A result over this loses its middle. */
  resultBytes?: number;
}

export interface HostProfile {
  label: string;
  defaultModel: ModelId;
  /** Oldest first. Each row changes only what it names, from that version on. */
  versions: Array<[since: string, changes: HostLimits]>;
}

export const HOST_PROFILES = {
  api: { label: 'Model API', defaultModel: DEFAULT_MODEL, versions: [] },
  'claude-code': {
    label: 'Claude Code',
    defaultModel: DEFAULT_MODEL,
    versions: [
      [
        '0',
        {
          deferral: 'tool-names',
          sendsInstructions: true,
          nameChars: 128,
          descriptionChars: 2048,
          deferredDescriptionChars: 2048,
          instructionChars: 2048,
          resultWarningTokens: 10_000,
          resultTokens: 25_000,
          resultChars: 50_000,
          declaredResultChars: 500_000,
          errorChars: 11_000,
          errorKeptChars: 10_000,
        },
      ],
      ['2.1.195', { flattensRootUnions: true }],
      ['2.1.287', { serverCanDefer: true }],
      ['2.1.295', { deferredDescriptionChars: 16_384 }],
      ['2.1.296', { descriptionChars: 4096, instructionChars: 4096 }],
    ],
  },
  codex: {
    label: 'Codex',
    defaultModel: 'gpt-5',
    versions: [
      [
        '0',
        {
          deferral: 'server-names',
          sendsInstructions: true,
          nameChars: 64,
          toolsPerServer: 1024,
          instructionBytes: 512 * 1024,
          schemaBytes: 5000,
          resultBytes: 48_000,
        },
      ],
      ['0.156', { nameChars: 128 }],
      // The limit was raised at some version up to this one.
      ['0.172', { toolsPerServer: 2048 }],
    ],
  },
  cursor: {
    label: 'Cursor',
    defaultModel: DEFAULT_MODEL,
    versions: [['0', { deferral: 'tool-names', rawNameChars: 60 }]],
  },
} satisfies Record<string, HostProfile>;

export type ProfileId = keyof typeof HOST_PROFILES;

export const PROFILE_IDS = Object.keys(HOST_PROFILES) as ProfileId[];

function isAtLeast(version: string, since: string): boolean {
  const parts = version.split('.');
  for (const [index, needed] of since.split('.').entries()) {
    const difference = Number.parseInt(parts[index] ?? '0', 10) - Number(needed);
    if (difference !== 0) return difference > 0;
  }
  return true;
}

/** A host's limits at one version, or at the newest known. */
export function hostLimits(host: ProfileId, version?: string): HostLimits {
  if (version !== undefined && !/^\d+(\.\d+)*([-+].*)?$/.test(version))
    throw new LoupeError(
      'usage',
      `"${version}" is not a version.`,
      'Write it as the host prints it, such as 2.1.294.',
    );
  const { versions }: HostProfile = HOST_PROFILES[host];
  const rows = versions.filter(([since]) => version === undefined || isAtLeast(version, since));
  return Object.assign({}, ...rows.map(([, changes]) => changes));
}

/** The strictest cut of any host's version. */
export const LONG_DESCRIPTION_CHARS: number = hostLimits('claude-code', '0').descriptionChars ?? Infinity;
