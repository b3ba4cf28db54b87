// Measures search on real word forms: `node word-forms.js SITE pl pl_PL nouns`, or `verbs`,
// with hunspell, its tools and that dictionary.
// It takes those words in the title and the third to fifth heading of each page,
// and searches for at most 500 of their forms.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const [site, language, dictionary, kind] = process.argv.slice(2);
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

/** The dictionaries name no parts of speech, so the spelling and the flags of an entry have to tell. */
const KINDS = new Map([
  ["de nouns", /^[A-ZÄÖÜ\xc3]/],
  ["de verbs", /^[a-z].*n\/.*[IXY]/],
  ["pl nouns", /\/.*[MNOQSTUV]/],
  ["pl verbs", /\xe6\/.*[BHIJ]/],
]);
const isWanted = (/** @type {string} */ entry) => KINDS.get(`${language} ${kind}`)?.test(entry);

/** @param {string} stem */
function formsOf(stem) {
  const own = (byStem.get(stem) ?? []).filter(isWanted);
  const all = execFileSync("sh", ["-c", `cat | unmunch /dev/stdin ${base}.aff`], {
    input: Buffer.from(`${own.length}\n${own.join("\n")}\n`, "latin1"),
    stdio: "pipe",
  });
  // Prefixes make other words, and what has a slash or a hyphen is only part of a compound.
  return decoder
    .decode(all)
    .split("\n")
    .filter((form) => /^\p{L}+$/u.test(form) && form[0] === stem[0] && !form.startsWith("nie"));
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.goto(pathToFileURL(resolve(site, language, "index.html")).href);
const titles = await page.$$eval(`.cards h2[lang=${language}] a`, (links) =>
  links.map((link) => [link.getAttribute("href") ?? "", link.textContent ?? ""]),
);
for (const title of titles) {
  await page.goto(pathToFileURL(resolve(site, language, title[0])).href);
  title[1] += ` ${(await page.locator(".prose h2").allTextContents()).slice(2, 5).join(" ")}`;
}
await page.goto(pathToFileURL(resolve(site, language, "index.html")).href);
await page.keyboard.press("/");

/** @param {string} query */
const search = (query) =>
  page.$eval(
    ".search",
    async (dialog, query) => {
      const [input, status] = [
        dialog.querySelector("input"),
        dialog.querySelector("[role=status]"),
      ];
      if (!input || !status) return [];
      const answered = new Promise((resolve) =>
        new MutationObserver((_, own) => resolve(own.disconnect())).observe(status, {
          childList: true,
        }),
      );
      input.value = query;
      input.dispatchEvent(new Event("input"));
      await answered;
      return [...dialog.querySelectorAll(".result")].map(
        (link) => link.getAttribute("href")?.split("#")[0],
      );
    },
    query,
  );
await search("");

const made = titles.flatMap(([href, title]) => {
  const words = stemsOf([title]).filter(([word]) => word.length > 2);
  return [...new Set(words.flatMap(([, stem]) => formsOf(stem)))].map((form) => [href, form]);
});
const real = new Set(stemsOf(made.map(([, form]) => form)).map(([form]) => form));
const pairs = made.filter(([, form]) => real.has(form));
const tried = pairs.filter((_, at) => at % Math.ceil(pairs.length / 500) === 0);
const missed = [];
for (const [href, form] of tried) if (!(await search(form)).includes(href)) missed.push(form);
console.log(
  `${tried.length - missed.length} of ${tried.length} forms find their page. Missed: ${missed.join(" ")}`,
);

const others = [...byStem].filter(([stem, own]) => /^\p{L}{4,}$/u.test(stem) && own.some(isWanted));
const sample = others.filter((_, at) => at % Math.floor(others.length / 300) === 0);
const counts = [];
for (const [stem] of sample) counts.push((await search(stem)).length);
console.log(
  `${counts.filter(Boolean).length} of ${counts.length} ${kind} from all over the dictionary find anything, ${counts.reduce((sum, count) => sum + count)} results in all.`,
);
await browser.close();
