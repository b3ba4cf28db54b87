// Measures search on real word forms: `node word-forms.js SITE pl pl_PL`, with hunspell, its tools and that dictionary.
// It takes the nouns in the titles of the site's pages, and searches for each of their forms.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const [site, language, dictionary] = process.argv.slice(2);
const base = `/usr/share/hunspell/${dictionary}`;
const encoding = readFileSync(`${base}.aff`, "latin1").match(/^SET (\S+)/m)?.[1] ?? "UTF-8";
const decoder = new TextDecoder(encoding);
const entries = readFileSync(`${base}.dic`, "latin1").split("\n");
/** @type {Map<string, string[]>} */
const byStem = new Map();
for (const entry of entries) {
  const stem = decoder.decode(Buffer.from(entry.split("/")[0], "latin1"));
  byStem.set(stem, [...(byStem.get(stem) ?? []), entry]);
}

/** @param {string[]} words */
function stemsOf(words) {
  const lines = execFileSync("hunspell", ["-d", dictionary, "-i", "UTF-8", "-s"], {
    input: words.join("\n"),
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C.UTF-8" },
    maxBuffer: 1e8,
  });
  return lines
    .split("\n")
    .map((line) => line.split(" "))
    .filter((pair) => pair.length === 2);
}

/** The dictionaries name no parts of speech: German nouns have a capital, and Polish ones these flags. */
const isNoun = (/** @type {string} */ entry) =>
  (language === "de" ? /^[A-ZÄÖÜ\xc3]/ : /\/.*[MNOQSTUV]/).test(entry);

/** @param {string} stem */
function formsOf(stem) {
  const own = (byStem.get(stem) ?? []).filter(isNoun);
  const all = execFileSync("sh", ["-c", `cat | unmunch /dev/stdin ${base}.aff`], {
    input: Buffer.from(`${own.length}\n${own.join("\n")}\n`, "latin1"),
    stdio: "pipe",
  });
  // Prefixes make other words, and what has a slash or a hyphen is only part of a compound.
  const forms = decoder
    .decode(all)
    .split("\n")
    .filter((form) => /^\p{L}+$/u.test(form) && form[0] === stem[0] && !form.startsWith("nie"));
  return stemsOf(forms).map(([form]) => form);
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.goto(pathToFileURL(resolve(site, language, "index.html")).href);
const titles = await page.$$eval(`.cards h2[lang=${language}] a`, (links) =>
  links.map((link) => [link.getAttribute("href") ?? "", link.textContent ?? ""]),
);
await page.keyboard.press("/");

/** @param {string} query */
async function search(query) {
  await page.fill(".search input", query);
  await page.locator(".search [role=status]", { hasNotText: "Enter" }).waitFor();
  return page.$$eval(".result", (links) => links.map((link) => link.getAttribute("href")));
}

/** @type {string[]} */
const missed = [];
const seen = new Set();
for (const [href, title] of titles) {
  for (const form of new Set(
    stemsOf([title])
      .filter(([word]) => word.length > 2)
      .flatMap(([, stem]) => formsOf(stem)),
  )) {
    seen.add(`${href} ${form}`);
    if (!(await search(form)).includes(href)) missed.push(form);
  }
}
console.log(
  `${seen.size - missed.length} of ${seen.size} forms find their page. Missed: ${missed.join(" ")}`,
);

const others = [...byStem].filter(([stem, own]) => /^\p{L}{4,}$/u.test(stem) && own.some(isNoun));
const sample = others.filter((_, at) => at % Math.floor(others.length / 300) === 0);
const counts = [];
for (const [stem] of sample) counts.push((await search(stem)).length);
console.log(
  `${counts.filter(Boolean).length} of ${counts.length} nouns from all over the dictionary find anything, ${counts.reduce((sum, count) => sum + count)} results in all.`,
);
await browser.close();
