// The field for a text's body, on CodeMirror.

import * as cm from "./codemirror.js";

export class Field {
  /**
   * @param {HTMLElement} place Its data gives the format, the language and the words.
   * @param {string} text
   * @param {() => void} onChange
   */
  constructor(place, text, onChange) {
    const { format = "", label = "", fix = "", lang = "" } = place.dataset;
    const markdown = () => cm.markdown({ base: cm.markdownLanguage, completeHTMLTags: false });
    const language = { md: markdown, json: cm.json, yaml: cm.yaml }[format];
    this.fixLabel = fix;
    this.view = new cm.EditorView({
      doc: text,
      parent: place,
      extensions: [
        language?.() ?? [],
        cm.history(),
        cm.highlightSpecialChars(),
        cm.syntaxHighlighting(cm.classHighlighter),
        // Tab is not among these keys, so that it leaves the field.
        cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...cm.lintKeymap]),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({
          "aria-label": label,
          lang,
          spellcheck: "true",
          tabindex: "0",
        }),
        cm.EditorView.updateListener.of((update) => update.docChanged && onChange()),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** It can be undone like any edit. */
  set text(insert) {
    if (insert === this.text) return;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /**
   * Underlines the findings, and gives a button for each that has a fix.
   * @param {import("./api.js").Mark[]} marks
   * @returns {HTMLElement[]}
   */
  mark(marks) {
    const diagnostics = marks.map(({ from, to, level, message, fix }) => {
      const old = this.view.state.sliceDoc(from, to).replace(/\p{Cf}/gu, "·");
      /** @type {(view: cm.EditorView, from: number, to: number) => void} */
      const apply = (view, from, to) => {
        view.dispatch({ changes: { from, to, insert: fix ?? "" }, selection: { anchor: from } });
        view.focus();
      };
      const name = `${this.fixLabel}: ${old} → ${fix || "∅"}`;
      const severity = /** @type {"error" | "warning"} */ (level);
      return { from, to, severity, message, actions: fix === null ? [] : [{ name, apply }] };
    });
    this.view.dispatch(cm.setDiagnostics(this.view.state, diagnostics));
    return diagnostics.flatMap(({ from, to, actions }) =>
      actions.map(({ name, apply }) => {
        const button = Object.assign(document.createElement("button"), {
          type: "button",
          className: "button",
          textContent: name,
        });
        const marked = this.view.state.doc;
        button.onclick = () => this.view.state.doc === marked && apply(this.view, from, to);
        return button;
      }),
    );
  }
}
