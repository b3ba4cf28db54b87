// The parts of CodeMirror that the editor uses. `npm run build` joins them into ../assets.

export { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
export { json } from "@codemirror/lang-json";
export { markdown, markdownLanguage } from "@codemirror/lang-markdown";
export { yaml } from "@codemirror/lang-yaml";
export { syntaxHighlighting } from "@codemirror/language";
export { lintKeymap, setDiagnostics } from "@codemirror/lint";
export { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
