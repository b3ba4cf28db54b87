import assert from "node:assert/strict";

import { expectTexts, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const tabs = (/** @type {string} */ key) =>
  `<Tabs ${key}>\n<TabItem label="npm">One</TabItem>\n<TabItem label="pnpm">Two</TabItem>\n</Tabs>\n\n`;
const steps = Array.from({ length: 7 }, (_, number) => `S${number}[Prüfung ${number}]`).join(
  " --> ",
);
const site = await host(
  new Project({
    "katalog.yaml": "languages: [en]",
    "docs/tabs.mdx": tabs('groupId="tool"') + tabs("") + tabs('groupId="tool"'),
    "docs/next.mdx": tabs('syncKey="tool"'),
    "docs/session.md": "```console\n$ ls \\\n  -l\n# total 0\n$ cat <<END\n$ text\nEND\ntext\n```",
    "docs/wide.md": `\`\`\`mermaid\nflowchart LR\n${steps}\n\`\`\`\n\n$$\n${"x_1 + ".repeat(40)}\\frac{a}{b}\n$$\n\n<table><tr>${"<td>Spalte</td>".repeat(20)}</tr></table>`,
  }),
);
const docs = `${site}en/docs/`;
const SELECTED = "[role=tab][aria-selected=true]";

inBrowser("tabs with one key switch together, on the next page too", async (page) => {
  await page.goto(`${docs}tabs.html`);
  await page.getByRole("tab", { name: "pnpm" }).first().click();
  await expectTexts(page, SELECTED, ["pnpm", "npm", "pnpm"]);
  await page.goto(`${docs}next.html`);
  await expectTexts(page, SELECTED, ["pnpm"]);
});

inBrowser(
  "a session is copied without its prompts and its output",
  async (page) => {
    await page.goto(`${docs}session.html`);
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      "ls \\\n  -l\ncat <<END\n$ text\nEND",
    );
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

inBrowser("the link that skips to the content passes the tree", async (page) => {
  await page.goto(`${docs}tabs.html`);
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  await expectTexts(page, ":focus", ["npm"]);
});

for (const width of [1440, 360]) {
  inBrowser(
    `at ${width} px nothing is cut off, and a diagram can be enlarged`,
    async (page) => {
      await page.goto(`${docs}wide.html`);
      const [image, column] = await Promise.all(
        [".diagram img", ".prose"].map((it) => page.locator(it).boundingBox()),
      );
      assert.ok(image && column && image.width <= column.width);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const [above, below] = await Promise.all(
        ["a", "b"].map((it) => page.locator("mfrac mi", { hasText: it }).boundingBox()),
      );
      assert.ok(above && below && above.y < below.y - 10);

      await page.getByRole("button", { name: "Enlarge the diagram" }).click();
      assert.ok(((await page.locator("dialog img").boundingBox())?.width ?? 0) > 900);
      await page.keyboard.press("Escape");
      await page.locator("dialog img").waitFor({ state: "detached" });
    },
    { viewport: { width, height: 800 } },
  );
}
