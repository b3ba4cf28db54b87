import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expectTexts, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const LONG = `${"Zażółć <b>gęślą</b> jaźń.\n".repeat(100)}The end.`;
const project = new Project({
  "katalog.yaml": "",
  "context/long.md": LONG,
  "context/hiding.md": `${LONG}\u200b`,
  "agents/a.yaml": "instructions: Help.\ncontext: [long]",
});
const site = await host(project);

inBrowser("a long text is fetched into its page and into a prompt", async (page) => {
  assert.ok(!readFileSync(`${project.site}/en/agents/a.html`, "utf8").includes("The end."));
  await page.goto(`${site}pl/context/long.html`);
  await page.getByRole("tab").last().click();
  await expectTexts(page, ".tab .exact", [LONG]);
  await page.goto(`${site}en/agents/a.html`);
  await page.getByRole("tab", { name: "The whole prompt" }).click();
  const prompt = readFileSync(`${project.site}/../bundles/a/en/prompt.md`, "utf8");
  await expectTexts(page, ".exact.long", [prompt]);
});

inBrowser("a long text with a hidden character stays in its page, which marks it", async (page) => {
  await page.goto(`${site}en/context/hiding.html`);
  await expectTexts(page, ".exact .unseen", ["U+200B"]);
});

inBrowser("from file://, a frame shows a long text", async (page) => {
  await page.goto(pathToFileURL(`${project.site}/en/context/long.html`).href);
  await page.getByRole("tab").last().click();
  assert.equal((await page.frameLocator("iframe").locator("pre").innerText()).trim(), LONG);
});
