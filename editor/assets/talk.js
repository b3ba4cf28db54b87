// Asking the agent and the assistant. Nothing is sent to a model but from these forms.

import { find, request, whileBusy } from "./api.js";
import { show } from "./controls.js";

/** @param {() => { text: object, draft: import("./api.js").Draft }} edit */
export function startTalk(edit) {
  const chooser = document.querySelector('.editor select[name="agent"]');
  if (!(chooser instanceof HTMLSelectElement)) return;
  /** @type {import("./api.js").Turn[]} */
  const turns = [];

  /** @param {string} kind */
  const values = (kind) => {
    const inputs = document.querySelectorAll(`[data-agent]:not([hidden]) [data-kind="${kind}"]`);
    const all = /** @type {HTMLInputElement[]} */ ([...inputs]);
    const given = all.filter((it) => it.value && (kind === "tool" || it.value !== it.defaultValue));
    return Object.fromEntries(given.map(({ name, value }) => [name, value]));
  };
  const talk = () => ({
    agent: chooser.value,
    language: find(".editor").dataset.language,
    variables: values("variable"),
    tools: values("tool"),
    turns,
  });
  const startOver = () => {
    turns.length = 0;
    document.querySelector(".turns")?.replaceChildren();
    document.querySelector(".after-turns")?.setAttribute("hidden", "");
    for (const own of document.querySelectorAll("[data-agent]")) {
      own.toggleAttribute("hidden", own.getAttribute("data-agent") !== chooser.value);
    }
  };

  /**
   * @param {string} selector
   * @param {(fields: Record<string, unknown>, form: HTMLFormElement) => Promise<void>} handle
   */
  const onSubmit = (selector, handle) => {
    const form = document.querySelector(selector);
    if (!(form instanceof HTMLFormElement)) return;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      whileBusy(event.submitter ?? form, () =>
        handle(Object.fromEntries(new FormData(form)), form),
      );
    });
  };

  onSubmit("form.ask", async ({ question }, form) => {
    const outcome = await request("ask", { ...edit(), talk: talk(), question });
    if (outcome.outcome !== "answered") return show(outcome);
    turns.push(outcome.turn);
    find(".turns").insertAdjacentHTML("beforeend", outcome.html);
    find(".after-turns").hidden = false;
    form.reset();
  });
  onSubmit("form.keep", async (fields, form) => {
    const outcome = await request("keep-question", { ...fields, talk: talk() });
    if (outcome.outcome === "shown") form.reset();
    show(outcome);
  });
  onSubmit("form.improve", async ({ wish, translations }, form) => {
    const waiting = document.querySelector('.proposal [name="revision"]')?.getAttribute("value");
    const fields = {
      wish,
      with_translations: Boolean(translations),
      replaces: waiting ? Number(waiting) : null,
    };
    const outcome = await request("improve", { ...edit(), talk: talk(), ...fields });
    if (outcome.outcome === "done") form.reset();
    show(outcome);
  });
  chooser.addEventListener("change", startOver);
  document.querySelector(".start-over")?.addEventListener("click", () => {
    startOver();
    find('[name="question"]').focus();
  });
  startOver();
}
