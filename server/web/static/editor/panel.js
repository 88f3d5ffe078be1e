// What stands beside the open segment: its changes, its matches and its terms.

import { api, byId, element } from "../api.js";
import { showDiff } from "../diff.js";
import { cellsOf, showCells, textOf } from "./cells.js";
import { termText } from "./rows.js";

const ORIGINS = {
  mt: "the MT",
  memory: "the match",
  copy: "the source",
  human: "the finished text",
  unknown: "the file's draft",
};
const nothing = (text) => element("li", { class: "muted small" }, text);

export class Panel {
  #matches = [];
  #asked = 0;

  constructor(bench) {
    this.bench = bench;
  }

  showChanges(start, cells) {
    byId("changes-title").textContent = start ? `Changes to ${ORIGINS[start.origin]}` : "Changes";
    showDiff(byId("changes"), textOf(start ? cellsOf(start.target) : cells), textOf(cells));
  }

  showTer(ter) {
    byId("ter").textContent = ter == null ? "TER –" : `TER ${ter.toFixed(1)}`;
  }

  showTerms(terms) {
    const { source_lang, target_lang } = this.bench.state;
    const distinct = new Map(terms.map((term) => [term.source, term]));
    const items = [...distinct.values()].map((term) => {
      const insert = () => this.bench.visit.field.insert([...term.targets[0]]);
      const attributes = {
        class: "quiet small",
        title: "Insert",
        lang: target_lang,
        dir: "auto",
        onclick: insert,
      };
      return element(
        "li",
        { class: "row" },
        element("span", { class: "term", lang: source_lang, dir: "auto" }, term.source),
        element(
          term.targets.length ? "button" : "span",
          term.targets.length ? attributes : { class: "muted small" },
          termText(term),
        ),
      );
    });
    byId("terms").replaceChildren(...(items.length ? items : [nothing("None in this segment.")]));
  }

  clearMatches() {
    this.#asked++;
    this.#matches = [];
    byId("matches").replaceChildren();
  }

  async showMatches(visit) {
    const turn = ++this.#asked;
    const answer = await api("GET", `${visit.url}/matches`).catch(() => null);
    if (turn !== this.#asked) return;
    this.#matches = answer?.matches ?? [];
    const items = this.#matches.map((match, index) => this.#matchItem(visit, match, index));
    const none = answer ? "The memory has nothing similar yet." : "The server cannot be reached.";
    byId("matches").replaceChildren(...(items.length ? items : [nothing(none)]));
  }

  takeMatch(index) {
    if (this.#matches[index]) this.bench.visit.field.replaceAll(cellsOf(this.#matches[index].target));
  }

  #matchItem(visit, match, index) {
    const { source_lang, target_lang } = this.bench.state;
    const use = {
      class: "quiet small",
      "aria-label": `Use match ${index + 1}`,
      onclick: () => this.takeMatch(index),
    };
    return element(
      "li",
      {},
      element(
        "div",
        { class: "row small muted" },
        element(
          "span",
          { class: `badge ${match.score >= 85 ? "good" : "info"}` },
          `${Math.floor(match.score)}%`,
        ),
        element("span", { dir: "auto" }, match.memory),
        visit.field.editable && element("button", use, `Use  Ctrl+${index + 1}`),
      ),
      showDiff(
        element("div", { class: "text muted", lang: source_lang, dir: "auto" }),
        match.source,
        textOf(visit.source),
      ),
      showCells(element("div", { class: "text", lang: target_lang, dir: "auto" }), cellsOf(match.target)),
    );
  }
}
