// A segment as a list of cells, each one character or one tag, so that nothing can cut a tag in two.

import { element } from "../api.js";

export const isTag = (cell) => typeof cell === "object";
export const cellsOf = (parts) => parts.flatMap((part) => (isTag(part) ? [part] : [...part]));
export const textOf = (cells) => cells.filter((cell) => !isTag(cell)).join("");
export const sameCell = (one, other) => (isTag(one) ? one.tag === other?.tag : one === other);
export const sameCells = (one, other) =>
  one.length === other.length && one.every((cell, at) => sameCell(cell, other[at]));

export function partsOf(cells) {
  const parts = [];
  for (const cell of cells) {
    if (!isTag(cell) && typeof parts.at(-1) === "string") parts[parts.length - 1] += cell;
    else parts.push(cell);
  }
  return parts;
}

/** The source's tags that the target lacks, in the source's order. */
export function missingTags(source, target) {
  const present = target.filter(isTag);
  return source.filter((cell) => isTag(cell) && !take(present, cell));
}

/** Removes the tag from `tags`, and gives whether it was there. */
export function take(tags, cell) {
  const at = tags.findIndex((tag) => sameCell(tag, cell));
  if (at >= 0) tags.splice(at, 1);
  return at >= 0;
}

const tagsOfChips = new WeakMap();

export function chip(cell) {
  const kind = cell.tag.startsWith("</") ? "closing" : cell.tag.endsWith("/>") ? "single" : "opening";
  const name = cell.tag.replace(/[</>]/g, "");
  // A citation or a footnote's number says more than a name.
  const label =
    kind === "single" && /^[^<{]{1,28}$/.test(cell.code?.trim() ?? "")
      ? cell.code
      : cell.tag.replace(/<|\/?>/g, "");
  const described = { role: "img", "aria-label": `${kind} tag ${name}`, title: cell.code || cell.tag };
  // It has no text of its own, in which the caret would get stuck.
  const made = element("span", {
    class: `chip ${kind}`,
    contenteditable: "false",
    "data-label": label,
    ...described,
  });
  tagsOfChips.set(made, cell);
  return made;
}

/** Each mark is `{start, end, kind, title}`. Of two that overlap, the first is shown. */
export function showCells(into, cells, marks = []) {
  const nodes = (start, end) =>
    partsOf(cells.slice(start, end)).map((part) => (isTag(part) ? chip(part) : part));
  const shown = [];
  let done = 0;
  for (const { start, end, kind, title } of marks.toSorted((one, other) => one.start - other.start)) {
    if (start < done) continue;
    shown.push(...nodes(done, start), element("span", { class: kind, title }, nodes(start, end)));
    done = end;
  }
  // Without it, a last line that is empty has no room for the caret.
  into.replaceChildren(...shown, ...nodes(done), ...(cells.at(-1) === "\n" ? [element("br")] : []));
  return into;
}

function* leaves(node) {
  for (const child of node.childNodes) {
    if (child.nodeType === Node.TEXT_NODE || tagsOfChips.has(child)) yield child;
    else yield* leaves(child);
  }
}

const cellsIn = (leaf) => (tagsOfChips.has(leaf) ? [tagsOfChips.get(leaf)] : [...leaf.data]);

export const readCells = (container) => [...leaves(container)].flatMap(cellsIn);

/** The start and end of a DOM range in cells, or null if it is not in the container. */
export function spanOf(container, range) {
  if (!range || !container.contains(range.startContainer) || !container.contains(range.endContainer))
    return null;
  return [
    offsetOf(container, range.startContainer, range.startOffset),
    offsetOf(container, range.endContainer, range.endOffset),
  ];
}

export const selectedIn = (container) =>
  spanOf(container, getSelection().rangeCount && getSelection().getRangeAt(0));

function offsetOf(container, node, offset) {
  const before = new Range();
  before.setStart(container, 0);
  before.setEnd(node, offset);
  let count = 0;
  for (const leaf of leaves(container)) {
    if (leaf === node && leaf.data !== undefined) return count + [...leaf.data.slice(0, offset)].length;
    if (before.comparePoint(leaf, 0) > 0) break;
    count += cellsIn(leaf).length;
  }
  return count;
}

/** The DOM position after so many cells. */
export function pointAt(container, offset) {
  for (const leaf of leaves(container)) {
    const cells = cellsIn(leaf);
    if (leaf.data !== undefined && offset <= cells.length)
      return [leaf, cells.slice(0, offset).join("").length];
    if (offset === 0) return [leaf.parentNode, [...leaf.parentNode.childNodes].indexOf(leaf)];
    offset -= cells.length;
  }
  return [container, container.childNodes.length];
}
