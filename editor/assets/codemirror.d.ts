export * from "../codemirror/source.js";
