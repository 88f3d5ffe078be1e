// Correcting an entry in its row.

import { api, element, toast } from "./api.js";

function correct(row, opener) {
  const cell = row.querySelector("[data-target]");
  if (cell.querySelector("textarea")) return cell.querySelector("textarea").focus();
  const [shown, before] = [[...cell.childNodes], cell.textContent];
  const field = element("textarea", { "aria-label": "Corrected translation", dir: "auto", required: true }, before);
  const failure = element("p", { class: "notice bad small", role: "alert", lang: "en", hidden: true });
  const saver = element("button", { class: "primary small" }, "Save");

  function close(nodes) {
    cell.replaceChildren(...nodes);
    opener.focus();
  }

  async function save(event) {
    event.preventDefault();
    if (field.value === before) return close(shown);
    saver.disabled = true;
    try {
      const saved = await api("POST", row.dataset.correct, { target: field.value });
      close(saved.runs.map(([kind, run]) => (kind === "tag" ? element("span", { class: "memory-tag" }, run) : run)));
      showCorrected(row, saved);
    } catch (error) {
      Object.assign(failure, { textContent: `Not saved: ${error.message}`, hidden: false });
      saver.disabled = false;
      field.focus();
    }
  }

  function onkeydown(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") close(shown);
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) saver.click();
  }

  const buttons = element(
    "div",
    { class: "row", lang: "en", dir: "ltr" },
    saver,
    element("button", { type: "button", class: "quiet small", onclick: () => close(shown) }, "Cancel"),
    element("span", { class: "small muted" }, element("kbd", {}, "Ctrl+Enter"), " saves"),
  );
  cell.replaceChildren(element("form", { class: "stack", onsubmit: save, onkeydown }, field, failure, buttons));
  field.focus();
  field.setSelectionRange(before.length, before.length);
}

function showCorrected(row, saved) {
  row.dataset.correct = saved.correct;
  row.querySelector(".memory-actions a").href = saved.forget;
  row
    .querySelector("[data-origin]")
    .replaceChildren(element("span", { class: "badge accent" }, "corrected"), element("div", {}, saved.author));
  toast("Corrected. Suggestions use it from now on.");
}

for (const row of document.querySelectorAll("tr[data-correct]")) {
  const opener = row.querySelector(".memory-actions button");
  opener.addEventListener("click", () => correct(row, opener));
}
