// One stay in a segment: its field, and what has been typed there.

import { api, element, toast } from "../api.js";
import { cellsOf, chip, missingTags, partsOf, sameCells, selectedIn, textOf } from "./cells.js";
import { Completion } from "./completion.js";
import { Field } from "./field.js";
import { flash, uncertainMarks, warningList } from "./rows.js";

const CHECK_PAUSE_MS = 150;
const WARNING_PAUSE_MS = 1000;
const NO_START = { target: [], origin: "mt" };

export class Visit {
  /** The last words that were selected on each side. */
  selected = { source: "", target: "" };
  #base;
  #start;
  #checks = 0;
  #timer;
  #tags = element("span", { class: "missing" });
  #warnings = element("ul", { class: "warnings" });
  #news = element("p", { class: "notice warn small", role: "alert", hidden: true });

  constructor(bench, position, view) {
    Object.assign(this, { bench, position, view, url: `${bench.pageUrl}/segments/${position}` });
    const row = bench.rowAt(position);
    this.source = cellsOf(row.source);
    this.field = new Field({
      source: this.source,
      lang: bench.state.target_lang,
      label: `Translation of segment ${position}`,
      editable: bench.may.write && row.state !== "locked",
      onChange: () => this.#typed(),
    });
    const hint = element(
      "span",
      { class: "hint", hidden: true },
      element("kbd", {}, "Tab"),
      element("span", { dir: "auto" }),
    );
    this.completion = new Completion(this.field, hint, `${this.url}/completion`);
    this.field.element.classList.add("target");
    const tools =
      this.field.editable && element("div", { class: "tools" }, this.#tags, hint, this.#buttons());
    view.classList.add("open");
    view.querySelector(".work").replaceChildren(this.field.element, this.#warnings, this.#news, tools || "");
    this.adopt();
  }

  get start() {
    return this.#start && cellsOf(this.#start.target);
  }

  close() {
    this.field.element.blur();
    clearTimeout(this.#timer);
    this.#checks++;
    this.completion.dismiss();
    this.view.classList.remove("open");
    const { lang, dir } = this.field.element;
    this.view.querySelector(".work").replaceChildren(element("div", { class: "target text", lang, dir }));
  }

  /** Shows the segment as it now stands. */
  adopt() {
    const row = this.bench.rowAt(this.position);
    [this.#base, this.#start, this.#news.hidden] = [row.version, row.start, true];
    if (!sameCells(cellsOf(row.target), this.field.cells)) {
      if (this.field.cells.length) flash(this.field.element);
      this.field.set(cellsOf(row.target), uncertainMarks(row));
    }
    this.#warnings.replaceChildren(...warningList(row.warnings));
    this.#showChanges(false);
  }

  /** A better suggestion is taken while nothing has been typed. Another person's text is only announced. */
  notice(row) {
    if (this.bench.outbox.latest(this.position) || this.field.isComposing) return;
    if (row.version === this.#base || !this.field.editable) {
      const isOurs = ["edited", "confirmed", "reviewed"].includes(row.state) && this.field.editable;
      if (!isOurs && !sameCells(cellsOf(row.target), this.field.cells)) this.adopt();
      else if (JSON.stringify(row.start) !== JSON.stringify(this.#start)) {
        this.#start = row.start;
        this.#showChanges(false);
      }
    } else if (this.#news.hidden) {
      const show = element(
        "button",
        { class: "small", onclick: () => (this.adopt(), this.field.focus()) },
        "Show it",
      );
      this.#news.replaceChildren(`${row.author ?? "Somebody"} has changed this segment. `, show);
      this.#news.hidden = false;
    }
  }

  recheck() {
    this.#showChanges(true);
  }

  followSelection() {
    this.completion.followCaret();
    const sides = {
      source: [this.view.querySelector(".source"), this.source],
      target: [this.field.element, this.field.cells],
    };
    for (const [side, [container, cells]] of Object.entries(sides)) {
      const text = textOf(cells.slice(...(selectedIn(container) ?? [0, 0]))).trim();
      if (text) this.selected[side] = text;
    }
  }

  /** Whether it was fit to be confirmed. */
  confirm(state) {
    if (!this.field.editable) return true;
    const missing = missingTags(this.source, this.field.cells);
    if (!textOf(this.field.cells).trim()) toast("There is nothing to confirm yet.", "warn");
    else if (missing.length)
      toast("A tag is missing. F8 inserts it at the caret, or round the selection.", "warn");
    else {
      this.#save(state);
      return true;
    }
    return false;
  }

  #typed() {
    this.#save("edited");
    this.completion.update();
    this.#showChanges(true);
  }

  #save(state) {
    const { position, bench } = this;
    const [target, start] = [partsOf(this.field.cells), this.#start ?? NO_START];
    this.#base = bench.outbox.add({
      position,
      base: this.#base,
      target,
      start,
      state,
      seconds: bench.clock.take(position),
    });
    bench.paint(position);
  }

  #showChanges(wasTyped) {
    const missing = this.field.cells.length ? missingTags(this.source, this.field.cells) : [];
    const button = (tag) =>
      element(
        "button",
        { class: "quiet", title: "Insert", onclick: () => this.field.insertMissingTag(tag) },
        chip(tag),
      );
    this.#tags.replaceChildren(...(missing.length ? [element("kbd", {}, "F8"), ...missing.map(button)] : []));
    this.bench.panel.showChanges(this.#start, this.field.cells);
    clearTimeout(this.#timer);
    const turn = ++this.#checks;
    if (this.#start && sameCells(this.start, this.field.cells) && !wasTyped)
      return this.bench.panel.showTer(0);
    if (!wasTyped) this.bench.panel.showTer(null);
    this.#timer = setTimeout(() => this.#check(turn), CHECK_PAUSE_MS);
  }

  async #check(turn) {
    const body = { target: partsOf(this.field.cells), start: this.#start?.target };
    const answer = await api("POST", `${this.url}/check`, body).catch(() => null);
    if (turn !== this.#checks) return;
    this.bench.panel.showTer(answer?.ter);
    if (!answer) return;
    // Half a sentence lacks many things, so new warnings wait until the typing has stopped.
    const wait = answer.warnings.length > this.#warnings.childElementCount ? WARNING_PAUSE_MS : 0;
    this.#timer = setTimeout(() => this.#warnings.replaceChildren(...warningList(answer.warnings)), wait);
  }

  #buttons() {
    const button = (label, title, kind, state) =>
      element("button", { class: `small ${kind}`, title, onclick: () => this.bench.confirm(state) }, label);
    return element(
      "span",
      { class: "confirming" },
      this.bench.may.review && button("Reviewed", "Ctrl+Shift+Enter", "quiet", "reviewed"),
      button("Confirm", "Ctrl+Enter", "primary", "confirmed"),
    );
  }
}
