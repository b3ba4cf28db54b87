// Writes the bundle and its licences. Both are committed, so that compiling katalog needs no Node.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["source.js"],
  outfile: "../assets/codemirror.js",
  banner: { js: "// CodeMirror. See codemirror.LICENSES.txt." },
  bundle: true,
  format: "esm",
  metafile: true,
  minify: true,
});
const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [],
);
const licences = [...new Set(folders)]
  .sort()
  .map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}\n`);
writeFileSync("../assets/codemirror.LICENSES.txt", licences.join("\n\n").replaceAll("\r", ""));
