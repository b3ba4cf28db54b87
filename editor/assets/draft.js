// The text that is being edited: its fields, its body, and the version that it started from.

import { find } from "./api.js";
import { Field } from "./field.js";

/** @typedef {import("./api.js").Form} Form */

const LISTS = ["tags", "grants"];

export class Sheet {
  /**
   * @param {HTMLElement} root
   * @param {import("./api.js").Saved} saved
   * @param {() => void} onChange
   */
  constructor(root, saved, onChange) {
    this.saved = saved;
    this.base = saved.base;
    this.isDrafted = false;
    this.inputs = /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll(".fields [name]")]);
    this.field = new Field(find(".body", root), saved.form.body, onChange);
    this.fill(saved.form);
    for (const input of this.inputs) input.addEventListener("input", onChange);
  }

  /** @param {Form} form The fields that it lacks are as they are saved. */
  fill(form) {
    const all = /** @type {Record<string, string | string[]>} */ ({ ...this.saved.form, ...form });
    for (const input of this.inputs) input.value = [all[input.name] ?? ""].flat().join(", ");
    this.field.text = form.body;
  }

  /** @param {import("./api.js").Draft} draft */
  restore({ base, form, is_drafted }) {
    this.base = base;
    this.isDrafted = is_drafted;
    this.fill(form);
  }

  /**
   * Starts from `saved` from now on. The fields that were not changed here follow it.
   * @param {import("./api.js").Saved} saved
   */
  rebase(saved) {
    const { form } = this.draft;
    this.saved = saved;
    this.base = saved.base;
    this.fill(form);
  }

  /** @returns {import("./api.js").Draft} */
  get draft() {
    const saved = /** @type {Record<string, unknown>} */ (this.saved.form);
    const names = (/** @type {string} */ text) => text.split(",").flatMap((it) => it.trim() || []);
    const changed = this.inputs
      .filter(({ name, value }) => value !== [saved[name] ?? ""].flat().join(", "))
      .map(({ name, value }) => [name, LISTS.includes(name) ? names(value) : value]);
    const form = { ...Object.fromEntries(changed), body: this.field.text };
    return { base: this.base, form, is_drafted: this.isDrafted };
  }

  get isChanged() {
    const { body, ...fields } = this.draft.form;
    return body.trim() !== this.saved.form.body.trim() || Object.keys(fields).length > 0;
  }
}
