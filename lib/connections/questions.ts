import { LoupeError } from '../errors';
import type { JsonValue } from '../json/value';
import type { AnswerInput, InputRequest } from './inputs';

export interface Question extends InputRequest {
  id: number;
  /** Who is asking. */
  serverName: string;
  traceId: string;
}

/** The questions that wait for the user, on whichever page they have open, or open later. */
export class Questions {
  readonly #waiting = new Map<
    number,
    { question: Question; settle: (answer: JsonValue | undefined) => void }
  >();
  #lastId = 0;

  constructor(private readonly onChange: () => void) {}

  list(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question);
  }

  askerFor(serverName: string, traceId: string): AnswerInput {
    return (request, signal) =>
      new Promise((resolve, reject) => {
        const id = ++this.#lastId;
        const withdraw = (): void => settle(undefined);
        const settle = (answer: JsonValue | undefined): void => {
          this.#waiting.delete(id);
          signal.removeEventListener('abort', withdraw);
          this.onChange();
          if (answer === undefined) reject(new LoupeError('cancelled', 'The user rejected the request.'));
          else resolve(answer);
        };
        if (signal.aborted) return withdraw();
        signal.addEventListener('abort', withdraw);
        this.#waiting.set(id, { question: { ...request, id, serverName, traceId }, settle });
        this.onChange();
      });
  }

  /** With no answer, the request is rejected. */
  answer(id: number, answer: JsonValue | undefined): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) throw new LoupeError('not-found', 'The server no longer waits for this answer.');
    waiting.settle(answer);
  }
}
