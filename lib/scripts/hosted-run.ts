import { LoupeError } from '../errors';
import { onShutdown } from '../runtime/shutdown';
import type { ConsentAnswer, ConsentQuestion } from './permissions';
import { type RunOptions, ScriptRun } from './run';

interface OpenQuestion extends ConsentQuestion {
  /** Counts from 1, so that an answer to one call can never allow the next. */
  id: number;
  settle: (answer: ConsentAnswer) => void;
}

/** A run in the dashboard's process. It outlives the page that began it, and any page can answer its questions. */
export class HostedRun {
  readonly source: string;
  readonly script: ScriptRun;
  /** Settles when its trace is stored. */
  readonly ended: Promise<void>;
  /** Calls are admitted one at a time, so there is never a second. */
  question: OpenQuestion | undefined;
  #questionCount = 0;

  constructor(private readonly options: Omit<RunOptions, 'askConsent'>) {
    this.source = options.source;
    this.script = new ScriptRun({
      ...options,
      askConsent: (question, signal) => this.#ask(question, signal),
    });
    const stopListening = onShutdown(() => {
      this.script.cancel();
      return this.ended;
    }, 0);
    this.ended = this.script.done
      .then(() => options.trace.end())
      // The writer reports a store that does not work.
      .catch(() => {})
      .finally(stopListening);
  }

  requireQuestion(id: number): OpenQuestion {
    if (this.question?.id === id) return this.question;
    throw new LoupeError('not-found', 'The script is no longer waiting for this answer.');
  }

  #ask(question: ConsentQuestion, signal: AbortSignal): Promise<ConsentAnswer> {
    if (signal.aborted) return Promise.resolve('no');
    return new Promise((resolve) => {
      const refuse = (): void => settle('no');
      const settle = (answer: ConsentAnswer): void => {
        signal.removeEventListener('abort', refuse);
        this.question = undefined;
        this.options.onChange?.();
        resolve(answer);
      };
      signal.addEventListener('abort', refuse);
      this.question = { ...question, id: ++this.#questionCount, settle };
      this.options.onChange?.();
    });
  }
}
