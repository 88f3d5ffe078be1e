// Two texts for one segment. Both are kept until a person chooses.

import { showDiff } from "../diff.js";
import { cellsOf, isTag, partsOf, showCells, textOf } from "./cells.js";

const dialog = document.getElementById("conflict");

/** Gives the change to send on top of theirs, null to take theirs, or undefined if it is left for later. */
export function settleConflict(mine, theirs) {
  const [own, other] = [cellsOf(mine.target), cellsOf(theirs.target)];
  const part = (name) => dialog.querySelector(`[data-part=${name}]`);
  part("title").textContent = `Segment ${theirs.position} was changed by ${theirs.author ?? "somebody else"}`;
  part("state").textContent = ["confirmed", "reviewed"].includes(theirs.state)
    ? theirs.state
    : "not confirmed";
  showCells(part("source"), cellsOf(theirs.source));
  showCells(part("theirs"), other);
  showCells(part("mine"), own);
  showDiff(part("difference"), textOf(other), textOf(own));
  const both = [...own, " ", ...other.filter((cell) => !isTag(cell))];
  const choices = { mine: {}, theirs: null, both: { target: partsOf(both), state: "edited" } };
  dialog.returnValue = "";
  dialog.showModal();
  // Not a button, since the person may be in the middle of typing.
  part("title").focus();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(choices[dialog.returnValue]), { once: true }),
  );
}
