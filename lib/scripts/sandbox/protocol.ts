import type { ScriptLimits } from '../limits';
import type { CallOutcome, ScriptFailure, ScriptLog } from '../report';

// All that crosses the sandbox's boundary. Values travel as JSON text.

interface NameTable {
  name: string;
  keys: string[];
}

export interface SandboxSetup {
  source: string;
  servers: Array<NameTable & { tools: NameTable[] }>;
  limits: ScriptLimits;
}

export interface CallRequest {
  number: number;
  server: string;
  tool: string;
  argumentsJson: string;
  line?: number;
}

export type CallAnswer = { number: number } & ({ json: string } | { error: string; outcome: CallOutcome });

export type FromSandbox =
  | { type: 'started' }
  | ({ type: 'call' } & CallRequest)
  | ({ type: 'log' } & ScriptLog)
  /** Calls that the script did not await may still be open. */
  | { type: 'returned'; json?: string }
  | { type: 'finished' }
  | { type: 'failed'; failure: ScriptFailure };
