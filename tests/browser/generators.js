// Compares a manual as its own generator built it with katalog's site of it: `node generators.js THEIRS OURS`.
// Pages are matched by language and title. It prints the words, code blocks and links that only one side has.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { chromium } from "playwright-core";

/** @typedef {{key: string, words: string[], code: string[], links: string[], images: string[]}} Content */

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();

/**
 * It runs in the browser. A link is given as its text and the address that it resolves to.
 * @param {string[]} file The page's HTML and its address.
 * @returns {Content | undefined}
 */
function read([html, address]) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const body = page.querySelector(
    ".prose, .md-content__inner, .theme-doc-markdown, .sl-markdown-content",
  );
  const key = `${page.documentElement.lang.slice(0, 2)} ${page.querySelector("h1")?.textContent?.trim()}`;
  /** @type {(selector: string) => Element[]} */
  const all = (selector) => [...(body?.querySelectorAll(selector) ?? [])];
  const controls =
    "h1, script, style, svg, button, .linenos, .hash-link, .sl-anchor-link, .sr-only";
  const formulas = "math, .arithmatex, .language-math, pre:has(.language-math)";
  for (const it of all(`${controls}, ${formulas}, a[href*='#fn']`)) it.replaceWith(" ");
  const code = all("pre").map((block) => {
    const lines = [...block.querySelectorAll(".token-line, .ec-line")].map((it) =>
      it.textContent?.replace(/\n$/, ""),
    );
    block.replaceWith(" ");
    return (lines.length > 0 ? lines.join("\n") : (block.textContent ?? "")).trimEnd();
  });
  const links = all("a[href]:not([role=tab])").map(
    (it) =>
      `${it.textContent?.match(/[\p{L}\p{N}]+/gu)?.join(" ")} -> ${new URL(it.getAttribute("href") ?? "", address)}`,
  );
  const images = all("img:not(.twemoji)").map((it) => it.getAttribute("alt") ?? "");
  for (const it of all(".figure > span")) it.remove();
  for (const it of all("p, div, li, td, th, dt, dd, br, label, summary, a, span.title")) {
    it.before(" ");
    it.after(" ");
  }
  const words = body?.textContent?.toLowerCase().match(/[\p{L}\p{N}]+|[^\s\p{L}\p{N}.,’']/gu) ?? [];
  return body ? { key, words, code, links, images } : undefined;
}

/**
 * @param {string} folder
 * @returns {Promise<Map<string, Content>>} By key. Links within the site name their page by its key.
 */
async function readSite(folder) {
  /** @type {Map<string, Content>} */
  const pages = new Map();
  const bare = (/** @type {string} */ address) => address.replace(/\/(index\.html)?$/, "");
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!path.endsWith(".html") || path.includes("404")) continue;
    const address = `file:///${path}`;
    const content = await page.evaluate(read, [readFileSync(join(folder, path), "utf8"), address]);
    if (content) pages.set(bare(address), content);
  }
  for (const content of pages.values())
    content.links = content.links.map((link) =>
      decodeURI(link).replace(/file:[^#]*/, (to) => pages.get(bare(to))?.key ?? to),
    );
  return new Map([...pages.values()].map((it) => [it.key, it]));
}

/**
 * What each list has outside the longest sequence that both have.
 * @param {string[]} theirs
 * @param {string[]} ours
 * @returns {string[][]}
 */
function difference(theirs, ours) {
  const shared = Array.from({ length: theirs.length + 1 }, () => new Uint16Array(ours.length + 1));
  for (let a = theirs.length - 1; a >= 0; a--)
    for (let b = ours.length - 1; b >= 0; b--)
      shared[a][b] =
        theirs[a] === ours[b]
          ? shared[a + 1][b + 1] + 1
          : Math.max(shared[a + 1][b], shared[a][b + 1]);
  /** @type {string[][]} */
  const only = [[], []];
  for (let [a, b] = [0, 0]; a < theirs.length || b < ours.length;) {
    if (theirs[a] === ours[b]) [a, b] = [a + 1, b + 1];
    else if (b === ours.length || shared[a + 1]?.[b] >= shared[a][b + 1]) only[0].push(theirs[a++]);
    else only[1].push(ours[b++]);
  }
  return only;
}

const [theirs, ours] = [await readSite(process.argv[2]), await readSite(process.argv[3])];
console.log(`\n${process.argv[2]}: ${theirs.size} pages, and ${ours.size} in katalog`);
for (const kind of /** @type {const} */ (["words", "code", "links", "images"])) {
  let [total, missing] = [0, 0];
  for (const [key, content] of theirs) {
    const [lost, added] = difference(content[kind], ours.get(key)?.[kind] ?? []);
    [total, missing] = [total + content[kind].length, missing + lost.length];
    if (lost.length + added.length > 0)
      console.log(
        `  ${key}: only theirs ${JSON.stringify(lost)}, only ours ${JSON.stringify(added)}`,
      );
  }
  console.log(`${kind}: ${total - missing} of ${total} agree`);
}
await browser.close();
