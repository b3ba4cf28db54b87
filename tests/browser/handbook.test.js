import assert from "node:assert/strict";

import { expectTexts, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const project = Project.example().commit();
project.write("context/words.md", "Other words.");
const site = await host(project);
const flow = `${site}en/docs/guides/flow.html`;
const PHONE = { viewport: { width: 360, height: 640 } };

inBrowser("the tree, the neighbours and wiki links lead through the handbook", async (page) => {
  await page.goto(flow);
  await expectTexts(page, ".tree [aria-current], .crumbs a", ["Guides", "Flow"]);
  await expectTexts(page, ".callout-title", ["Ask early", "Folded"]);
  await page.locator(".callout a").click();
  await page.waitForURL(/how-we-work\.html$/);
  await page.locator("[rel=prev]").click();
  await page.waitForURL(flow);
});

inBrowser(
  "a diagram is drawn for the dark, with its source one click away",
  async (page) => {
    await page.goto(flow);
    const image = page.locator(".diagram img");
    assert.ok(
      await image.evaluate(
        (it) => it instanceof HTMLImageElement && it.decode().then(() => it.width > 200),
      ),
    );
    assert.match(await image.evaluate((it) => getComputedStyle(it).filter), /invert/);
    await page.getByText("Source of the diagram").click();
    assert.ok(await page.getByText("B -->|yes|").isVisible());
  },
  { colorScheme: "dark" },
);

inBrowser("files are browsed by folder, and a new one opens in the editor", async (page) => {
  await page.goto(`${site}en/index.html`);
  await page.getByText("Browse by folder").click();
  await page.getByText("policies/").click();
  assert.match(
    String(await page.getByText("New context file").getAttribute("href")),
    /\/new\/main\?filename=context%2Fpolicies%2F/,
  );
});

inBrowser(
  "history and translating are on a file's page, in the reader's language",
  async (page) => {
    await page.goto(`${site}de/context/hours.html`);

    await page.getByText("Übersetzung aktualisieren").click();
    assert.ok(await page.getByText(/^source_sha: "[\da-f]{12}"$/).isVisible());
    await page.goto(`${site}pl/context/hours.html`);
    assert.match(
      String(await page.getByText("Dodaj tłumaczenie").getAttribute("href")),
      /hours\.pl\.md/,
    );
    assert.match(
      String(await page.locator(".changes a").getAttribute("href")),
      /\/commit\/[\da-f]{40}$/,
    );
    await page.goto(`${site}de/skills/diagnose-ebike.html`);
    await expectTexts(page, ".prose", ["Frage nach dem Fehlercode.\n"]);
  },
);

inBrowser("a new deployment shows in search and filters under a warm cache", async (page) => {
  const look = async () => {
    await page.goto(`${site}en/index.html?q=wombat`);
    await page.locator("output", { hasText: " of " }).waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("wombat");
    await page.getByText(/^(Results|Nothing found)/).waitFor();
  };
  await look();
  project.write("context/wombat.md", "# Wombat");
  project.build();
  await look();
  await expectTexts(page, ".card h2, .result strong", ["Wombat", "Wombat"]);
});

inBrowser("filters say what they cannot do", async (page, errors) => {
  await page.goto(`${site}en/index.html?owner=nobody`);
  await expectTexts(page, ".card", []);
  await page.goto(`${site}en/index.html?unused=0`);
  assert.ok(!(await page.getByLabel("Unused").isChecked()));
  await page.route("**/data/context.js", (route) => route.abort());
  await page.getByLabel("Filter").fill("a");
  await page.getByText("could not load").waitFor();
  errors.length = 0;
});

inBrowser(
  "a price list keeps its columns, its line breaks and its width in print",
  async (page) => {
    await page.goto(`${site}en/context/prices.html`);
    assert.equal(await page.locator(".data td").first().innerText(), "Helm,\nrot");
    const lines = await page.getByRole("cell", { name: "299,00" }).evaluate((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
    assert.equal(lines, 1);
    await page.emulateMedia({ media: "print" });
    assert.ok(
      (await page.locator(".data").evaluate((it) => it.getBoundingClientRect().right)) <= 700,
    );
  },
  { viewport: { width: 700, height: 900 } },
);

inBrowser(
  "a phone shows a card at once, and the tree folded",
  async (page) => {
    await page.goto(`${site}de/index.html`);
    assert.ok(
      (await page
        .locator(".card h2")
        .first()
        .evaluate((it) => it.getBoundingClientRect().bottom)) < 640,
    );
    await page.getByRole("button", { name: "Optionen" }).click();
    assert.ok(await page.locator("[name=owner]").isVisible());
    await page.goto(flow);
    assert.ok(await page.locator(".tree nav").isHidden());
  },
  PHONE,
);

inBrowser(
  "the language switch keeps the heading, and the filters on a middle click",
  async (page) => {
    await page.goto(`${flow}#second`);
    await page.locator(".languages [hreflang=de]").click();
    await page.waitForURL(/de\/docs\/guides\/flow\.html#zweitens$/);
    await page.goto(`${site}en/index.html?owner=legal`);
    const [opened] = await Promise.all([
      page.context().waitForEvent("page"),
      page.locator(".languages [hreflang=pl]").click({ button: "middle" }),
    ]);
    await opened.waitForURL(/pl\/index\.html\?owner=legal$/);
  },
);

inBrowser("the theme, a tab and the keyboard's place are kept", async (page) => {
  await page.goto(`${site}en/context/hours.html`);
  await page.getByRole("tab", { name: "As the model gets it" }).click();
  await page.reload();
  await expectTexts(page, "[role=tab][aria-selected=true]", ["As the model gets it"]);
  await page.goto(`${site}en/index.html?owner=archive`);
  await page.getByRole("button", { name: "Show more" }).click();
  await expectTexts(page, ":focus", ["Yearbook 60"]);
  await page.locator(".theme-button").click();
  await page.goBack();
  await page.locator("html[data-theme=light]").waitFor();
});

inBrowser("Enter waits for the index, and every result is in reach", async (page) => {
  await page.route("**/search-0.js", (route) => setTimeout(() => route.continue(), 300));
  await page.goto(flow);
  await page.keyboard.press("/");
  await page.keyboard.type("hotline hours\n");
  await page.waitForURL(/context\/hours\.html$/);
  await page.keyboard.press("/");
  await page.keyboard.type("yearbook");
  await page.getByRole("button", { name: "Show more" }).click();
  await page.locator(".result").nth(20).waitFor();
  assert.equal(await page.locator(".result").count(), 40);
});
