// The list of documents: uploading, downloading and forgetting.

import { api, byId, element, toast } from "../api.js";
import { download } from "./download.js";
import { keepOnly, LocalCopies } from "./local_copies.js";

const { user, documents } = JSON.parse(byId("opening").textContent);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

async function upload(form) {
  const [file] = form.file.files;
  if (!file) return form.file.click();
  const chosen = Object.entries({
    name: file.name,
    pair: form.pair.value.trim(),
    memory: form.memory.value,
    replace: form.replace.value,
  });
  say(`Reading ${file.name}…`, "info");
  form.querySelector("fieldset").disabled = true;
  try {
    if (file.size > form.dataset.mostBytes)
      throw new Error(`${file.name}: over the limit of ${form.dataset.mostBytes >> 20} MiB; split it`);
    const { id } = await api(
      "POST",
      `/api/v1/documents?${new URLSearchParams(chosen.filter(([, value]) => value))}`,
      file,
    );
    location.assign(`/documents/${id}`);
  } catch (error) {
    form.querySelector("fieldset").disabled = false;
    askAgain(form, error.message);
  }
}

/** The readers' messages name the command's options, which are fields here. */
function askAgain(form, message) {
  if (message.includes("--pair")) {
    say(
      message
        .replace(/give --pair.*/, "say what they are, and press Open")
        .replace("--pair", "the field Languages:"),
      "warn",
    );
    form.pair.value ||= form.pair.list.options[0]?.value ?? "";
    form.pair.select();
  } else if (message.includes("name one with --memory")) {
    say(message.replace(/name one.*/, "choose one, and press Open"), "warn");
    form.memory.focus();
  } else say(message, "bad");
}

function say(message, kind) {
  Object.assign(byId("upload-status"), { textContent: message, className: `notice ${kind}`, hidden: false });
}

function listenForFiles(form) {
  form.addEventListener("submit", (event) => (event.preventDefault(), upload(form)));
  form.file.addEventListener("change", () => form.file.files.length && upload(form));
  addEventListener("dragover", (event) => (event.preventDefault(), form.classList.add("inviting")));
  addEventListener("dragleave", () => form.classList.remove("inviting"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("inviting");
    if (event.dataTransfer.files.length !== 1) return say("Drop one file at a time.", "warn");
    form.file.files = event.dataTransfer.files;
    upload(form);
  });
}

async function remove(state) {
  const { id, name } = state;
  const dialog = byId("removal");
  const losses = await api("GET", `/documents/${id}/losses`);
  if (!losses.may_remove) return toast("Only the one who uploaded it, or a reviewer, can remove it.", "warn");
  const models = losses.versions.length
    ? `, and retires the tuned models that have learned them (${losses.versions.join(", ")})`
    : "";
  byId("removal-title").textContent = `Remove ${name}?`;
  byId("removal-learned").hidden = dialog.querySelector("[value=keep]").hidden = losses.entries === 0;
  byId("removal-losses").textContent = counted(losses.entries, "post-edit") + models;
  dialog.querySelector("[value=forget]").disabled = !losses.may_forget;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) return;
  toast("Erasing…", "info");
  await api("DELETE", `/api/v1/documents/${id}?keep_learned=${dialog.returnValue === "keep"}`);
  new LocalCopies(user, state).drop();
  location.reload();
}

keepOnly(user, documents);
if (byId("upload")) listenForFiles(byId("upload"));
// Coming back must show neither a form that is still busy nor old counts.
addEventListener("pageshow", (event) => event.persisted && location.reload());
for (const state of documents) {
  const row = byId(`document-${state.id}`);
  const unsent = new LocalCopies(user, state).all().length;
  if (unsent)
    row
      .querySelector("th")
      .append(" ", element("span", { class: "badge warn" }, `Open it to save ${counted(unsent, "change")}`));
  row.querySelector(".download").addEventListener("click", () => download(state, unsent));
  row
    .querySelector(".danger")
    ?.addEventListener("click", () => remove(state).catch((error) => toast(error.message, "bad")));
}
