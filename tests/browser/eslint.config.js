import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["themes/**/*.js", "src/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  { ignores: ["editor/assets/codemirror.js"] },
  { files: ["editor/**/*.js"], languageOptions: { globals: globals.browser } },
  // Some of the tests' functions run in the page.
  {
    files: ["tests/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
