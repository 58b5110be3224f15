/** A time limit that stands still while the user is being asked something. */
export class RunClock {
  #timer: NodeJS.Timeout | undefined;
  #runningSince = 0;
  #pauses = 0;
  #isStopped = false;

  constructor(
    private remainingMs: number,
    private readonly onExpiry: () => void,
  ) {}

  start(): void {
    if (this.#isStopped) return;
    this.#runningSince = performance.now();
    this.#timer = setTimeout(this.onExpiry, this.remainingMs);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async pausedFor<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#pauses++ === 0) {
      clearTimeout(this.#timer);
      this.remainingMs -= performance.now() - this.#runningSince;
    }
    try {
      return await work();
    } finally {
      if (--this.#pauses === 0) this.start();
    }
  }
}
