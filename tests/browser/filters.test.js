import assert from "node:assert/strict";
import { expectTexts, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const project = Project.example();
const site = await host(project);
const home = `${site}en/index.html`;
const NAMES = ".card .name > :first-child";

inBrowser("a filter covers the cards of every page, and lives in the URL", async (page) => {
  await page.goto(home);
  assert.equal(await page.getByText("Yearbook 69").count(), 0);
  await page.getByLabel("Filter").fill("yearbook 69");
  await expectTexts(page, NAMES, ["archive/note-69"]);
  assert.equal(page.url(), `${home}?q=yearbook+69`);
  await page.reload();
  await expectTexts(page, NAMES, ["archive/note-69"]);

  await page.getByRole("button", { name: "Clear filters" }).click();
  await page.locator(".pager").waitFor();
  assert.equal(page.url(), home);
  assert.equal(await page.locator(".card").count(), 60);
});

for (const [query, names] of Object.entries({
  "format=csv": ["products/bikes", "prices"],
  "tag=sample": ["sample"],
  "mode=off&owner=support": ["policies/returns"],
  "stale=1": ["hours"],
  "unused=1&q=markdown": ["sample"],
  "unused=1&q=hotline": [],
})) {
  inBrowser(`?${query}`, async (page) => {
    await page.goto(`${home}?${query}`);
    await expectTexts(page, NAMES, names);
    assert.equal(await page.getByText("Nothing matches").isVisible(), names.length === 0);
  });
}

inBrowser("cards sort by tokens and by agents, and more can be shown", async (page) => {
  await page.goto(`${home}?owner=legal`);
  await expectTexts(page, NAMES, ["policies/privacy", "ground-rules"]);
  await page.getByLabel("Sort by").selectOption("carriers");
  await expectTexts(page, NAMES, ["ground-rules", "policies/privacy"]);
  await page.getByLabel("Sort by").selectOption("tokens");
  await page.getByLabel("Owner").selectOption("archive");
  const descending = Array.from({ length: 70 }, (_, number) => `archive/note-${69 - number}`);
  await expectTexts(page, NAMES, descending.slice(0, 60));
  await page.getByRole("button", { name: "Show more" }).click();
  await expectTexts(page, NAMES, descending);
});

inBrowser("agents filter by model", async (page) => {
  await page.goto(`${site}en/agents.html?model=claude-sonnet-4-5&q=hot`);
  await expectTexts(page, NAMES, ["hotline"]);
});

inBrowser(
  "going back and reloading keep the cards that were shown, and the place",
  async (page) => {
    await page.goto(`${home}?owner=archive`);
    await page.getByRole("button", { name: "Show more" }).click();
    const last = page.getByRole("link", { name: "Yearbook 69" });
    const isInView = () =>
      page.waitForFunction(() => {
        const { top = -1 } =
          document.querySelector(".card:nth-child(70)")?.getBoundingClientRect() ?? {};
        return top >= 0 && top < innerHeight;
      });
    await last.click();
    await page.waitForURL(/note-69/);
    await page.goBack();
    await isInView();
    await page.reload();
    await isInView();
  },
);

inBrowser(
  "a phone shows the folders above the cards, and the filters that are set",
  async (page) => {
    await page.goto(`${home}?owner=legal`);
    await page.locator("[name=owner]").waitFor();
    assert.ok(await page.locator("[name=tag]").isHidden());
    const box = await page.getByText("Browse by folder").boundingBox();
    assert.ok(box && box.y < 400 && box.x + box.width < 360);
  },
  { viewport: { width: 360, height: 640 } },
);

inBrowser("a list that was open during a deployment shows the right card", async (page) => {
  await page.goto(`${home}?q=hotline+hours`);
  await expectTexts(page, NAMES, ["hours"]);
  project.write("context/aardvark.md", "# Aardvark");
  project.build();
  await page.getByLabel("Filter").fill("yearbook 68");
  await expectTexts(page, NAMES, ["archive/note-68"]);
});
