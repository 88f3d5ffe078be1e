// What every page's scripts share: asking the server, building elements, and passing messages.

/** `status` is 0 where the server could not be reached. `restMs` is how long it asks to be left alone. */
export class ApiError extends Error {
  constructor(status, message, detail = {}, restMs = 0) {
    super(message);
    Object.assign(this, { status, detail, restMs });
  }
}

export const csrfHeader = () => ({ "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content });

/** Sends `body` as JSON, or as it is if it is a form or a file, and gives the answer's JSON. */
export async function api(method, url, body, options = {}) {
  const headers = {
    Accept: "application/json",
    ...csrfHeader(),
  };
  if (body !== undefined && !(body instanceof FormData || body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, text;
  try {
    response = await fetch(url, { method, headers, body, ...options });
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError" ? error : new ApiError(0, "The server cannot be reached.");
  }
  // A proxy's error page is not JSON.
  const answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return answer;
  const message = answer?.message ?? `The server answered ${response.status}.`;
  const restMs = 1000 * (Number(response.headers.get("Retry-After")) || 0);
  throw new ApiError(response.status, message, answer?.detail, restMs);
}

export const byId = (id) => document.getElementById(id);

/** Children that are strings become text, never markup. An attribute named `onclick` or the like is a listener. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter((child) => child !== false && child != null));
  return made;
}

/** `kind` is good, warn, bad or info. */
export function toast(message, kind = "good") {
  const notice = element("p", { class: `notice ${kind}` }, message);
  byId("toasts").append(notice);
  setTimeout(() => notice.remove(), kind === "good" ? 3000 : 8000);
}
