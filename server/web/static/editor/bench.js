// The editor as a whole: which segment is open, and what happens when one changes.

import { api, toast } from "../api.js";
import { selectedIn } from "./cells.js";
import { Clock } from "./clock.js";
import { settleConflict } from "./conflict.js";
import { Filters } from "./filters.js";
import { LocalCopies } from "./local_copies.js";
import { Lookups } from "./lookups.js";
import { Outbox } from "./outbox.js";
import { Panel } from "./panel.js";
import { emptyRow, showRow } from "./rows.js";
import { Segments } from "./segments.js";
import { showProgress, showSaving, showTrouble } from "./status.js";
import { VirtualList } from "./virtual_list.js";
import { Visit } from "./visit.js";

const ATTENTION_PAUSE_MS = 250;
const SETTLING_MS = 60;

export class Bench {
  visit = null;
  clock = new Clock();
  #opened = 0;
  #attention;
  #settling;
  /** The timer that ends a busy server's Retry-After. */
  #resting;

  constructor(opening) {
    const { id } = opening.document;
    const url = `/api/v1/documents/${id}`;
    Object.assign(this, { may: opening.may, pageUrl: `/documents/${id}` });
    this.segments = new Segments(url, opening, {
      onRow: (position) => this.#rowCame(position),
      onState: (state) => this.#stateCame(state),
      onError: (error) => this.#lookFailed(error),
    });
    this.outbox = new Outbox(url, new LocalCopies(opening.user, opening.document), {
      onSaved: (row, change) => this.#saved(row, change),
      onConflict: (position) => (this.paint(position), this.settle(position)),
      onRefused: (change, error) => this.#refused(change, error),
      onStatus: () => showSaving(this.outbox),
    });
    const canvas = document.getElementById("segments");
    this.list = new VirtualList(canvas.parentElement, canvas, {
      create: (position) => this.#newRow(position),
      onView: (positions) => (this.segments.want(positions), this.#attendSoon()),
    });
    canvas.addEventListener("click", (event) => this.#clicked(event));
    [this.panel, this.filters, this.lookups] = [new Panel(this), new Filters(this), new Lookups(this)];
  }

  get state() {
    return this.segments.state;
  }

  async start() {
    showProgress(this.state);
    showSaving(this.outbox);
    this.list.setKeys(Array.from({ length: this.state.size }, (_, index) => index + 1));
    await this.open(
      Math.min(
        this.state.cursor ?? this.list.keys.find((key) => this.rowAt(key)?.state !== "locked") ?? 1,
        this.state.size,
      ),
    );
    this.outbox.send();
    this.segments.expectChanges();
    this.segments.follow();
  }

  /** The server's segment, under what is still on its way there. */
  rowAt(position) {
    const [row, change] = [this.segments.get(position), this.outbox.latest(position)];
    if (!row || !change) return row;
    const state = this.outbox.held.get(position) ? "conflict" : change.state;
    const start = change.start.target.length ? change.start : null;
    return {
      ...row,
      state,
      start,
      target: change.target,
      version: change.id,
      uncertain: [],
      warnings: [],
      confidence: null,
    };
  }

  paint(position) {
    const [view, row] = [this.list.rowOf(position), this.rowAt(position)];
    if (view && row) showRow(view, row, this.visit?.position === position);
  }

  /** `caret` is where it goes; null leaves the focus where it is. */
  async open(position, caret = Infinity) {
    const turn = ++this.#opened;
    if (!this.list.has(position)) return;
    // Without a wait where the segment is here, so that the next key lands in it.
    if (!this.segments.get(position) && !((await this.segments.load(position)) && turn === this.#opened))
      return;
    if (this.visit?.position !== position) {
      this.#close();
      this.list.pin(position);
      this.visit = new Visit(this, position, this.list.rowOf(position));
      this.clock.turnTo(position);
      this.panel.showTerms(this.rowAt(position).terms);
      this.#consultSoon(true);
    }
    this.list.reveal(position);
    if (caret !== null) this.visit.field.focus(Math.min(caret, this.visit.field.cells.length));
    this.settle(position);
  }

  /** To the next segment of the list that is not locked. Gives whether there is one. */
  step(direction) {
    const { keys } = this.list;
    let index = this.list.indexOf(this.visit?.position ?? 0) + direction;
    while (this.may.write && this.rowAt(keys[index])?.state === "locked") index += direction;
    if (keys[index]) this.open(keys[index]);
    return Boolean(keys[index]);
  }

  confirm(state) {
    if (!this.visit) return;
    if (this.outbox.held.get(this.visit.position)) return void this.settle(this.visit.position);
    if (this.visit.confirm(state) && !this.step(1)) toast("That was the last segment.", "info");
  }

  /** The open segment stays in a list that changes by itself. */
  async show(positions, isByItself) {
    const open = this.visit?.position;
    if (open && !positions.includes(open)) {
      if (isByItself) positions = [...positions, open].sort((one, other) => one - other);
      else this.#close();
    }
    this.list.setKeys(positions);
    if (!isByItself || !this.visit) await this.open(this.visit?.position ?? positions[0], null);
  }

  termsChanged() {
    this.segments.outdateAll();
    this.visit?.recheck();
    this.#consultSoon(false);
  }

  async settle(position) {
    const theirs = this.outbox.held.get(position);
    if (!theirs || document.querySelector("dialog[open]")) return;
    const choice = await settleConflict(this.outbox.latest(position), theirs);
    if (choice === undefined) return;
    const mine = this.outbox.withdraw(position);
    if (choice) this.outbox.add({ ...mine, ...choice, base: theirs.version });
    this.segments.accept(theirs);
    if (this.visit?.position === position) this.visit.adopt();
    else if (choice?.target) await this.open(position);
    this.paint(position);
    this.settle([...this.outbox.held].find(([, other]) => other)?.[0]);
  }

  #close() {
    const { visit } = this;
    if (!visit) return;
    visit.close();
    this.visit = null;
    this.paint(visit.position);
  }

  #newRow(position) {
    const [view, row] = [emptyRow(position, this.state), this.rowAt(position)];
    if (row) showRow(view, row, false);
    return view;
  }

  #clicked({ target }) {
    const view = target.closest(".segment");
    if (!view || view === this.visit?.view || !target.isConnected || target.closest("button")) return;
    const inTarget = selectedIn(view.querySelector(".target"));
    const isSelecting = !getSelection().isCollapsed && !inTarget;
    this.open(Number(view.dataset.position), isSelecting ? null : (inTarget?.[1] ?? Infinity));
    if (inTarget && this.visit?.view === view) this.visit.field.focus(...inTarget);
    this.visit?.followSelection();
  }

  #rowCame(position) {
    this.paint(position);
    if (this.visit?.position !== position) return;
    this.visit.notice(this.segments.get(position));
    this.panel.showTerms(this.segments.get(position).terms);
  }

  #stateCame(state) {
    showProgress(state);
    this.filters.follow(state);
    if (this.outbox.trouble && this.outbox.trouble.status < 500) this.outbox.send();
  }

  #lookFailed({ status }) {
    if (status === 401)
      showTrouble("You are signed out. Reload the page to sign in; nothing that you typed is lost.", "warn");
    if (status === 404) showTrouble("This document has been removed, or is not open to you now.", "warn");
  }

  #saved(row, change) {
    this.segments.accept(row);
    if (change.state === "edited") return;
    if (row.notice) toast(`Segment ${row.position}: ${row.notice}`, "info");
    this.segments.expectChanges();
    this.#consultSoon(false);
  }

  #refused(change, error) {
    toast(
      `Segment ${change.position} is not ${change.state === "edited" ? "saved" : change.state}. ${error.message}`,
      "bad",
    );
    this.paint(change.position);
  }

  /** For the open segment, once the keys rest: its matches, and its suggestion by all that is known now. */
  #consultSoon(isNew) {
    if (isNew) this.panel.clearMatches();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      const { visit } = this;
      if (!visit) return;
      this.panel.showMatches(visit);
      this.#attendSoon();
      this.#refresh(visit);
    }, SETTLING_MS);
  }

  async #refresh(visit, isRetry = false) {
    if (this.#resting || !this.may.write) return;
    if (!["empty", "suggested"].includes(this.rowAt(visit.position).state)) return;
    try {
      this.segments.accept(await api("POST", `${visit.url}/refresh`));
    } catch ({ detail, restMs }) {
      if (!detail?.busy || this.#resting) return;
      if (!isRetry) toast("The server is busy, so suggestions may come late. Edits are still saved.", "info");
      this.#resting = setTimeout(() => {
        this.#resting = null;
        if (this.visit) this.#refresh(this.visit, true);
      }, restMs);
    }
  }

  /** Tells the server which suggestions are wanted first. They can do without it, so a failure is let be. */
  #attendSoon() {
    clearTimeout(this.#attention);
    this.#attention = setTimeout(() => {
      if (!this.may.write || !this.visit) return;
      const body = { cursor: this.visit.position, in_view: this.list.shown.slice(0, 200) };
      api("POST", `${this.pageUrl}/attention`, body).then(
        () => this.segments.expectChanges(),
        () => {},
      );
    }, ATTENTION_PAUSE_MS);
  }
}
