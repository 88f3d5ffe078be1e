// Helps the forms of the memory pages, all of which also work without it.

for (const input of document.querySelectorAll("input[data-most-bytes]")) {
  // A browser that is cut off while sending shows no answer, so the size is checked before.
  input.addEventListener("change", () => {
    const files = [...input.files];
    const size = files.reduce((sum, file) => sum + file.size + 1024, 1024);
    const isTooLarge = size > Number(input.dataset.mostBytes);
    const message = isTooLarge ? `${files.map((file) => file.name).join(", ")}: ${input.dataset.tooLarge}` : "";
    input.setCustomValidity(message);
    Object.assign(input.form.querySelector("[role=alert]"), { textContent: message, hidden: !isTooLarge });
  });
}

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}

for (const form of document.querySelectorAll("form[data-question]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.question) || event.preventDefault());
}

const newMemory = document.getElementById("new-memory");

/** A reference is of the same pair. */
function offerReferences() {
  const pair = newMemory.elements.pair.value.trim().toLowerCase();
  const choices = [...newMemory.querySelectorAll("[data-pair]")];
  for (const choice of choices) choice.hidden = choice.control.disabled = choice.dataset.pair.toLowerCase() !== pair;
  newMemory.querySelector("fieldset").hidden = choices.every((choice) => choice.hidden);
}

if (newMemory) {
  newMemory.elements.pair.addEventListener("input", offerReferences);
  offerReferences();
}
