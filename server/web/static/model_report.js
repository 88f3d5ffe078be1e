// Marks what the new model took out of each example, and what it put in.

import { showDiff } from "./diff.js";

for (const example of document.querySelectorAll(".example")) {
  const [before, after] = [".before", ".after"].map((side) => example.querySelector(side));
  const texts = [before.textContent, after.textContent];
  for (const [side, others] of [[before, "ins"], [after, "del"]]) {
    for (const other of showDiff(side, ...texts).querySelectorAll(others)) other.remove();
  }
}
