// Which segments the list shows. One that stops fitting stays until the filter is next changed.

import { api, toast } from "../api.js";

const TYPING_PAUSE_MS = 250;
const WHILE_FILLING_MS = 3000;

export class Filters {
  #asked = 0;
  #askedAt = 0;
  #timer;
  #wasFilling = false;

  constructor(bench) {
    Object.assign(this, { bench, form: document.getElementById("filters") });
    this.form.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.apply(), TYPING_PAUSE_MS);
    });
    this.form.addEventListener("submit", async (event) => {
      event.preventDefault();
      await this.apply();
      bench.visit?.field.focus();
    });
  }

  get #wanted() {
    const { text, states, warnings, confidence } = this.form.elements;
    if (!(text.value.trim() || states.value || warnings.checked || confidence.value)) return null;
    return {
      text: text.value,
      states: states.value.split(" ").filter(Boolean),
      warnings: warnings.checked,
      confidence_below: Number(confidence.value) || null,
    };
  }

  clear() {
    this.form.reset();
    return this.apply();
  }

  /** More may fit while the document is read and filled. */
  follow(state) {
    const isFilling = state.reading || state.counts.empty > 0;
    if (!this.#wanted) {
      if (this.bench.list.keys.length !== state.size) this.apply(true);
    } else if (this.#wasFilling && (!isFilling || performance.now() > this.#askedAt + WHILE_FILLING_MS))
      this.apply(true);
    this.#wasFilling = isFilling;
  }

  async apply(quietly = false) {
    clearTimeout(this.#timer);
    const [wanted, turn, { size }] = [this.#wanted, ++this.#asked, this.bench.state];
    this.#askedAt = performance.now();
    let positions = Array.from({ length: size }, (_, index) => index + 1);
    try {
      if (wanted) ({ positions } = await api("POST", `${this.bench.pageUrl}/search`, wanted));
    } catch (error) {
      return quietly || toast(error.message, "bad");
    }
    if (turn !== this.#asked) return;
    const found = `${positions.length.toLocaleString("en")} of ${size.toLocaleString("en")}`;
    document.getElementById("found").textContent = wanted ? found : "";
    await this.bench.show(positions, quietly);
    document.getElementById("none-found").hidden = !wanted || this.bench.list.keys.length > 0;
  }
}
