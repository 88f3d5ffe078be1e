// The words that differ between two texts.

import { element } from "./api.js";

const PIECE = /[\p{L}\p{M}\p{N}\u200c\u200d]+|\s+|[^]/gu;
const MOST_CELLS = 1_000_000;

/** Fills `into` with `after`, its new words in <ins>, and what it lost of `before` in <del>. */
export function showDiff(into, before, after) {
  const runs = differences(before.match(PIECE) ?? [], after.match(PIECE) ?? []);
  into.replaceChildren(
    ...runs.flatMap(({ same, removed, added }) =>
      [same, removed && element("del", {}, removed), added && element("ins", {}, added)].filter(Boolean),
    ),
  );
  return into;
}

/** Runs of common text, each with the change that follows it. */
function differences(before, after) {
  const runs = [{ same: "", removed: "", added: "" }];
  for (const [kind, piece] of steps(before, after)) {
    const last = runs.at(-1);
    if (kind === "same" && (last.removed || last.added)) runs.push({ same: piece, removed: "", added: "" });
    else last[kind] += piece;
  }
  // A space between two changes reads better as part of one change.
  return runs.reduce((joined, run) => {
    if (joined.length === 0 || run.same.trim() || !(run.removed || run.added)) joined.push(run);
    else for (const side of ["removed", "added"]) joined.at(-1)[side] += run.same + run[side];
    return joined;
  }, []);
}

/** By the longest common subsequence. Texts too long for its table share only their beginning. */
function* steps(before, after) {
  let i = 0;
  while (i < before.length && before[i] === after[i]) yield ["same", before[i++]];
  [before, after] = [before.slice(i), after.slice(i)];
  let j = (i = 0);
  if (before.length * after.length <= MOST_CELLS) {
    const common = commonLengths(before, after);
    while (i < before.length && j < after.length) {
      if (before[i] === after[j]) {
        yield ["same", before[i++]];
        j++;
      } else if (common[i + 1][j] >= common[i][j + 1]) yield ["removed", before[i++]];
      else yield ["added", after[j++]];
    }
  }
  yield ["removed", before.slice(i).join("")];
  yield ["added", after.slice(j).join("")];
}

/** For each two places, how much the rests have in common. A word counts for more than a space. */
function commonLengths(before, after) {
  const common = Array.from({ length: before.length + 1 }, () => new Uint32Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    const worth = before[i].trim() ? 4 : 1;
    for (let j = after.length - 1; j >= 0; j--) {
      const matched = before[i] === after[j] ? common[i + 1][j + 1] + worth : 0;
      common[i][j] = Math.max(matched, common[i + 1][j], common[i][j + 1]);
    }
  }
  return common;
}
