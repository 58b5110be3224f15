// The words that the library, the command line and the page share. Nothing here touches a file.

export const HOST_LABELS = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  'claude-desktop': 'Claude Desktop',
  vscode: 'VS Code',
  'gemini-cli': 'Gemini CLI',
} as const;
export type HostId = keyof typeof HOST_LABELS;
export const HOST_IDS = Object.keys(HOST_LABELS) as HostId[];

/** A gate decides whether a tool may run. Cursor has two: its editor and its CLI keep separate rules. */
export type GateId = HostId | 'cursor-cli';
export const GATE_LABELS: Record<GateId, string> = { ...HOST_LABELS, 'cursor-cli': 'Cursor CLI' };
export const GATE_IDS = HOST_IDS.flatMap((host): GateId[] =>
  host === 'cursor' ? [host, 'cursor-cli'] : [host],
);

export function hostOfGate(gate: GateId): HostId {
  return gate === 'cursor-cli' ? 'cursor' : gate;
}

export const RULE_GATES = ['claude-code', 'codex', 'cursor', 'cursor-cli'] as const;
export type RuleGate = (typeof RULE_GATES)[number];

const SCOPES = ['managed', 'local', 'project', 'user', 'plugin', 'subagent'] as const;
export type Scope = (typeof SCOPES)[number];

export type ServerState = 'active' | 'pending' | 'rejected' | 'off' | 'blocked' | 'shadowed' | 'invalid';

export interface Place {
  file: string;
  line: number;
}

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const FINDING_RULES = {
  'unreadable-file': 'error',
  'refused-syntax': 'error',
  'byte-order-mark': 'warning',
  'invalid-entry': 'error',
  'url-without-type': 'error',
  'unsupported-transport': 'error',
  'deprecated-transport': 'warning',
  'duplicate-name': 'warning',
  'awkward-name': 'warning',
  'literal-secret': 'error',
  'never-read': 'error',
  'ignored-key': 'warning',
  'stray-whitespace': 'warning',
  'missing-variable': 'warning',
  'blanked-variable': 'warning',
  'unexpanded-variable': 'warning',
  'discarded-rule': 'warning',
  'unmatched-rule': 'warning',
  'unknown-server': 'warning',
  'loads-unasked': 'warning',
  'uncertain-winner': 'warning',
  'stale-recording': 'warning',
  'broken-recorder': 'error',
} as const satisfies Record<string, Severity>;
export type FindingRule = keyof typeof FINDING_RULES;

export interface HostFinding extends Place {
  host: HostId;
  rule: FindingRule;
  severity: Severity;
  server?: string;
  message: string;
  hint: string;
}

export type Verdict = 'allow' | 'ask' | 'deny' | 'hidden' | 'classifier' | 'off' | 'unknown';

export interface Judgement {
  verdict: Verdict;
  /** The tool's name as the model sees it, where the host's form is known. */
  modelName: string | null;
  /** The rule or setting that decided, as written. Null when a default did. */
  rule: string | null;
  file: string | null;
  line: number | null;
  reason: string;
  /** What could change the verdict without showing in the files. */
  caveats: string[];
}

export const CLAUDE_MODES = [
  'default',
  'acceptEdits',
  'plan',
  'auto',
  'dontAsk',
  'bypassPermissions',
] as const;
export const CURSOR_RUN_MODES = ['allowlist', 'auto-review', 'run-everything'] as const;

/** How the host is run: the part of a verdict that no file holds. */
export interface Session {
  /** Claude Code's permission mode; otherwise the one in its settings. */
  mode?: (typeof CLAUDE_MODES)[number];
  runMode?: (typeof CURSOR_RUN_MODES)[number];
  /** Nobody can answer a prompt, as in `claude -p` and `codex exec`. */
  headless?: boolean;
  /** Codex's `--profile`. */
  profile?: string;
}

export const CHOICES = ['allow', 'ask', 'deny'] as const;
export type Choice = (typeof CHOICES)[number];

export interface ToolChoice {
  server: string;
  tool: string;
  choice: Choice;
}

/** A path from the project or from `~`, where it lies inside one of them. */
export function shortPath({ project, home }: { project: string; home: string }, path: string): string {
  const isInside = (folder: string): boolean =>
    folder !== '' && path.startsWith(folder) && /[\\/]/.test(path[folder.length] ?? '');
  if (project !== home && isInside(project)) return path.slice(project.length + 1);
  return isInside(home) ? `~${path.slice(home.length)}` : path;
}

export const LOWER_BOUND_NOTE =
  "Each total is a lower bound: account-level connectors, and Codex's and Cursor's plugins, are in none of these files.";
