// Measures search on questions about the manual: `node questions.js SITE [PAGEFIND]`, where SITE is the built manual
// and PAGEFIND the path of that program. A model wrote `questions.json` and labelled each with the sections that answer it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { chromium } from "playwright-core";

const [site, pagefind] = process.argv.slice(2);
/** @type {string[][]} */
const questions = JSON.parse(
  readFileSync(process.env.QUESTIONS ?? new URL("questions.json", import.meta.url), "utf8"),
);
const index = mkdtempSync(join(tmpdir(), "katalog-pagefind-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.route("**/*", (route) => {
  const [, top, ...rest] = new URL(route.request().url()).pathname.split("/");
  return route.fulfill({ path: join(top === "pagefind" ? index : resolve(site, top), ...rest) });
});
await page.goto("http://localhost/en/index.html");

/**
 * @param {string} name
 * @param {(question: string) => Promise<string[]>} search Gives the addresses of the results.
 */
async function measure(name, search) {
  let [first, amongThree] = [0, 0];
  for (const [question, ...answers] of questions) {
    const results = (await search(question)).map((it) => it.replace(/.*docs\/|\.html/g, ""));
    const place = results.findIndex((it) => answers.includes(it));
    first += Number(place === 0);
    if (place >= 0 && place < 3) amongThree += 1;
    else console.log(`  ${question}: ${results.slice(0, 3).join(", ")}`);
  }
  console.log(
    `${name}: of ${questions.length} answers, ${first} come first and ${amongThree} are among the first three.`,
  );
}

await page.keyboard.press("/");
await measure("katalog", async (question) => {
  await page.fill(".search input", "");
  await page.locator(".search [role=status]", { hasText: "Enter" }).waitFor();
  await page.fill(".search input", question);
  await page.locator(".search [role=status]", { hasNotText: "Enter" }).waitFor();
  return page.$$eval(".result", (links) => links.map((link) => link.getAttribute("href") ?? ""));
});

if (pagefind) {
  execFileSync(pagefind, [
    "--site",
    site,
    "--glob",
    "en/docs/*.html",
    "--root-selector",
    "main",
    "--exclude-selectors",
    ".tree, .sidebar, .neighbours, .crumbs",
    "--output-path",
    index,
  ]);
  // Pagefind ranks pages. Each is followed into the sections that match best, as its own interface does.
  for (const sections of [1, 3])
    await measure(`Pagefind, with ${sections} of each page's sections`, (question) =>
      page.evaluate(
        async ({ question, sections, script }) => {
          /** @typedef {{url: string, weighted_locations: {balanced_score: number}[]}} Part */
          /** @type {{results: {data: () => Promise<{sub_results: Part[]}>}[]}} */
          const { results } = await (await import(script)).search(question);
          const weight = (/** @type {Part} */ part) =>
            part.weighted_locations.reduce((sum, it) => sum + it.balanced_score, 0);
          const pages = await Promise.all(results.slice(0, 3).map((it) => it.data()));
          return pages
            .flatMap((it) =>
              it.sub_results.sort((a, b) => weight(b) - weight(a)).slice(0, sections),
            )
            .map((it) => it.url);
        },
        { question, sections, script: "/pagefind/pagefind.js" },
      ),
    );
}
await browser.close();
rmSync(index, { recursive: true });
