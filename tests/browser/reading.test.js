import assert from "node:assert/strict";
import { expectTexts, host, inBrowser } from "./harness.js";
import { Project, SAMPLE } from "./project.js";

const site = await host(Project.example());
const sample = `${site}en/context/sample.html`;

/** @param {import("./harness.js").Page} page */
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

inBrowser(
  "the front page leads to the browser's language, and then to the chosen one",
  async (page) => {
    await page.goto(site);
    await page.waitForURL(`${site}de/index.html`);
    await page.goto(`${site}de/context/policies/returns.html#exceptions`);
    await page.locator(".languages [hreflang=pl]").click();
    await page.waitForURL(`${site}pl/context/policies/returns.html#exceptions`);
    await page.goto(site);
    await page.waitForURL(`${site}pl/index.html`);
  },
  { locale: "de-AT" },
);

inBrowser("tabs switch by mouse, by keyboard and by anchor", async (page) => {
  const selected = ".prose [aria-selected=true]";
  await page.goto(sample);
  assert.ok(await page.locator("#inside").isHidden());
  await page.getByRole("tab", { name: "Second tab" }).click();
  assert.ok(await page.locator("#inside").isVisible());
  await page.keyboard.press("ArrowRight");
  await expectTexts(page, selected, ["First tab"]);
  await page.locator(".toc").getByText("Inside").click();
  await expectTexts(page, selected, ["Second tab"]);
});

inBrowser(
  "the copy button gives the exact text, invisible characters included",
  async (page) => {
    await page.goto(sample);
    await page.getByRole("tab", { name: "As the model gets it" }).click();
    await page.getByRole("tabpanel").getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), SAMPLE);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

inBrowser(
  "colours follow the system until chosen, and a choice holds without the deferred script",
  async (page) => {
    await page.goto(sample);
    const light = await background(page);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(page), light);
    await page.getByRole("button", { name: "Colours: automatic" }).click();
    assert.equal(await background(page), light);

    await page.route(/site\.js/, (route) =>
      route.fulfill({ contentType: "text/javascript", body: "" }),
    );
    await page.reload();
    assert.equal(await background(page), light);
  },
);

inBrowser("print is dark on light, with every tab and no navigation", async (page) => {
  await page.goto(sample);
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  assert.equal(await background(page), "rgb(255, 255, 255)");
  assert.ok(await page.locator("#inside").isVisible());
  assert.ok(await page.locator(".masthead").isHidden());
});

inBrowser(
  "the site reads without JavaScript",
  async (page) => {
    await page.goto(site);
    await page.getByRole("link", { name: "English" }).click();
    assert.ok(await page.locator(".filters").isHidden());
    await page.getByRole("link", { name: "Markdown sample" }).click();
    await page.locator("#inside").waitFor();
    assert.ok(await page.locator("pre.exact").first().isVisible());
  },
  { javaScriptEnabled: false },
);

inBrowser("the 404 page keeps its style at any depth, and leads back", async (page, errors) => {
  await page.goto(sample);
  const styled = await background(page);
  await page.goto(`${site}de/context/long/gone.html`);
  assert.match(errors.pop() ?? "", /404/);
  assert.equal(await background(page), styled);
  await page.getByRole("link", { name: "Zum Katalog" }).click();
  await page.waitForURL(`${site}de/index.html`);
});
