// How a segment looks in the list.

import { element } from "../api.js";
import { cellsOf, showCells } from "./cells.js";

const BADGES = {
  locked: ["Locked", ""],
  empty: ["Waiting", ""],
  repeated: ["Repeated", "info"],
  draft: ["From file", ""],
  rejected: ["Rejected", "bad"],
  edited: ["Edited", "warn"],
  confirmed: ["✓ Confirmed", "good"],
  reviewed: ["✓✓ Reviewed", "good"],
  conflict: ["Conflict", "bad"],
  mt: ["MT", "accent"],
  memory: ["Memory", "info"],
  copy: ["Copy", ""],
};

export function emptyRow(position, { source_lang, target_lang }) {
  return element(
    "div",
    { class: "segment", role: "listitem", "data-position": position, "aria-busy": "true" },
    element("span", { class: "position" }, String(position)),
    element("div", { class: "source text", lang: source_lang, dir: "auto" }),
    element(
      "div",
      { class: "work" },
      element("div", { class: "target text", lang: target_lang, dir: "auto" }),
    ),
    element("div", { class: "status" }),
  );
}

export const uncertainMarks = (row) =>
  row.uncertain.map(([start, end]) => ({ start, end, kind: "uncertain", title: "Uncertain" }));

export const termText = (term) =>
  [...term.targets, ...term.deprecated.map((barred) => `never ${barred}`)].join(", ");

export const warningList = (warnings) => warnings.map((warning) => element("li", { dir: "auto" }, warning));

/** The target of the open segment is its field's business. */
export function showRow(view, row, isOpen) {
  const [, source, work, status] = view.children;
  view.removeAttribute("aria-busy");
  view.dataset.state = row.state;
  // Drawing it again would undo a selection.
  const terms = JSON.stringify(row.terms);
  if (source.shownTerms !== terms) {
    const marks = row.terms.map((term) => ({
      start: term.span[0],
      end: term.span[1],
      kind: "term",
      title: termText(term),
    }));
    showCells(source, cellsOf(row.source), marks).shownTerms = terms;
  }
  status.replaceChildren(badge(row));
  if (isOpen) return;
  const [target] = work.children;
  const text = target.textContent;
  work.replaceChildren(showCells(target, cellsOf(row.target), uncertainMarks(row)));
  if (row.warnings.length) work.append(element("ul", { class: "warnings" }, warningList(row.warnings)));
  if (text && text !== target.textContent) flash(target);
}

/** Shows that a text has changed by itself. */
export function flash(view) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  view.classList.add("renewed");
  view.addEventListener("animationend", () => view.classList.remove("renewed"), { once: true });
}

function badge(row) {
  const [label, kind] = BADGES[row.state === "suggested" ? row.start?.origin : row.state] ?? BADGES.draft;
  const confidence = row.confidence == null ? "" : ` ${Math.round(100 * row.confidence)}%`;
  const title = confidence ? "The mean confidence of its words" : row.author;
  return element("span", { class: `badge ${kind}`, title }, label + confidence);
}
