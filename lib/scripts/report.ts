import type { ModelId } from '../cost/models';
import { formatShare } from '../cost/wording';
import { formatCount, plural } from '../format';
import type { LimitName } from './limits';

// What a run reports. The page imports this too.

export interface ScriptDiagnostic {
  kind: 'syntax' | 'type';
  /** Both count from 1. */
  line: number;
  column: number;
  /** Offsets into the script. */
  start: number;
  end: number;
  message: string;
}

/**
 * `confirmed`: the server answered that it was done. `failed`: it was not sent, or the server said no.
 * `unknown`: it was sent and not answered, so it may have had its effect.
 */
export type CallOutcome = 'confirmed' | 'failed' | 'unknown';

export interface ScriptCall {
  /** Counts from 1, in the order that the script made them. */
  number: number;
  server: string;
  tool: string;
  /** The script's line that made it. */
  line?: number;
  /** The start of its arguments. */
  preview: string;
  outcome: CallOutcome | 'running';
  /** Why it was not sent, if it was not. */
  heldBack?: 'not-allowed' | 'invalid-arguments' | 'script-ended';
  message?: string;
  /** Its request in the run's trace. */
  seq?: number;
  durationMs?: number;
  /** Its arguments and its result, which a model would otherwise write and read. */
  tokens: number;
}

export interface ScriptLog {
  level: 'log' | 'info' | 'warn' | 'error' | 'debug';
  text: string;
}

export interface ScriptFailure {
  kind: 'syntax' | 'type' | 'thrown' | 'limit' | 'stalled' | 'cancelled' | 'internal';
  message: string;
  line?: number;
  limit?: LimitName;
  /** The call whose error the script did not catch. */
  call?: number;
}

export interface RunTokens {
  model: ModelId;
  /** Every call's arguments and result: what calling the tools directly would cost. */
  direct: number;
  /** `direct`, less what the script put out. */
  kept: number;
  /** The four parts below, which a model would write or read. */
  seen: number;
  script: number;
  logs: number;
  errors: number;
  returned: number;
}

export interface RunReport {
  traceId: string;
  status: 'running' | 'returned' | 'failed';
  /** The return value as JSON, absent if it was `undefined`. */
  returnedJson?: string;
  failure?: ScriptFailure;
  diagnostics: ScriptDiagnostic[];
  logs: ScriptLog[];
  calls: ScriptCall[];
  durationMs: number;
  tokens?: RunTokens;
}

/** Such as `3 calls: 2 confirmed, 1 unknown`. */
export function summariseCalls(calls: ScriptCall[]): string {
  if (calls.length === 0) return 'No calls';
  const counts = (['confirmed', 'failed', 'unknown', 'running'] as const).flatMap((outcome) => {
    const count = calls.filter((call) => call.outcome === outcome).length;
    return count === 0 ? [] : `${formatCount(count)} ${outcome}`;
  });
  return `${plural(calls.length, 'call')}: ${counts.join(', ')}`;
}

/** Why a run failed, with a line for each error. */
export function failureLines({ failure, diagnostics }: Pick<RunReport, 'failure' | 'diagnostics'>): string[] {
  if (diagnostics.length > 0)
    return diagnostics.map(
      ({ kind, line, column, message }) =>
        `${kind === 'syntax' ? 'Syntax' : 'Type'} error at line ${line}, column ${column}: ${message}`,
    );
  if (!failure) return [];
  return [failure.line === undefined ? failure.message : `Error at line ${failure.line}: ${failure.message}`];
}

/** What a model would see, as a share of what direct calls would cost. */
export function seenShare({ seen, direct }: RunTokens): string | undefined {
  return direct === 0 ? undefined : formatShare(seen / direct);
}

/** Such as `script 120, logs 0, errors 0, returned 14`. */
export function describeSeen(tokens: RunTokens): string {
  const parts = ['script', 'logs', 'errors', 'returned'] as const;
  return parts.map((part) => `${part} ${formatCount(tokens[part])}`).join(', ');
}

/** A returned string as it is, and any other value as JSON. */
export function returnedText(returnedJson: string): string {
  return returnedJson.startsWith('"') ? JSON.parse(returnedJson) : returnedJson;
}
