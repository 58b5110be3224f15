import type { Worker } from 'node:worker_threads';
import { LoupeError, type Problem } from '../errors';
import { startWorker } from '../runtime/threads';

const KEPT_MISSES = 50;

export interface MockSettings {
  traceId: string;
  port: number;
  isTimed: boolean;
  reusesLast: boolean;
}

export type MockNews =
  | { kind: 'ready'; url: string; callCount: number }
  | { kind: 'failed'; problem: Problem }
  | { kind: 'hit' }
  | { kind: 'miss'; message: string };

export interface MockStatus extends MockSettings {
  /** Absent while the trace is being indexed. */
  url?: string;
  callCount: number;
  hits: number;
  missCount: number;
  /** The newest, first. */
  misses: string[];
}

/** A mock that the dashboard serves, in a thread of its own. */
export class HostedMock {
  readonly status: MockStatus;
  readonly ready: Promise<void>;
  readonly #worker: Worker;

  constructor(settings: MockSettings, onChange: () => void) {
    const status: MockStatus = { ...settings, callCount: 0, hits: 0, missCount: 0, misses: [] };
    this.status = status;
    this.#worker = startWorker('mock', { workerData: settings });
    this.ready = new Promise((resolve, reject) => {
      this.#worker.on('error', reject).on('exit', () => resolve());
      this.#worker.on('message', (news: MockNews) => {
        if (news.kind === 'failed') reject(LoupeError.from(news.problem));
        else if (news.kind === 'hit') status.hits++;
        else if (news.kind === 'miss') {
          status.missCount++;
          status.misses = [news.message, ...status.misses].slice(0, KEPT_MISSES);
        } else {
          Object.assign(status, { url: news.url, callCount: news.callCount });
          resolve();
        }
        onChange();
      });
    });
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}
