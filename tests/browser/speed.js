// Times the search of a site in Chromium: `node speed.js PAGE QUERY…`. PAGE is a path or an address.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [start = "", ...queries] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.goto(new URL(start, pathToFileURL("./")).href);
await page.keyboard.press("Control+k");

/**
 * Runs in the page.
 * @param {string} query
 * @returns {Promise<number[]>} The milliseconds until the results are there, and until their snippets are.
 */
async function time(query) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector(".search input"));
  const earlier = document.querySelector(".result");
  const started = performance.now();
  /** @param {() => boolean} holds */
  const until = async (holds) => {
    while (!holds()) {
      if (performance.now() - started > 30_000) throw new Error(`nothing is found for ${query}`);
      await new Promise((resolve) => setTimeout(resolve));
    }
    return Math.round(performance.now() - started);
  };
  input.value = query;
  input.dispatchEvent(new Event("input"));
  return [
    await until(() => ![null, earlier].includes(document.querySelector(".result"))),
    await until(() => !document.querySelector(".snippet:empty")),
  ];
}

// The first query also waits for the index.
for (const query of queries) {
  const [results, snippets] = await page.evaluate(time, query);
  console.log(`${query.padEnd(28)} results ${results} ms, snippets ${snippets} ms`);
}
await browser.close();
