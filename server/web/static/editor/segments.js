// The segments that the server has, as far as they have been looked at, kept up to date.

import { api } from "../api.js";

const BUSY_MS = 400;
const IDLE_MS = 1500;
const LINGER_MS = 5000;
const MOST_AT_ONCE = 200;

export class Segments {
  #rows = new Map();
  #outdated = new Set();
  #wanted = [];
  #isFetching = false;
  #busyUntil = 0;

  /** `onRow` is told a position, `onState` how far the document has come, and `onError` of a failed look. */
  constructor(url, opening, listeners) {
    Object.assign(this, { url, state: opening.document, ...listeners });
    for (const row of opening.segments) this.#rows.set(row.position, row);
  }

  get(position) {
    return this.#rows.get(position);
  }

  /** Answers can overtake each other. */
  accept(row) {
    if (row.revision < this.#rows.get(row.position)?.revision) return;
    this.#rows.set(row.position, row);
    this.onRow(row.position);
  }

  /** These are on the screen. */
  want(positions) {
    this.#wanted = positions;
    this.#fetch();
  }

  async load(position) {
    if (!this.#rows.has(position)) await this.#read([position]);
    return this.get(position);
  }

  outdateAll() {
    this.#outdated = new Set(this.#rows.keys());
    this.#fetch();
  }

  expectChanges() {
    this.#busyUntil = performance.now() + LINGER_MS;
  }

  async follow() {
    for (;;) {
      const isBusy = this.state.reading || performance.now() < this.#busyUntil;
      await new Promise((resolve) => setTimeout(resolve, isBusy ? BUSY_MS : IDLE_MS));
      try {
        if (!document.hidden) await this.look();
      } catch (error) {
        this.onError(error);
      }
    }
  }

  async look() {
    const state = await api("GET", `${this.url}?since=${this.state.revision}`);
    if (state.revision < this.state.revision) return;
    this.state = state;
    for (const position of state.changed) this.#outdated.add(position);
    if (state.changed.length) this.expectChanges();
    this.onState(state);
    this.#fetch();
  }

  /** One request at a time, for what is wanted by then. After a failure the next look tries again. */
  async #fetch() {
    const lacks = (position) =>
      position <= this.state.size && (!this.#rows.has(position) || this.#outdated.has(position));
    const lacking = this.#wanted.filter(lacks);
    if (this.#isFetching || lacking.length === 0) return;
    // Their neighbours come too, since scrolling will soon want them.
    const around = lacking.flatMap((position) => [
      position + lacking.length,
      position - lacking.length,
      position + 20,
    ]);
    const positions = [
      ...new Set([...lacking, ...around.filter((position) => position > 0 && lacks(position))]),
    ];
    this.#isFetching = true;
    const isRead = await this.#read(positions.slice(0, MOST_AT_ONCE));
    this.#isFetching = false;
    if (isRead) this.#fetch();
  }

  async #read(positions) {
    const outdated = positions.filter((position) => this.#outdated.delete(position));
    const answer = await api("GET", `${this.url}/segments?at=${positions}`).catch(() => null);
    if (answer) answer.segments.forEach((row) => this.accept(row));
    else outdated.forEach((position) => this.#outdated.add(position));
    return answer?.segments.length > 0;
  }
}
