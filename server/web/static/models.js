// The models' page: its buttons, its schedule, and the progress of the queue.

import { api, toast } from "./api.js";

const POLL_MS = { busy: 1500, idle: 10_000 };
const memory = JSON.parse(document.getElementById("models").dataset.memory);
const schedule = document.getElementById("schedule");
const rows = new Map([...document.querySelectorAll("[data-job]")].map((row) => [Number(row.dataset.job), row]));
let isBeingEdited = false;

async function change(button, method, route, fields) {
  // A second click would roll back twice.
  button.disabled = true;
  try {
    await api(method, `/api/v1/${route}`, { ...memory, ...fields });
    location.reload();
  } catch (error) {
    toast(error.message, "bad");
    button.disabled = false;
  }
}

for (const button of document.querySelectorAll("[data-post]")) {
  const { post, version, confirm: question } = button.dataset;
  button.addEventListener("click", () => {
    if (!question || confirm(question)) change(button, "POST", post, { version: Number(version) || version });
  });
}

schedule?.addEventListener("input", () => (isBeingEdited = true));
schedule?.addEventListener("submit", (event) => {
  event.preventDefault();
  const times = [...schedule.querySelectorAll("input")].map(({ name, type, value }) => [
    name,
    value === "" ? null : type === "number" ? Number(value) : value,
  ]);
  change(schedule.querySelector("button"), "PUT", "schedule", Object.fromEntries(times));
});

function show(jobs) {
  const isSameQueue = jobs.length === rows.size && jobs.every(({ id }) => rows.has(id));
  if (!isSameQueue && !isBeingEdited) return location.reload();
  for (const [id, row] of rows) {
    const job = jobs.find((other) => other.id === id) ?? { share_done: 1, news: "It has ended." };
    row.querySelector("progress").value = job.share_done;
    if (job.state !== "queued") row.querySelector(".news").textContent = job.news;
  }
}

function watch() {
  setTimeout(async () => {
    // A server that is restarting answers the next time.
    const answer = await api("GET", "/models/progress").catch(() => null);
    if (answer) show(answer.jobs);
    watch();
  }, rows.size ? POLL_MS.busy : POLL_MS.idle);
}

watch();
