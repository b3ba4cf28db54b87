import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { expectTexts, inBrowser } from "./harness.js";
import { KATALOG, Project } from "./project.js";

const project = new Project({
  "katalog.yaml": "",
  "context/a.md": "First.",
  "agents/a.yaml": "context: [a]",
});
const preview = spawn(KATALOG, ["serve", project.root, "--port", "0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
after(async () => {
  preview.kill();
  await once(preview, "exit");
  project.remove();
});
const [line] = await once(createInterface(preview.stdout), "line");
const address = new URL("en/context/a.html", /http\S+/.exec(line)?.[0]).href;

inBrowser(
  "a saved file reloads the page; an error lies over the last good one until it is mended",
  async (page) => {
    await page.goto(address);
    await expectTexts(page, ".prose p", ["First."]);
    project.write("context/a.md", "Second.");
    await page.locator(".prose", { hasText: "Second." }).waitFor();

    const overlay = page.locator("#katalog-overlay");
    project.write("context/a.md", "---\nmode: <b>gone</b>\n---\nThird.");
    await overlay.waitFor();
    assert.match(await overlay.innerText(), /context\/a\.md:2[^]*<b>gone<\/b>/);
    await expectTexts(page, ".prose p", ["Second."]);

    project.write("context/a.md", "Second.");
    await overlay.waitFor({ state: "detached" });
  },
);

inBrowser("search works in the preview", async (page) => {
  await page.goto(address);
  await page.keyboard.press("/");
  await page.keyboard.type("second");
  await expectTexts(page, ".snippet mark", ["Second"]);
});

inBrowser("a commit shows in the history, though it changes no file", async (page) => {
  project.commit();
  await page.goto(address);
  await page.locator(".changes li").waitFor();
  project.write("context/a.md", "Second, again.");
  await page.locator(".prose", { hasText: "again" }).waitFor();
  project.git("commit", "--all", "-m", "Edit");
  await page.locator(".changes li:nth-child(2)").waitFor();
});

inBrowser("a page of another origin cannot load the preview's texts", async (page, errors) => {
  const other = createServer((_, response) => response.end("<!doctype html><title>Other</title>"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const loadsTexts = () =>
    page.addScriptTag({ url: new URL("../data/search-0.js", address).href }).then(
      () => true,
      () => false,
    );
  try {
    await page.goto(address);
    assert.equal(await loadsTexts(), true);
    const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
    await page.goto(`http://127.0.0.1:${port}/`);
    assert.equal(await loadsTexts(), false);
    assert.match(errors.splice(0).join(), /ERR_BLOCKED_BY_RESPONSE/);
  } finally {
    other.close().closeAllConnections();
  }
});
