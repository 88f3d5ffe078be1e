// Starts the editor.

import { byId } from "../api.js";
import { Bench } from "./bench.js";
import { download } from "./download.js";
import { listenToKeys } from "./keys.js";

const bench = new Bench(JSON.parse(byId("opening").textContent));

async function downloadAll(button, notes) {
  button.disabled = true;
  await bench.outbox.send();
  await download(bench.state, bench.outbox.size, notes);
  button.disabled = false;
}

async function goTo(event) {
  event.preventDefault();
  const position = Math.min(event.target.position.valueAsNumber, bench.state.size);
  event.target.reset();
  if (!bench.list.has(position)) await bench.filters.clear();
  bench.open(position);
}

listenToKeys(bench);
byId("download").addEventListener("click", ({ target }) => downloadAll(target, true));
byId("deliver")?.addEventListener("click", ({ target }) => downloadAll(target, false));
byId("help").addEventListener("click", () => byId("shortcuts").showModal());
byId("go-to").addEventListener("submit", goTo);
byId("clear-filters").addEventListener("click", () =>
  bench.filters.clear().then(() => bench.visit?.field.focus()),
);
document.addEventListener("selectionchange", () => bench.visit?.followSelection());
document.addEventListener("visibilitychange", () => bench.outbox.send());
addEventListener("online", () => bench.outbox.send());
addEventListener(
  "beforeunload",
  (event) => bench.outbox.size && !bench.outbox.isKeptLocally && event.preventDefault(),
);
bench.start();
