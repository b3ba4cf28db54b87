// Playwright drives only its own build of Firefox, so the system's is driven with Puppeteer.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

import { host } from "./harness.js";
import { Project } from "./project.js";

const project = Project.example();
/** Firefox takes this name for loopback, but not for a secure origin, as on an intranet. */
const INTRANET = "handbook.test";
const places = {
  "plain HTTP": (await host(project)).replace("127.0.0.1", INTRANET),
  "file://": `${pathToFileURL(project.site)}/`,
};
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  extraPrefsFirefox: { "network.dns.localDomains": INTRANET, "network.proxy.type": 0 },
});
after(() => browser.close());

for (const [name, site] of Object.entries(places)) {
  test(`filters, search and copying work in Firefox over ${name}`, async () => {
    const page = await browser.newPage();
    await page.goto(`${site}pl/index.html?q=próbce`);
    assert.equal(await page.evaluate(() => isSecureContext), name === "file://");
    await page.waitForFunction(() => document.querySelectorAll(".card").length === 1);
    await page.click(".search-button");
    await page.keyboard.type("umowie");
    await page.waitForSelector('.result[href$="words.html"] .snippet mark');

    await page.goto(`${site}en/context/hours.html`);
    await page.click('[id="k:add"] button');
    await page.waitForFunction(() => document.body.innerText.includes("Copied"));
    await page.click(".search-button");
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    await page.waitForFunction(() =>
      document.querySelector("input[role=combobox]")?.matches(":not(:placeholder-shown)"),
    );
    assert.equal(await page.$eval("input", (input) => input.value), "katalog bind hours AGENT");
  });
}
