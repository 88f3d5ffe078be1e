// Changes that the server does not have yet, kept in the browser for each user and document.

const WEEK_MS = 7 * 24 * 3600 * 1000;

const ofUser = (user) => `tashih/${encodeURIComponent(user)}/`;

/** The date tells apart the documents of two servers that have used one address. */
const ofDocument = (user, { id, uploaded_at }) => `${ofUser(user)}${id}@${uploaded_at}/`;

function keysUnder(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** Each change has a key of its own, so that two tabs never write over each other. */
export class LocalCopies {
  constructor(user, state) {
    this.prefix = ofDocument(user, state);
  }

  all() {
    const changes = keysUnder(this.prefix).map((key) => JSON.parse(localStorage.getItem(key)));
    return changes.filter(Boolean).sort((one, other) => one.at - other.at);
  }

  /** False where storage is full or forbidden. */
  keep(change) {
    try {
      localStorage.setItem(this.prefix + change.id, JSON.stringify(change));
      return true;
    } catch {
      return false;
    }
  }

  drop(id = "") {
    for (const key of keysUnder(this.prefix + id)) localStorage.removeItem(key);
  }
}

/** Erases the copies of documents that are gone. They get a week, since a right may be given back. */
export function keepOnly(user, states) {
  const prefixes = states.map((state) => ofDocument(user, state));
  for (const key of keysUnder(ofUser(user))) {
    const isOld = JSON.parse(localStorage.getItem(key))?.at < Date.now() - WEEK_MS;
    if (isOld && !prefixes.some((prefix) => key.startsWith(prefix))) localStorage.removeItem(key);
  }
}
