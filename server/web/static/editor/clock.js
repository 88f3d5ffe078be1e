// The seconds of work on each segment. A minute without a key or a click is a break, and does not count.

const BREAK_MS = 60_000;

export class Clock {
  #spent = new Map();
  #position = null;
  #lastSign = performance.now();

  constructor() {
    for (const type of ["keydown", "pointerdown", "input"]) addEventListener(type, () => this.#tick(), true);
  }

  turnTo(position) {
    this.#tick();
    this.#position = position;
  }

  /** Those that have not been taken before. */
  take(position) {
    this.#tick();
    const milliseconds = this.#spent.get(position) ?? 0;
    this.#spent.delete(position);
    return Math.round(milliseconds) / 1000;
  }

  #tick() {
    const gap = performance.now() - this.#lastSign;
    this.#lastSign += gap;
    if (gap < BREAK_MS) this.#spent.set(this.#position, (this.#spent.get(this.#position) ?? 0) + gap);
  }
}
