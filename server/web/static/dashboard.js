// Loads the base model when asked, so that the server can measure it.

import { api, toast } from "./api.js";

const button = document.getElementById("load-base");
const news = document.getElementById("loading");

async function load([source_lang, target_lang]) {
  for (;;) {
    const { ready, stage } = await api("POST", "/api/v1/prepare", { source_lang, target_lang, plain: true });
    if (ready) return;
    news.textContent = `${stage}…`;
  }
}

button?.addEventListener("click", async () => {
  button.disabled = true;
  try {
    for (const pair of JSON.parse(button.dataset.pairs)) await load(pair);
    news.textContent = "It is being measured, newest days first. Reload in a minute.";
  } catch (error) {
    toast(error.message, "bad");
    news.textContent = "";
    button.disabled = false;
  }
});
