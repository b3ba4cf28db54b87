// The page on which a text is edited.

import { find, request, tell, whileBusy } from "./api.js";
import { show } from "./controls.js";
import { Sheet } from "./draft.js";
import { startTalk } from "./talk.js";

/** Keys that follow each other within this many milliseconds are checked together. */
const PAUSE = 40;

export async function startText() {
  const root = find(".editor");
  sessionStorage["katalog-tab"] ??= Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const { path, language } = root.dataset;
  const text = { path, language, tab: Number(sessionStorage["katalog-tab"]) };
  const opened = await request("open", { text });
  if (opened.outcome !== "opened") {
    // Opening the new address in another tab brings the token.
    addEventListener("storage", () => location.reload());
    return show(opened);
  }
  new Editor(root, text, opened);
}

class Editor {
  /**
   * @param {HTMLElement} root
   * @param {object} text What names the text in a request.
   * @param {{ saved: import("./api.js").Saved, draft: import("./api.js").Draft | null }} opened
   */
  constructor(root, text, { saved, draft }) {
    this.root = root;
    this.text = text;
    /** The browser keeps a draft under this key until the server has it. */
    this.key = `katalog-draft:${root.dataset.project}:${root.dataset.path}:${root.dataset.language}`;
    /** Checks and saves take turns, so that a late check cannot bring back what was saved. */
    this.queue = Promise.resolve();
    this.isCheckDue = false;
    this.wasUnreached = false;
    this.sheet = new Sheet(root, saved, () => this.changed());
    const kept = JSON.parse(localStorage.getItem(this.key) ?? "null") ?? draft;
    if (kept) this.sheet.restore(kept);
    if (this.sheet.isChanged) tell(find('template[data-says="restored"]').innerHTML);
    else this.sheet.rebase(saved);
    root.inert = false;
    this.listen();
    this.changed();
    startTalk(() => ({ text, draft: this.sheet.draft }));
  }

  listen() {
    /** @type {Record<string, (button: HTMLElement) => Promise<void> | void>} */
    const commands = {
      save: () => this.save(),
      // An original that has changed under the translator's eyes takes a second click.
      accept: async (button) => {
        await this.save(button.dataset.pin);
        await this.catchUp();
        button.dataset.pin = find(".original [data-pin]").dataset.pin;
      },
      revert: () => this.sheet.restore({ ...this.sheet.saved, is_drafted: false }),
      "keep-mine": () => this.resolve(false),
      "take-theirs": () => this.resolve(true),
      translate: () => this.translate(),
    };
    addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("[data-command]");
      if (!(button instanceof HTMLElement)) return;
      whileBusy(button, async () => {
        await commands[button.dataset.command ?? ""](button);
        this.changed();
      });
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      find('[data-command="save"]').click();
    });
    for (const type of ["katalog-built", "katalog-done"]) {
      addEventListener(type, (event) => {
        event.preventDefault();
        this.catchUp();
      });
    }
    addEventListener("storage", ({ key }) => key === "katalog-token" && this.changed());
  }

  changed() {
    if (!this.sheet) return;
    const { isChanged, draft } = this.sheet;
    this.root.classList.toggle("is-changed", isChanged);
    try {
      if (isChanged) localStorage.setItem(this.key, JSON.stringify(draft));
    } catch {
      // The text is too long for the browser's storage, so only the server keeps it.
    }
    if (this.isCheckDue) return;
    this.isCheckDue = true;
    const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE));
    this.queue = this.queue.then(pause).then(() => this.check());
  }

  async check() {
    this.isCheckDue = false;
    const outcome = await request("check", { text: this.text, draft: this.sheet.draft });
    if (this.wasUnreached && outcome.outcome !== "unreached") tell("");
    this.wasUnreached = outcome.outcome === "unreached";
    if (this.isCheckDue) return;
    if (!this.wasUnreached) localStorage.removeItem(this.key);
    if (outcome.outcome === "conflict") return this.conflict(outcome);
    if (outcome.outcome !== "checked") return show(outcome);
    find(".conflict").hidden = true;
    find(".rendered .prose").innerHTML = outcome.prose;
    find(".effect").innerHTML = outcome.html;
    find(".fixes").replaceChildren(...this.sheet.field.mark(outcome.marks));
  }

  /** @param {string} [accept] */
  save(accept) {
    return (this.queue = this.queue.then(async () => {
      const { draft } = this.sheet;
      const outcome = await request("save", { text: this.text, draft, accept });
      if (outcome.outcome === "conflict") {
        this.conflict(outcome);
        return find(".conflict").focus();
      }
      if (outcome.outcome === "saved" || outcome.outcome === "done")
        localStorage.removeItem(this.key);
      if (outcome.outcome === "saved") {
        const isAsSent = JSON.stringify(draft) === JSON.stringify(this.sheet.draft);
        this.sheet.isDrafted = false;
        this.sheet.rebase(outcome.saved);
        if (isAsSent) this.sheet.fill({ ...outcome.saved.form, body: draft.form.body });
      }
      show(outcome);
    }));
  }

  /** @param {{ saved: import("./api.js").Saved, html: string }} outcome */
  conflict({ saved, html }) {
    this.theirs = saved;
    // Where nothing was typed here, nothing can be lost.
    if (!this.sheet.isChanged) return this.resolve(true);
    find(".conflict .texts").innerHTML = html;
    find(".conflict").hidden = false;
  }

  /** @param {boolean} takesTheirs */
  resolve(takesTheirs) {
    if (!this.theirs) return;
    const hadFocus = find(".conflict").contains(document.activeElement);
    this.sheet.rebase(this.theirs);
    if (takesTheirs) this.sheet.restore({ ...this.theirs, is_drafted: false });
    find(".conflict").hidden = true;
    if (hadFocus) this.sheet.field.view.focus();
    this.changed();
  }

  async translate() {
    const agent = /** @type {HTMLSelectElement} */ (find('.editor select[name="agent"]')).value;
    const outcome = await request("translate", { text: this.text, agent });
    if (outcome.outcome !== "translated") return show(outcome);
    this.sheet.restore({ base: this.sheet.base, form: outcome.form, is_drafted: true });
    tell(find('template[data-says="drafted"]').innerHTML);
  }

  /** Renews the parts of the page that come from the project, and leaves the rest as it is. */
  async catchUp() {
    this.changed();
    const response = await fetch(location.href).catch(() => undefined);
    if (!response?.ok || response.redirected) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const old of document.querySelectorAll("[data-live]")) {
      const fresh = page.querySelector(`[data-live="${old.getAttribute("data-live")}"]`);
      if (fresh && fresh.innerHTML !== old.innerHTML) old.replaceChildren(...fresh.childNodes);
    }
    document.querySelector("#katalog-overlay")?.remove();
    const errors = page.querySelector("#katalog-overlay");
    if (errors) document.body.append(errors.previousElementSibling ?? "", errors);
  }
}
