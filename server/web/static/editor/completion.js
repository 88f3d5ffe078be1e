// Offers the rest of what is being typed: of the sentence at its end, and of the word in its middle.

import { api } from "../api.js";
import { cellsOf, isTag, partsOf, sameCells, textOf } from "./cells.js";

const PAUSE_MS = 180;
const isLetter = (cell) => typeof cell === "string" && /[\p{L}\p{M}\p{N}]/u.test(cell);

export class Completion {
  /** The cells that were typed, followed by those that the model would add. */
  #sentence = [];
  #offered = [];
  #offeredAt = -1;
  #timer;
  #isAsking = false;
  #isWanted = false;

  constructor(field, hint, url) {
    Object.assign(this, { field, hint, url });
  }

  /** After typing. An answer that still fits is used again. */
  update() {
    this.#isWanted = true;
    clearTimeout(this.#timer);
    if (!this.#offer()) this.#timer = setTimeout(() => this.#ask(), PAUSE_MS);
  }

  /** Whether there was one. */
  dismiss() {
    const wasOffered = this.#offered.length > 0;
    this.#isWanted = false;
    this.#show([]);
    return wasOffered;
  }

  followCaret() {
    if (this.#offered.length && this.field.selection.some((at) => at !== this.#offeredAt)) this.dismiss();
  }

  /** Whether there was one. */
  accept(oneWord = false) {
    this.followCaret();
    const rest = this.#offered;
    if (rest.length === 0) return false;
    const wordEnd = rest.findIndex((cell, at) => at > 0 && cell === " ");
    this.field.insert(oneWord && wordEnd > 0 ? rest.slice(0, wordEnd) : rest);
    if (!oneWord) this.dismiss();
    return true;
  }

  /** What stands before the caret, where a completion makes sense. */
  #typed() {
    const { cells, selection, isComposing } = this.field;
    const [start, end] = selection;
    const endsAWord = isLetter(cells[end - 1]) && !isLetter(cells[end]);
    const typed = cells.slice(0, end);
    const fits = this.#isWanted && !isComposing && start === end && (end === cells.length || endsAWord);
    return fits && textOf(typed).trim() ? typed : null;
  }

  /** False if the model has to be asked. */
  #offer() {
    const typed = this.#typed();
    const isKnown = typed && sameCells(typed, this.#sentence.slice(0, typed.length));
    let rest = isKnown ? this.#sentence.slice(typed.length) : [];
    if (isKnown && typed.length < this.field.cells.length) {
      const wordEnd = rest.findIndex((cell) => !isLetter(cell));
      rest = wordEnd < 0 ? rest : rest.slice(0, wordEnd);
    }
    this.#offeredAt = typed?.length;
    this.#show(rest.some((cell) => isTag(cell) || cell.trim()) ? rest : []);
    return isKnown || !typed;
  }

  async #ask() {
    const typed = this.#typed();
    if (!typed || this.#isAsking) return;
    this.#isAsking = true;
    const answer = await api("POST", this.url, { target: partsOf(typed) }).catch(
      // No other is asked for until a busy server wants it.
      ({ restMs }) => new Promise((resolve) => setTimeout(resolve, restMs)),
    );
    this.#isAsking = false;
    if (!answer) return;
    this.#sentence = [...typed, ...cellsOf(answer.rest)];
    if (!this.#offer()) this.#ask();
  }

  #show(rest) {
    this.#offered = rest;
    const text = textOf(rest) || (rest.length ? "…" : "");
    const isAtEnd = this.#offeredAt === this.field.cells.length;
    this.field.element.dataset.completion = isAtEnd ? text : "";
    const begun = textOf(this.field.cells.slice(0, this.#offeredAt)).match(/\S{0,40}$/u)[0];
    this.hint.hidden = rest.length === 0;
    this.hint.lastElementChild.textContent = isAtEnd ? "completes" : begun + text;
  }
}
