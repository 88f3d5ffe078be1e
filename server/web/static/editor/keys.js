// The keyboard. The list that people read is in editor.html.

/** Such as `ctrl+shift+enter`. A letter of another script stands for the Latin one on its key. */
function nameOf(event) {
  const isLatin = /^[ -~]+$/.test(event.key) && !event.code.startsWith("Digit");
  const key = isLatin ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift"];
  return [...held.filter(Boolean), key.toLowerCase()].join("+");
}

/** An action that gives false leaves the key to the browser. */
export function listenToKeys(bench) {
  const help = () => document.getElementById("shortcuts").showModal();
  const anywhere = {
    f1: help,
    "ctrl+/": help,
    "ctrl+f": () => bench.filters.form.elements.text.select(),
    "ctrl+g": () => document.getElementById("go-to").position.select(),
    "ctrl+k": () => bench.lookups.searchSelection(),
    "ctrl+e": () => bench.lookups.askForTerm(),
    "ctrl+arrowdown": () => bench.step(1),
    "ctrl+arrowup": () => bench.step(-1),
    escape: () => bench.visit?.completion.dismiss() || bench.visit?.field.focus(),
  };
  const outsideForms = {
    "ctrl+enter": () => bench.confirm("confirmed"),
    "ctrl+shift+enter": () => bench.may.review && bench.confirm("reviewed"),
    "ctrl+home": () => bench.open(bench.list.keys[0]),
    "ctrl+end": () => bench.open(bench.list.keys.at(-1)),
    f8: ({ field }) => field.insertMissingTag(),
    "ctrl+,": ({ field }) => field.insertMissingTag(),
    "ctrl+i": ({ field, source }) => field.replaceAll(source),
    "ctrl+u": ({ field, start }) => start && field.replaceAll(start),
    "ctrl+z": ({ field }) => field.undo(),
    "ctrl+y": ({ field }) => field.redo(),
    "ctrl+shift+z": ({ field }) => field.redo(),
    ...Object.fromEntries(
      [0, 1, 2, 3, 4].map((index) => [`ctrl+${index + 1}`, () => bench.panel.takeMatch(index)]),
    ),
  };
  const inTheField = {
    tab: ({ completion }) => completion.accept(),
    "ctrl+arrowright": (visit) => !visit.field.isRightToLeft && visit.completion.accept(true),
    "ctrl+arrowleft": (visit) => visit.field.isRightToLeft && visit.completion.accept(true),
    arrowdown: ({ field }) => (!field.editable || field.selection[0] === field.cells.length) && bench.step(1),
    arrowup: ({ field }) => (!field.editable || field.selection[1] === 0) && bench.step(-1),
  };
  addEventListener("keydown", (event) => {
    if (event.isComposing || !event.key || document.querySelector("dialog[open]")) return;
    const [name, { visit }] = [nameOf(event), bench];
    const action =
      anywhere[name] ??
      (visit && !event.target.closest("form") ? outsideForms[name] : null) ??
      (event.target === visit?.field.element ? inTheField[name] : null);
    if (!action) return;
    // A key that is held down must not confirm what nobody has read.
    if ((event.repeat && name.endsWith("enter")) || action(visit) !== false) event.preventDefault();
  });
}
