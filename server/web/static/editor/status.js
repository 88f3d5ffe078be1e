// The head of the editor: how far the document has come, and whether all is saved.

import { byId } from "../api.js";

const count = (number) => number.toLocaleString("en");

function showBar(id, value, max, text) {
  Object.assign(byId(id).querySelector("progress"), { max: Math.max(max, 1), value });
  byId(id).querySelector("span").textContent = text;
}

export function showProgress({ counts, size, reading, fault, notice }) {
  const open = size - counts.locked;
  const [filled, finished] = [open - counts.empty, counts.confirmed + counts.reviewed];
  showBar("confirmed", finished, open, `${count(finished)} of ${count(open)} confirmed`);
  showBar(
    "filled",
    filled,
    open,
    reading ? `Reading: ${count(size)} so far` : `Translating: ${count(filled)} of ${count(open)}`,
  );
  byId("filled").hidden = !reading && counts.empty === 0;
  if (fault) showTrouble(`The rest cannot be read, so it cannot be downloaded. ${fault}`, "bad");
  else showTrouble(counts.empty > 0 && notice, "info");
}

export function showTrouble(message, kind) {
  const notice = byId("trouble");
  if (notice.textContent !== (message || "")) notice.textContent = message || "";
  Object.assign(notice, { hidden: !message, className: `notice ${kind}` });
}

export function showSaving({ size, held, trouble, isKeptLocally }) {
  const where = isKeptLocally ? "kept in this browser" : "keep this page open";
  let [text, kind] = [size ? "Saving…" : "Saved", ""];
  if (trouble) [text, kind] = [`${troubleText(trouble)}: ${count(size)} unsaved, ${where}`, "warn"];
  else if (held.size) [text, kind] = [`Not saved: segment ${[...held.keys()].join(", ")}`, "bad"];
  Object.assign(byId("saving"), { textContent: text, className: `badge ${kind}` });
}

function troubleText({ status }) {
  return (
    { 0: "Offline", 401: "Signed out", 403: "Not allowed; reload", 404: "Not found" }[status] ??
    "The server is busy"
  );
}
