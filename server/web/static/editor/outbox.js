// Drafts and confirmations on their way to the server: kept locally at once, sent in order, and retried.
// Each names the one before it as its base, so the server can tell when somebody else came between.

import { api, ApiError } from "../api.js";

const DRAFT_PAUSE_MS = 600;
const LONGEST_WAIT_MS = 8000;
const PATIENCE_MS = 30_000;

/** Not `crypto.randomUUID`, which a page without TLS does not have. */
function newId() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export class Outbox {
  /** By position: the other person's segment, or null where the server refused ours for another cause. */
  held = new Map();
  /** Why nothing gets through. */
  trouble = null;
  isKeptLocally = true;
  #changes;
  #tried;
  #isSending = false;
  #timer;
  #failures = 0;

  /** The listeners are `onSaved(row, change)`, `onConflict(position)`, `onRefused(change, error)` and `onStatus()`. */
  constructor(url, copies, listeners) {
    Object.assign(this, { url, copies, ...listeners });
    this.#changes = copies.all();
    this.#tried = new Set(this.#changes.map((change) => change.id));
  }

  get size() {
    return this.#changes.length;
  }

  latest(position) {
    return this.#changes.findLast((change) => change.position === position);
  }

  /** Gives its id. A draft that has not left yet is replaced. */
  add({ position, base, seconds, ...fields }) {
    const last = this.latest(position);
    const isReplaced = last?.state === "edited" && !this.#tried.has(last.id);
    if (last) base = isReplaced ? last.base : last.id;
    if (isReplaced) seconds += last.seconds;
    const at = Math.max(Date.now(), (this.#changes.at(-1)?.at ?? 0) + 1);
    const change = { ...fields, id: newId(), position, base, seconds, at };
    this.#changes.push(change);
    this.isKeptLocally = this.copies.keep(change);
    if (isReplaced) this.#remove(last);
    if (this.held.get(position) === null) this.held.delete(position);
    if (!this.trouble) this.#sendIn(change.state === "edited" ? DRAFT_PAUSE_MS : 0);
    this.onStatus();
    return change.id;
  }

  /** Takes back all that waits for this segment, and gives it as one change. */
  withdraw(position) {
    const own = this.#changes.filter((change) => change.position === position);
    own.forEach((change) => this.#remove(change));
    this.held.delete(position);
    this.onStatus();
    return own.length
      ? { ...own.at(-1), seconds: own.reduce((sum, change) => sum + change.seconds, 0) }
      : null;
  }

  /** Ends when all has been sent, or nothing more can be. */
  send() {
    clearTimeout(this.#timer);
    this.#isSending ||= this.#sendAll().finally(() => {
      this.#isSending = false;
      this.onStatus();
    });
    return this.#isSending;
  }

  #sendIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), milliseconds);
  }

  async #sendAll() {
    for (let change; (change = this.#changes.find(({ position }) => !this.held.has(position)));) {
      this.#tried.add(change.id);
      let row;
      try {
        row = await this.#put(change);
      } catch (error) {
        if (this.#isSettled(change, error)) continue;
        this.trouble = error;
        this.#sendIn(Math.max(Math.min(500 * 2 ** this.#failures++, LONGEST_WAIT_MS), error.restMs ?? 0));
        return;
      }
      [this.trouble, this.#failures] = [null, 0];
      this.#remove(change);
      this.onSaved(row, change);
    }
  }

  async #put({ position, at, ...change }) {
    const body = { ...change, seconds_ago: Math.min(Math.max(Date.now() - at, 0) / 1000, 30_000_000) };
    // With keepalive it outlives the page, but may not be large.
    const keepalive = document.hidden && JSON.stringify(body).length < 15_000;
    const row = await api("PUT", `${this.url}/segments/${position}`, body, {
      keepalive,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    // A gateway's own page may come with a 200.
    if (row?.position !== position) throw new ApiError(0, "The server cannot be reached.");
    return row;
  }

  /** Whether the server has given an answer that sending again would not change. */
  #isSettled(change, error) {
    const lacksTheRight = error.status === 403 && change.state === "reviewed";
    if (![400, 409, 413, 422].includes(error.status) && !lacksTheRight) return false;
    this.trouble = null;
    if (error.detail?.segment) {
      this.held.set(change.position, error.detail.segment);
      this.onConflict(change.position);
      return true;
    }
    const next = this.#changes.find((other) => other.base === change.id);
    if (next && change.state === "edited") {
      this.copies.keep(Object.assign(next, { base: change.base, seconds: change.seconds + next.seconds }));
      this.#remove(change);
      return true;
    }
    const refused = { ...change };
    if (change.state === "edited") this.held.set(change.position, null);
    change.state = "edited";
    this.#tried.delete(change.id);
    this.copies.keep(change);
    this.onRefused(refused, error);
    return true;
  }

  #remove(change) {
    this.#changes = this.#changes.filter((other) => other !== change);
    this.#tried.delete(change.id);
    this.copies.drop(change.id);
  }
}
