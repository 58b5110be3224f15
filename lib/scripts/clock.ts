const TICK_MS = 25;

/** A time limit that stands still while the user is being asked something. */
export class RunClock {
  #timer: NodeJS.Timeout | undefined;
  #pauses = 0;
  #isStopped = false;

  /** `isHeld` tells of waits that begin elsewhere, such as a server's own request for input. */
  constructor(
    private remainingMs: number,
    private readonly onExpiry: () => void,
    private readonly isHeld: () => boolean,
  ) {}

  start(): void {
    if (this.#isStopped) return;
    let lastTick = performance.now();
    this.#timer = setInterval(() => {
      const now = performance.now();
      if (this.#pauses === 0 && !this.isHeld()) this.remainingMs -= now - lastTick;
      lastTick = now;
      if (this.remainingMs > 0) return;
      this.stop();
      this.onExpiry();
    }, TICK_MS);
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#timer);
  }

  async pausedFor<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#pauses++;
    try {
      return await work();
    } finally {
      this.#pauses--;
    }
  }
}
