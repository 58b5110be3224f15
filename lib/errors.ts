export type ErrorCode =
  | 'usage'
  | 'invalid-input'
  | 'not-found'
  | 'conflict'
  | 'connection'
  | 'timeout'
  | 'cancelled'
  | 'sign-in'
  | 'consent'
  | 'rpc'
  | 'limit'
  | 'storage'
  | 'internal';

/** A failure as plain data, which can cross a worker, a bundle or the API. */
export interface Problem {
  code: ErrorCode;
  /** The cause, in a sentence. */
  message: string;
  /** What the user can do next. */
  hint?: string;
}

/** An expected failure: shown as its message and hint, never as a stack trace. */
export class LoupeError extends Error implements Problem {
  override readonly name = 'LoupeError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }

  static from(problem: Problem): LoupeError {
    return new LoupeError(problem.code, problem.message, problem.hint);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function toProblem(error: unknown): Problem {
  if (error instanceof LoupeError) return { code: error.code, message: error.message, hint: error.hint };
  return { code: 'internal', message: messageOf(error) };
}
