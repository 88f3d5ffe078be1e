// The concordance, and adding a term.

import { api, byId, element, toast } from "../api.js";
import { showCells } from "./cells.js";

export class Lookups {
  #asked = 0;

  constructor(bench) {
    this.bench = bench;
    const { source_lang, target_lang, memory } = bench.state;
    this.named = { source_lang, target_lang, memory };
    byId("concordance-form").addEventListener("submit", (event) => (event.preventDefault(), this.#search()));
    byId("add-term")?.addEventListener("click", () => this.askForTerm());
    byId("term-form").addEventListener(
      "submit",
      (event) => event.submitter?.value !== "cancel" && this.#addTerm(event),
    );
  }

  /** With nothing selected, the words can be typed. */
  searchSelection() {
    const [input, selected] = [byId("concordance-form").q, getSelection().toString().trim()];
    if (selected && document.activeElement !== input) {
      input.value = selected;
      this.#search();
    } else input.select();
  }

  askForTerm() {
    if (!this.bench.may.write) return;
    // The browser tells of a new selection only after a quick key.
    this.bench.visit?.followSelection();
    const form = byId("term-form");
    form.source.value = this.bench.visit?.selected.source ?? "";
    form.elements.target.value = this.bench.visit?.selected.target ?? "";
    byId("term-error").hidden = true;
    byId("term").showModal();
    (form.source.value ? form.elements.target : form.source).select();
  }

  async #addTerm(event) {
    event.preventDefault();
    const { source, target } = Object.fromEntries(new FormData(event.target));
    try {
      const { added } = await api("POST", "/api/v1/terms", { ...this.named, terms: [{ source, target }] });
      byId("term").close();
      toast(added ? "The term has been added." : "The glossary has that term already.");
      this.bench.termsChanged();
    } catch (error) {
      Object.assign(byId("term-error"), { hidden: false, textContent: error.message });
    }
  }

  async #search() {
    const [q, list, turn] = [byId("concordance-form").q.value.trim(), byId("concordance"), ++this.#asked];
    if (!q) return list.replaceChildren();
    const answer = await api(
      "GET",
      `/api/v1/concordance?${new URLSearchParams({ ...this.named, q, limit: 20 })}`,
    ).catch((error) => error);
    if (turn !== this.#asked) return;
    const side = (text, hits, lang, kind) =>
      showCells(
        element("div", { class: kind, lang, dir: "auto" }),
        [...text],
        hits.map(([start, end]) => ({ start, end, kind: "hit" })),
      );
    const items = (answer.entries ?? []).map((entry) =>
      element(
        "li",
        {},
        side(entry.source, entry.source_hits, this.named.source_lang, "text muted"),
        side(entry.target, entry.target_hits, this.named.target_lang, "text"),
      ),
    );
    const note =
      answer.message ??
      (answer.more ? "There are more on the memory's page." : items.length ? "" : "Nothing was found.");
    list.replaceChildren(...items, ...(note ? [element("li", { class: "muted small" }, note)] : []));
    list.parentElement.scrollIntoView({ block: "nearest" });
  }
}
