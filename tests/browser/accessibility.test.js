import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { expectNoViolation, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const project = Project.example().commit();
const site = await host(project);
const settings =
  "theme: slate\nlanguages: [en, de, pl]\nenvironments: {production: {releases: true}}";
const slate = await host(Project.example({ "katalog.yaml": settings }));

/** One of each kind, spread over the languages. */
const PAGES = [
  "en/index.html",
  "de/agents.html",
  "en/context/sample.html",
  "de/context/hours.html",
  "pl/context/products/bikes.html",
  "pl/context/shops.html",
  "de/agents/support.html",
  "pl/agents/support~in-staging.html",
  "pl/agents/fleet-quotes.html",
  "en/agents/hotline.html",
  "pl/bindings.html",
  "en/skills/diagnose-ebike.html",
  `en/skills/${readdirSync(`${project.site}/en/skills`).find((name) => name.includes("~"))}`,
  "de/docs/how-we-work.html",
  "de/translations.html",
  "pl/health.html",
  "en/docs/guides/flow.html",
  "pl/docs/guides/flow.html",
  "de/folders/policies.html",
  "pl/changes.html",
  "404.html",
];

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  const addresses = [
    ...PAGES.map((path) => site + path),
    `${slate}en/context/sample.html`,
    `${slate}en/agents.html`,
  ];
  for (const address of addresses) {
    const name = address.replace(site, "").replace(slate, "slate: ");
    const check = async (/** @type {import("./harness.js").Page} */ page) => {
      await page.goto(address);
      await expectNoViolation(page);
    };
    inBrowser(`${name} in ${colorScheme}`, check, { colorScheme });
  }

  inBrowser(
    `search results in ${colorScheme}`,
    async (page) => {
      await page.goto(`${site}en/docs.html`);
      await page.getByRole("button", { name: "Search" }).click();
      await expectNoViolation(page);
      await page.keyboard.type("battery");
      await page.locator(".snippet mark").first().waitFor();
      await expectNoViolation(page);
    },
    { colorScheme },
  );
}

inBrowser(
  "no page is wider than a phone",
  async (page) => {
    for (const path of PAGES) {
      await page.goto(site + path);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, path);
    }
  },
  { viewport: { width: 320, height: 640 } },
);
