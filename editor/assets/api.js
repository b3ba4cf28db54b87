// The one way to the server. src/serve/edit/protocol.rs is the other end.

/**
 * @typedef {object} Form
 * @property {string} body
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [owner]
 * @property {string[]} [tags]
 * @property {string} [visibility]
 * @property {string[]} [grants]
 */
/** @typedef {{ base: string, form: Form }} Saved */
/** @typedef {Saved & { is_drafted: boolean }} Draft */
/** @typedef {{ from: number, to: number, level: string, message: string, fix: string | null }} Mark */
/** @typedef {{ question: string, answer: unknown, before: unknown }} Turn */
/**
 * @typedef {{ outcome: "refused" | "unreached" | "shown", html: string }
 *   | { outcome: "done", html: string, href: string | null }
 *   | { outcome: "opened", saved: Saved, draft: Draft | null }
 *   | { outcome: "saved" | "conflict", saved: Saved, html: string }
 *   | { outcome: "checked", prose: string, html: string, marks: Mark[] }
 *   | { outcome: "answered", html: string, turn: Turn }
 *   | { outcome: "translated", form: Form }} Outcome
 */

/**
 * @param {string} action
 * @param {object} fields
 * @returns {Promise<Outcome>}
 */
export async function request(action, fields) {
  const failure = (/** @type {string} */ key) => ({
    outcome: /** @type {const} */ ("unreached"),
    html: find(`template[data-says="${key}"]`).innerHTML,
  });
  try {
    const response = await fetch("/__katalog/edit", {
      method: "POST",
      headers: { "X-Katalog-Token": localStorage.getItem("katalog-token") ?? "" },
      body: JSON.stringify({ ...fields, action, page: location.pathname.slice(1) }),
    });
    if (response.ok) return await response.json();
    return failure({ 403: "no-token", 413: "too-long" }[response.status] ?? "no-server");
  } catch {
    return failure("no-server");
  }
}

/**
 * The element that a template must provide.
 * @param {string} selector
 * @param {ParentNode} parent
 * @returns {HTMLElement}
 */
export function find(selector, parent = document) {
  const found = parent.querySelector(selector);
  if (found instanceof HTMLElement) return found;
  throw new Error(`the template lacks ${selector}`);
}

/**
 * Shows what has come of a request, in the open dialog or else at the foot of the window.
 * @param {string} html The server has escaped all text in it.
 * @param {boolean} isProblem
 */
export function tell(html, isProblem = false) {
  const place = document.querySelector("dialog[open] .told") ?? find(".toast .told");
  place.classList.toggle("problem", isProblem);
  place.innerHTML = html;
}

/**
 * Marks `control` as busy while `work` runs. It stays focusable, and a second click does nothing.
 * @param {Element} control
 * @param {() => Promise<void>} work
 */
export async function whileBusy(control, work) {
  if (control.ariaDisabled === "true") return;
  control.ariaDisabled = "true";
  tell("");
  try {
    await work();
  } finally {
    control.ariaDisabled = null;
  }
}
