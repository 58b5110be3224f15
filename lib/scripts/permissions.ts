import { type Consent, isAllowed } from '../connections/consent';
import type { BoundServer, BoundTool } from './bindings/catalog';
import { keysOf } from './bindings/names';

export interface ConsentQuestion {
  server: string;
  tool: string;
  argumentsJson: string;
}

/** `run` and `no` hold for this tool until the run ends. */
export const CONSENT_ANSWERS = ['once', 'run', 'no'] as const;
export type ConsentAnswer = (typeof CONSENT_ANSWERS)[number];

/** `signal` fires when the run has ended. */
export type AskConsent = (question: ConsentQuestion, signal: AbortSignal) => Promise<ConsentAnswer>;

/** A rule may spell a tool as its server does, or as a script does. */
export function consentCovers(
  consent: Consent,
  server: string,
  tool: BoundTool,
  serverCount: number,
): boolean {
  return keysOf(tool).some((key) => isAllowed(consent, server, key, serverCount));
}

/** The `--allow` rules that match no tool, which are likely slips. */
export function idleRules({ allowed }: Consent, servers: BoundServer[], serverCount: number): string[] {
  const covers = (rule: string): boolean =>
    servers.some(({ name, tools }) =>
      tools.some((tool) => consentCovers({ all: false, allowed: [rule] }, name, tool, serverCount)),
    );
  return allowed.filter((rule) => !covers(rule));
}

/** Decides each call of one run: by what was allowed beforehand, and otherwise by asking. */
export class Permissions {
  readonly #decided = new Map<BoundTool, boolean>();

  constructor(
    private readonly consent: Consent,
    private readonly serverCount: number,
    private readonly ask?: (question: ConsentQuestion) => Promise<ConsentAnswer>,
  ) {}

  async allows(server: string, tool: BoundTool, argumentsJson: string): Promise<boolean> {
    if (consentCovers(this.consent, server, tool, this.serverCount)) return true;
    const decided = this.#decided.get(tool);
    if (decided !== undefined || !this.ask) return decided ?? false;
    const answer = await this.ask({ server, tool: tool.name, argumentsJson }).catch(() => 'no');
    if (answer !== 'once') this.#decided.set(tool, answer === 'run');
    return answer !== 'no';
  }
}
