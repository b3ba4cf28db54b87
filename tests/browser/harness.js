// A browser for each test file, and a static host that serves a site under a sub-path.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const SUB_PATH = "/docs/x/";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/**
 * Builds and serves a project until the file's tests end.
 * @param {import("./project.js").Project} project
 * @returns {Promise<string>} The site's address.
 */
export async function host(project) {
  const { site } = project.build();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const path = pathname.replace(/\/$/, "/index.html").slice(SUB_PATH.length);
    const body =
      pathname.startsWith(SUB_PATH) && (await readFile(join(site, path)).catch(() => false));
    response.writeHead(body ? 200 : 404, {
      "content-type": body ? (TYPES[extname(path)] ?? "text/plain") : "text/html",
      // With an old date and no other header, a browser keeps a file for weeks without asking.
      "last-modified": "Mon, 01 Jan 2024 00:00:00 GMT",
    });
    response.end(body || (await readFile(join(site, "404.html"))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => {
    server.close().closeAllConnections();
    project.remove();
  });
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}${SUB_PATH}`;
}

/**
 * A test in a fresh profile. It fails on any error in the console, and on a request to another host.
 * @param {string} name
 * @param {(page: Page, errors: string[]) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export function inBrowser(name, body, options = {}) {
  test(name, async () => {
    const page = await browser.newPage({ locale: "en", ...options });
    if (process.env.QUICK) page.setDefaultTimeout(6000);
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on(
      "request",
      (request) =>
        /^(file:|data:|http:\/\/(127\.0\.0\.1|localhost):)/.test(request.url()) ||
        errors.push(request.url()),
    );
    try {
      await body(page, errors);
      assert.deepEqual(errors, []);
    } finally {
      await page.close();
    }
  });
}

/**
 * Waits until the elements that `selector` finds have exactly these texts.
 * @param {Page} page
 * @param {string} selector
 * @param {string[]} expected
 */
export async function expectTexts(page, selector, expected) {
  const matches = (/** @type {string[]} */ [query, texts]) =>
    JSON.stringify([...document.querySelectorAll(query)].map((found) => found.textContent)) ===
    texts;
  // After a timeout, the assertion shows the difference.
  await page.waitForFunction(matches, [selector, JSON.stringify(expected)]).catch(() => {});
  assert.deepEqual(await page.locator(selector).allTextContents(), expected);
}

/** @param {Page} page */
export async function expectNoViolation(page) {
  await page.evaluate(() =>
    document.querySelectorAll("details").forEach((details) => (details.open = true)),
  );
  await page.evaluate(axe.source);
  const results = /** @type {axe.AxeResults} */ (
    await page.evaluate('axe.run({ resultTypes: ["violations"] })')
  );
  const violations = results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(violations, [], `${page.url()}\n${violations.slice(0, 5).join("\n")}`);
}
