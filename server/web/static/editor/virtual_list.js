// A long list of rows of any height, of which only those near the view are in the page.

const GUESSED_HEIGHT = 66;
const MARGIN = 500;

export class VirtualList {
  /** Rising whole numbers. */
  keys = [];
  #tops = new Float64Array(1);
  #heights = [];
  #rows = new Map();
  #keysOfRows = new WeakMap();
  #pinned = null;
  #frame = 0;
  #sizes = new ResizeObserver((entries) => this.#resized(entries));

  /** `create` makes the row of a key, and `onView` is told the keys that have rows. */
  constructor(scroller, canvas, { create, onView }) {
    Object.assign(this, { scroller, canvas, create, onView });
    scroller.addEventListener("scroll", () => this.#render(), { passive: true });
    new ResizeObserver(() => this.#renderSoon()).observe(scroller);
  }

  setKeys(keys) {
    this.keys = keys;
    this.#addUp();
    this.#render();
  }

  rowOf(key) {
    return this.#rows.get(key);
  }

  get shown() {
    return [...this.#rows.keys()];
  }

  /** Of the key, or of the next after it. */
  indexOf(key) {
    return firstWhere(this.keys.length, (index) => this.keys[index] >= key);
  }

  has(key) {
    return this.keys[this.indexOf(key)] === key;
  }

  /** Its row stays wherever the list is scrolled, and so keeps the focus. */
  pin(key) {
    this.#pinned = key;
    this.#render();
  }

  /** With room to read on. */
  reveal(key) {
    if (!this.has(key)) return;
    this.#measure([...this.#rows].map(([shown, row]) => [shown, row.offsetHeight]));
    const index = this.indexOf(key);
    const { scrollTop, clientHeight } = this.scroller;
    if (this.#tops[index] < scrollTop || this.#tops[index + 1] > scrollTop + 0.8 * clientHeight) {
      this.scroller.scrollTop = this.#tops[index] - 0.25 * clientHeight;
      this.#render();
    }
  }

  #indexAt(offset) {
    return firstWhere(this.keys.length, (index) => this.#tops[index + 1] > offset);
  }

  #addUp() {
    this.#tops = new Float64Array(this.keys.length + 1);
    this.keys.forEach(
      (key, index) => (this.#tops[index + 1] = this.#tops[index] + (this.#heights[key] ?? GUESSED_HEIGHT)),
    );
    this.canvas.style.height = `${this.#tops.at(-1)}px`;
  }

  #resized(entries) {
    this.#measure(
      entries.map(({ target, borderBoxSize }) => [
        this.#keysOfRows.get(target),
        Math.round(borderBoxSize[0].blockSize),
      ]),
    );
  }

  /** What is being looked at stays where it is, whatever grows above it. */
  #measure(sizes) {
    const changed = sizes.filter(([key, height]) => height && height !== this.#heights[key]);
    if (changed.length === 0) return;
    const { scrollTop, clientHeight } = this.scroller;
    const [first, pinned] = [this.#indexAt(scrollTop), this.indexOf(this.#pinned)];
    const isInView = scrollTop > 0 && pinned >= first && this.#tops[pinned] < scrollTop + clientHeight;
    const anchor = isInView ? pinned : first;
    const wasAtEnd = scrollTop > 0 && scrollTop + clientHeight >= this.scroller.scrollHeight - 1;
    const before = this.#tops[anchor];
    for (const [key, height] of changed) this.#heights[key] = height;
    this.#addUp();
    if (wasAtEnd) this.scroller.scrollTop = this.scroller.scrollHeight;
    else if (this.#tops[anchor] !== before) this.scroller.scrollTop = scrollTop + this.#tops[anchor] - before;
    this.#place();
    this.#renderSoon();
  }

  #renderSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#render());
  }

  #render() {
    const { scrollTop, clientHeight } = this.scroller;
    const wanted = new Set(
      this.keys.slice(
        this.#indexAt(scrollTop - MARGIN),
        this.#indexAt(scrollTop + clientHeight + MARGIN) + 1,
      ),
    );
    if (this.has(this.#pinned)) wanted.add(this.#pinned);
    const gone = this.shown.filter((key) => !wanted.has(key));
    const come = [...wanted].filter((key) => !this.#rows.has(key));
    for (const key of gone) {
      this.#sizes.unobserve(this.#rows.get(key));
      this.#rows.get(key).remove();
      this.#rows.delete(key);
    }
    for (const key of come) this.#add(key);
    this.#place();
    if (gone.length || come.length) this.onView(this.shown);
  }

  /** In reading order, without moving the row that has the focus. */
  #add(key) {
    const row = this.create(key);
    const next = [...this.canvas.children].find((other) => this.#keysOfRows.get(other) > key);
    this.canvas.insertBefore(row, next ?? null);
    this.#rows.set(key, row);
    this.#keysOfRows.set(row, key);
    this.#sizes.observe(row, { box: "border-box" });
  }

  #place() {
    for (const [key, row] of this.#rows) row.style.top = `${this.#tops[this.indexOf(key)]}px`;
  }
}

function firstWhere(length, holds) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
