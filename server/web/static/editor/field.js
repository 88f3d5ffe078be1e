// The field that a translation is typed in. The browser handles plain typing and input methods;
// whatever touches a tag or a mark, and all pasting and undoing, is done here on the cells.

import { element } from "../api.js";
import {
  cellsOf,
  isTag,
  missingTags,
  partsOf,
  pointAt,
  readCells,
  sameCell,
  sameCells,
  selectedIn,
  showCells,
  spanOf,
  take,
  textOf,
} from "./cells.js";

const WITH_TAGS = "application/x-tashih-cells";
const PAUSE_MS = 700;

export class Field {
  cells = [];
  isComposing = false;
  #marks = [];
  #selection = [0, 0];
  #undone = [];
  #done = [];
  #typedAt = 0;

  /** `source` has the tags that may stand in it. `onChange` is told of each change that a person makes. */
  constructor({ source, lang, label, editable, onChange }) {
    Object.assign(this, { source, editable, onChange });
    this.element = element("div", {
      class: "field text",
      role: "textbox",
      "aria-label": label,
      "aria-multiline": "true",
      "aria-readonly": String(!editable),
      contenteditable: String(editable),
      tabindex: "0",
      dir: "auto",
      lang,
      onkeydown: (event) => this.#stepOverTag(event),
      onbeforeinput: (event) => this.#beforeInput(event),
      oninput: () => this.isComposing || this.#readTyped(),
      oncompositionstart: () => this.#compose(true),
      oncompositionend: () => this.#compose(false),
      oncopy: (event) => this.#copy(event),
      oncut: (event) => this.#copy(event) && this.insert([]),
      onpaste: (event) => this.#paste(event),
      ondragstart: (event) => event.preventDefault(),
      onblur: () => this.selection,
    });
  }

  /** Where it was last, if the focus has gone elsewhere. */
  get selection() {
    return (this.#selection = selectedIn(this.element) ?? this.#selection);
  }

  get isRightToLeft() {
    return getComputedStyle(this.element).direction === "rtl";
  }

  /** With a caret, the two ends of a selection, or neither. */
  focus(...span) {
    const [start, end = start] = span.length ? span : this.#selection;
    this.element.focus({ preventScroll: true });
    this.#selection = [start, end];
    getSelection().setBaseAndExtent(...pointAt(this.element, start), ...pointAt(this.element, end));
  }

  /** A text that nobody typed here, so there is nothing to undo. */
  set(cells, marks = []) {
    const [start, end] = this.selection;
    const caret = start === this.cells.length ? cells.length : Math.min(end, cells.length);
    [this.cells, this.#marks, this.#done, this.#undone] = [cells, marks, [], []];
    showCells(this.element, cells, marks);
    if (document.activeElement === this.element) this.focus(caret);
    else this.#selection = [caret, caret];
  }

  /** A tag that already stands elsewhere moves here, and one that the source lacks is left out. */
  insert(added, [start, end] = this.selection, isTyping = false) {
    if (!this.editable) return;
    const room = this.source.filter(isTag);
    added = added.filter((cell) => !isTag(cell) || take(room, cell));
    const stays = (cell) => !isTag(cell) || !added.some((one) => sameCell(cell, one)) || take(room, cell);
    const before = [...this.cells.slice(0, start).filter(stays), ...added];
    this.#change([...before, ...this.cells.slice(end).filter(stays)], isTyping);
    this.#show(before.length);
    this.onChange();
  }

  replaceAll(cells) {
    this.insert(cells, [0, this.cells.length]);
  }

  /** The first that is missing. With a selection, a pair goes round it. */
  insertMissingTag(tag = missingTags(this.source, this.cells)[0]) {
    if (!tag) return;
    const [start, end] = this.selection;
    const closing = missingTags(this.source, this.cells).find((one) => one.tag === `</${tag.tag.slice(1)}`);
    if (closing && start < end) this.insert([tag, ...this.cells.slice(start, end), closing]);
    else this.insert([tag], [end, end]);
  }

  undo() {
    this.#travel(this.#done, this.#undone);
  }

  redo() {
    this.#travel(this.#undone, this.#done);
  }

  #travel(from, to) {
    if (from.length === 0) return;
    to.push({ cells: this.cells, marks: this.#marks, caret: this.selection[1] });
    const { cells, marks, caret } = from.pop();
    [this.cells, this.#marks, this.#typedAt] = [cells, marks, 0];
    this.#show(caret);
    this.onChange();
  }

  /** Left to itself, the browser takes two steps beside some tags and none beside others. */
  #stepOverTag(event) {
    const rightwards = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!rightwards || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const step = this.isRightToLeft ? -rightwards : rightwards;
    const [start, end] = this.selection;
    const from = getSelection().direction === "backward" ? start : end;
    if (!isTag(this.cells[step > 0 ? from : from - 1]) || (start < end && !event.shiftKey)) return;
    event.preventDefault();
    getSelection()[event.shiftKey ? "extend" : "collapse"](...pointAt(this.element, from + step));
  }

  #beforeInput(event) {
    const type = event.inputType;
    if (this.isComposing || type.includes("Composition")) return;
    const [start, end] = this.#spanFor(event);
    const isTyping = type === "insertText" || type.startsWith("deleteContent");
    const isPlain =
      this.cells.slice(Math.max(start - 1, 0), end + 1).every((cell) => !isTag(cell) && cell !== "\n") &&
      !this.#marks.some((mark) => mark.start <= end && start <= mark.end);
    if (isTyping && isPlain && !event.data?.includes("\n")) return;
    event.preventDefault();
    if (type === "historyUndo") this.undo();
    else if (type === "historyRedo") this.redo();
    else if (type === "insertLineBreak") this.insert(["\n"]);
    else if (type.startsWith("delete")) start < end && this.insert([], [start, end], isTyping);
    else if (event.data || event.dataTransfer) {
      this.insert(typedCells(event.data ?? event.dataTransfer.getData("text/plain")), [start, end], isTyping);
    }
  }

  /** What the input replaces. The browser knows how much of a letter with marks a key deletes. */
  #spanFor(event) {
    const [start, end] = this.selection;
    if (start === end && event.inputType === "deleteContentBackward" && isTag(this.cells[start - 1]))
      return [start - 1, end];
    if (start === end && event.inputType === "deleteContentForward" && isTag(this.cells[end]))
      return [start, end + 1];
    return spanOf(this.element, event.getTargetRanges()[0]) ?? [start, end];
  }

  #compose(isComposing) {
    this.isComposing = isComposing;
    if (!isComposing) this.#readTyped();
  }

  #readTyped() {
    const [cells, marks] = [readCells(this.element), this.#marks.length];
    if (sameCells(cells, this.cells)) return;
    this.#change(cells, true);
    // Only if it must, since drawing it again disturbs an input method.
    if (this.#marks.length < marks) this.#show(this.selection[1]);
    this.onChange();
  }

  #change(cells, isTyping) {
    const old = this.cells;
    let start = 0;
    let kept = 0;
    while (start < Math.min(old.length, cells.length) && sameCell(old[start], cells[start])) start++;
    while (
      kept < Math.min(old.length, cells.length) - start &&
      sameCell(old.at(-1 - kept), cells.at(-1 - kept))
    )
      kept++;
    if (!isTyping || performance.now() - this.#typedAt > PAUSE_MS || this.#done.length === 0) {
      this.#done.push({ cells: old, marks: this.#marks, caret: old.length - kept });
    }
    this.#typedAt = isTyping ? performance.now() : 0;
    this.#undone = [];
    const shift = cells.length - old.length;
    this.#marks = this.#marks.flatMap((mark) => {
      if (mark.start > old.length - kept)
        return [{ ...mark, start: mark.start + shift, end: mark.end + shift }];
      return mark.end < start ? [mark] : [];
    });
    this.cells = cells;
  }

  #show(caret) {
    showCells(this.element, this.cells, this.#marks);
    this.focus(caret);
  }

  #copy(event) {
    const cells = this.cells.slice(...this.selection);
    if (cells.length === 0) return false;
    event.preventDefault();
    event.clipboardData.setData("text/plain", textOf(cells));
    event.clipboardData.setData(WITH_TAGS, JSON.stringify(partsOf(cells)));
    return true;
  }

  #paste(event) {
    event.preventDefault();
    const own = event.clipboardData.getData(WITH_TAGS);
    const cells = own ? cellsOf(JSON.parse(own)) : typedCells(event.clipboardData.getData("text/plain"));
    if (cells.length) this.insert(this.source.includes("\n") || own ? cells : onOneLine(cells));
  }
}

const typedCells = (text) => [...text.toWellFormed().replace(/\r\n?/g, "\n")];

const onOneLine = (cells) => [
  ...cells
    .join("")
    .replace(/^\n+|\n+$/g, "")
    .replace(/\s*\n\s*/g, " "),
];
