// The forms and buttons that need no script of their own: `data-action` names their request.

import { find, request, tell, whileBusy } from "./api.js";

const AFTER_LOAD = "katalog-after-load";

/**
 * Shows an outcome that no page treats in a way of its own.
 * @param {import("./api.js").Outcome} outcome
 * @param {string} focus The id of the control that is to have the focus after a reload.
 */
export function show(outcome, focus = "") {
  if (!("html" in outcome)) return;
  const isFine = ["done", "shown", "saved"].includes(outcome.outcome);
  if (outcome.outcome !== "done") return tell(outcome.html, !isFine);
  if (!outcome.href && !dispatchEvent(new Event("katalog-done", { cancelable: true }))) {
    return tell(outcome.html);
  }
  sessionStorage.setItem(AFTER_LOAD, JSON.stringify({ html: outcome.html, focus }));
  if (outcome.href) location.assign(outcome.href);
  else location.reload();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function submit(form, button) {
  const isJson = (/** @type {string} */ name) => form.querySelector(`[name="${name}"][data-json]`);
  const fields = [...new FormData(form, button)].map(([name, value]) => [
    name,
    isJson(name) ? JSON.parse(String(value)) : value,
  ]);
  // The page must not reload for the change before it has been told where to go.
  const hold = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("katalog-built", hold);
  const outcome = await request(form.dataset.action ?? "", Object.fromEntries(fields));
  if (outcome.outcome === "done") form.closest("dialog")?.close();
  else removeEventListener("katalog-built", hold);
  show(outcome, button?.id);
}

/** @param {HTMLElement} button */
function openDialog(button) {
  const dialog = find(`dialog[data-name="${button.dataset.opens}"]`);
  for (const input of dialog.querySelectorAll("input")) {
    input.value = button.dataset[input.name] ?? input.defaultValue;
  }
  find(".told", dialog).replaceChildren();
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
}

export function startControls() {
  addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.dataset.action) return;
    event.preventDefault();
    whileBusy(event.submitter ?? form, () => submit(form, event.submitter));
  });
  addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[data-opens], [data-closes]");
    if (!(button instanceof HTMLElement)) return;
    if (button.dataset.opens) openDialog(button);
    else if (button.closest("dialog")) button.closest("dialog")?.close();
    else tell("");
  });
  addEventListener("katalog-built", (event) => {
    if (document.querySelector("dialog[data-name][open]")) event.preventDefault();
  });
  const { html = "", focus = "" } = JSON.parse(sessionStorage.getItem(AFTER_LOAD) ?? "{}");
  sessionStorage.removeItem(AFTER_LOAD);
  tell(html);
  // A button that moves a file is gone once that has reached the end.
  const twin = focus.replace(/^(up|down)/, (/** @type {string} */ way) =>
    way === "up" ? "down" : "up",
  );
  (document.getElementById(focus) ?? document.getElementById(twin))?.focus();
}
