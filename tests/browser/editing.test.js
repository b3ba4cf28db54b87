import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { Editing, FILES } from "./editing.js";
import { expectNoViolation, inBrowser } from "./harness.js";
import { Project } from "./project.js";

/** @typedef {import("./harness.js").Page} Page */

const BAGS = "en/edit/context/bags~en.html";

/**
 * @param {string} name
 * @param {(page: Page, editing: Editing, errors: string[]) => Promise<void>} body
 */
function inEditor(name, body, make = Editing.released) {
  inBrowser(name, async (page, errors) => {
    const editing = make();
    try {
      await editing.start();
      await enter(page, editing);
      await body(page, editing, errors);
      await page.goto("about:blank");
    } finally {
      await editing.end();
    }
  });
}

/** @type {(page: Page, editing: Editing) => Promise<void>} */
async function enter(page, editing) {
  await page.goto(editing.address);
  await page.waitForURL(/index\.html$/);
}

/** @type {(page: Page, address: string) => Promise<void>} */
async function open(page, address) {
  await page.goto(address);
  await page.locator(".effect .figures").waitFor();
}

/**
 * Reaches a control with the Tab key alone, and presses Enter on it.
 * @param {Page} page
 * @param {string} name
 * @param {"button" | "link"} role
 */
async function press(page, name, role = "button") {
  const control = page.getByRole(role, { name, exact: true }).first();
  await control.waitFor();
  for (let tabs = 0; !(await control.evaluate((it) => it === document.activeElement)); tabs++) {
    assert.ok(tabs < 150, `Tab does not reach ${name}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

/** @type {(page: Page, words: string) => Promise<void>} */
async function append(page, words) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(words);
}

/** @type {(page: Page, selector: string, words: string | RegExp) => Promise<void>} */
const sees = (page, selector, words) =>
  page.locator(selector, { hasText: words }).first().waitFor();
/** @type {(page: Page, words: string) => Promise<void>} */
const isTold = (page, words) => sees(page, ".told", words);

inEditor(
  "a text is edited beside its page, with its findings and its effect",
  async (page, editing) => {
    await press(page, "Baggage", "link");
    await press(page, "Edit", "link");
    await sees(page, ".rendered", "Skis travel free.");
    await append(page, " See [pets](pest.md).");
    await sees(page, ".cm-lintRange", "pest.md");
    await sees(
      page,
      ".effect",
      /A link or an image leads nowhere[^]*stale: DE[^]*Check-in desk[^]*once it is promoted: production/,
    );
    await expectNoViolation(page);
    await press(page, "Mend: pest.md → pets.md");
    await page.locator('.rendered a[href$="context/pets.html"]').waitFor();
    await page.getByLabel("Title").fill("Bags: the rules");
    await page.getByLabel("Tags").fill("travel, fees");
    assert.equal(editing.read("context/bags.md"), FILES["context/bags.md"]);
    await page.keyboard.press("Control+s");
    await isTold(page, "Saved.");
    await sees(page, "h1", "Bags: the rules");
    const expected = FILES["context/bags.md"]
      .replace("Baggage", '"Bags: the rules"')
      .replace("legal\r\n", "legal\r\ntags: [travel, fees]\r\n")
      .replace("free.", "free. See [pets](pets.md).");
    assert.equal(editing.read("context/bags.md"), expected);
    assert.deepEqual(editing.sent, []);
  },
);

inEditor("an agent is built on its page, and its figures follow", async (page, editing) => {
  const manifest = () => editing.read("agents/desk.yaml").split("context:\n")[1];
  /** @type {(name: string) => Promise<void>} */
  const change = async (name) => {
    await Promise.all([page.waitForEvent("load"), press(page, name)]);
    await isTold(page, "Saved.");
  };
  await press(page, "+ Add to an agent : Pets");
  await page.getByRole("dialog").getByLabel("Mode").selectOption("link");
  await expectNoViolation(page);
  await change("Add");
  await page.goto(editing.url("en/agents/desk.html"));
  await expectNoViolation(page);
  const figures = () => page.locator(".builder .figures, #k\\:cost").allInnerTexts();
  const before = await figures();
  await change("inject : Baggage");
  assert.equal(await page.evaluate("document.activeElement.id"), "inject:bags");
  (await figures()).forEach((now, at) => assert.notEqual(now, before[at]));
  await change("Move down: Tone");
  await change("off : Pets");
  await change("Turn the read tool off");
  assert.equal(
    manifest(),
    "  bags: inject\n  # Keep this short.\n  tone: inject\n  pets: off\nread_tool: false\n",
  );

  await press(page, "+ New context file");
  await page.keyboard.type("fees/late check-in\n");
  await sees(page, ".rendered ~ .pane .effect", "Tokens");
  assert.match(manifest(), /fees\/late check-in: inject/);
  await page.goto(editing.url("en/context/fees/late-check-in.html"));
  await press(page, "Rename");
  await page.getByLabel("New name").fill("fees/late");
  await page.keyboard.press("Enter");
  await page.waitForURL(/fees\/late\.html$/);
  assert.match(manifest(), /fees\/late: inject/);
  await press(page, "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).press("Enter");
  await isTold(page, "Deleted.");
  assert.ok(
    !existsSync(`${editing.project.root}/context/fees/late.md`) && !manifest().includes("fees"),
  );
});

inEditor("a translation shows what has changed, and accepting pins it", async (page, editing) => {
  editing.project.write("context/bags.md", FILES["context/bags.md"].replace("20 kg", "23 kg"));
  await open(page, editing.url("en/edit/context/bags~de.html"));
  await sees(page, ".diff ins mark", "23");
  await sees(page, ".original", "A bag may weigh 23 kg.");
  await expectNoViolation(page);
  await page.locator(".cm-content").fill("Ein Koffer darf 23 kg wiegen.");
  editing.project.write("context/bags.md", `${editing.read("context/bags.md")}Bikes too.`);
  await sees(page, ".original", "Bikes too.");
  await press(page, "Save and accept");
  await isTold(page, "the original has changed again");
  await page.locator('[data-command="accept"]:not([aria-disabled])').waitFor();
  await press(page, "Save and accept");
  await sees(page, '.bar [aria-current="page"]', "current");

  await press(page, "Polski missing", "link");
  await page.waitForURL(/~pl/);
  await press(page, "Have the assistant draft it");
  await sees(page, ".cm-content", "Übersetzt: 23 kg");
  await press(page, "Save");
  await sees(page, '.bar [aria-current="page"]', "unpinned");
  assert.doesNotMatch(editing.read("context/bags.pl.md"), /source_sha/);
  await press(page, "Save and accept");
  await sees(page, '.bar [aria-current="page"]', "current");
});

inEditor(
  "an unsaved edit is tried beside production, and improved by the assistant",
  async (page, editing) => {
    await open(page, editing.url(BAGS));
    await page.locator(".cm-content").fill("A bag may weigh 23 kg.");
    await page.getByLabel("Question", { exact: true }).fill("How heavy?");
    await page.keyboard.press("Enter");
    await sees(
      page,
      ".turn",
      /Now in production[^]*20 kg[^]*Read: bags[^]*With your edit[^]*23 kg[^]*Read: bags/,
    );
    assert.match(await page.locator(".answer").first().innerText(), /^<img src=x/);
    assert.equal(await page.locator(".turn img").count(), 0);
    await page.getByLabel("Name for this question").fill("weight");
    await page.getByLabel("The answer must say").fill("25 kg");
    await press(page, "Keep as a saved question");
    await isTold(page, "one of the agent’s evals");
    assert.match(
      editing.read("agents/desk.yaml"),
      /ask: \{en: "How heavy\?"\}\n.*contains: \[\{en: "25 kg"\}\], reads: \[bags\]/,
    );

    await page.getByLabel("What should be better?").fill("Allow 25 kg.");
    await press(page, "Write a proposal");
    await sees(page, ".proposal", /Allow 25 kg\.[^]*may weigh 25 kg[^]*Übersetzt: 25 kg/);
    assert.match(
      editing.sent.find((it) => it.includes("<wish>")) ?? "",
      /23 kg[^]*Allow 25 kg[^]*How heavy/,
    );
    await expectNoViolation(page);
    await press(page, "Run the evals");
    await sees(page, ".proposal summary", "evals passed");
    await press(page, "Discard my edit");
    await press(page, "Apply");
    await sees(page, ".cm-content", "A bag may weigh 25 kg.");
    assert.equal(
      editing.read("context/bags.de.md"),
      "---\ntitle: Gepäck\n---\n\nÜbersetzt: 25 kg\n",
    );
  },
);

inEditor(
  "a page that shows an older revision of a proposal cannot decide on it",
  async (page, editing) => {
    await open(page, editing.url(BAGS));
    await page.getByLabel("What should be better?").fill("Allow more.");
    await page.keyboard.press("Enter");
    await sees(page, ".proposal", "revision 1");
    // The page is kept from catching up, as one in a hidden tab is.
    await page.route(`**/${BAGS}`, (route) => route.fulfill({ status: 204 }));
    const path = `proposals/${await page.locator('.proposal [name="id"]').inputValue()}.md`;
    editing.project.write(path, editing.read(path).replace("revision: 1", "revision: 2"));
    await press(page, "Apply");
    await isTold(page, "no longer the one that this page showed");
    assert.equal(editing.read("context/bags.md"), FILES["context/bags.md"]);
    await page.goto(editing.url("en/index.html"));
    await page.locator(".proposal summary").press("Enter");
    await press(page, "Discard");
    await isTold(page, "discarded");
  },
);

inEditor("saved changes are sent as a branch, and other work stays", async (page, editing) => {
  editing.project.write("context/tone.md", "Work in progress.");
  editing.git("add context/tone.md");
  await open(page, editing.url(BAGS));
  await append(page, " So do bikes.");
  await press(page, "Save");
  await isTold(page, "Saved.");
  await press(page, "Send for review", "link");
  await sees(page, ".report", /So do bikes[^]*Check-in desk/);
  await expectNoViolation(page);
  const status = editing.git("status --porcelain --branch");
  await page.getByLabel("What have you changed").fill("Let bikes travel free.");
  await press(page, "Send");
  const link = await page.getByRole("link", { name: "Open the pull request" }).getAttribute("href");
  const [, branch] =
    /^https:\/\/github.com\/acme\/context\/compare\/main\.\.\.(.+)\?expand=1$/.exec(link ?? "") ??
    [];
  assert.equal(
    editing.git(`--git-dir .git/remote log --name-only --format=%s main..${branch}`),
    "Let bikes travel free.\n\ncontext/bags.md\n",
  );
  assert.equal(editing.git("status --porcelain --branch"), status);
  await expectNoViolation(page);
});

inEditor(
  "without git, saving works and the page says what is missing",
  async (page, editing) => {
    await open(page, editing.url("de/edit/context/tone~en.html"));
    await append(page, " Be kind.");
    await press(page, "Speichern");
    await isTold(page, "Gespeichert.");
    await press(page, "Zur Prüfung senden", "link");
    await sees(page, ".report", "Git-Repository");
  },
  () => new Editing(new Project(FILES)),
);

inEditor("when two tabs save one file, the second shows both texts", async (page, editing) => {
  const [other] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate('open("", "_blank", "noopener")'),
  ]);
  for (const tab of [page, other]) await open(tab, editing.url(BAGS));
  await append(page, " First.");
  await append(other, " Second.");
  await other.getByLabel("Title").fill("Luggage");
  await page.getByLabel("Owner", { exact: true }).fill("service");
  await press(page, "Save");
  await isTold(page, "Saved.");
  await press(other, "Save");
  await sees(other, ".conflict", /The saved text[^]*First\.[^]*Your text[^]*Second\./);
  assert.match(editing.read("context/bags.md"), /First\./);
  await expectNoViolation(other);
  await press(other, "Go on with my text");
  await press(other, "Save");
  await isTold(other, "Saved.");
  assert.match(
    editing.read("context/bags.md"),
    /title: Luggage[^]*owner: service[^]*free\. Second\./,
  );
  await sees(page, ".cm-content", "Second.");
  await other.close();
});

inEditor(
  "an unsaved edit survives a reload, a closed tab and a restart",
  async (page, editing, errors) => {
    await open(page, editing.url(BAGS));
    await append(page, " One.");
    await page.reload();
    await sees(page, ".cm-content", "One.");
    await isTold(page, "Your unsaved edit is back.");
    await sees(page, ".rendered", "One.");

    // On another port, the browser has none of what it stored, as after a tab was closed.
    await editing.stop();
    await editing.start();
    await enter(page, editing);
    await open(page, editing.url(BAGS));
    await sees(page, ".cm-content", "One.");

    await editing.stop();
    await append(page, " Two.");
    await isTold(page, "katalog does not answer");
    await editing.start(new URL(editing.address).port);
    await isTold(page, "open the address");
    await enter(page, editing);
    await open(page, editing.url(BAGS));
    await sees(page, ".cm-content", "One. Two.");
    assert.equal(editing.read("context/bags.md"), FILES["context/bags.md"]);
    assert.deepEqual(
      errors.splice(0).filter((it) => !it.startsWith("Failed to load resource")),
      [],
    );
  },
);

inEditor(
  "a page of another origin gets nowhere, even with the token",
  async (page, editing, errors) => {
    const other = createServer((_, response) =>
      response.end("<!doctype html><title>Other</title>"),
    );
    await once(other.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
    await page.goto(`http://127.0.0.1:${port}/`);
    other.close().closeAllConnections();
    const text = { path: "context/pets.md", language: "en", tab: 1 };
    const fields = {
      ...{
        page: "en/index.html",
        text,
        draft: { base: "", form: { body: "Theirs." } },
        path: text.path,
      },
      ...{
        agent: "desk",
        file: "tone",
        other: "bags",
        mode: "off",
        on: false,
        name: "x",
        paths: [text.path],
      },
      ...{
        talk: { agent: "desk", language: "en", variables: {}, tools: {}, turns: [] },
        question: "?",
      },
      ...{
        contains: "",
        wish: "!",
        with_translations: true,
        id: "x",
        revision: 1,
        decision: "apply",
        seen: "",
        sentence: "!",
      },
    };
    const actions =
      "open check save drafts forget bind swap read-tool new-file rename delete ask keep-question improve translate decide report send";
    const bodies = actions.split(" ").map((action) => JSON.stringify({ ...fields, action }));
    const routes = [
      BAGS,
      "en/edit/review.html",
      "__katalog/edit",
      "__katalog/build",
      "__katalog/editor/api.js",
    ];
    const reached = await page.evaluate(
      async ({ address, bodies, routes }) => {
        const headers = { "X-Katalog-Token": address.split("=")[1] };
        const send = (/** @type {string} */ path, /** @type {RequestInit} */ options) =>
          fetch(new URL(path, address), options).then(
            (it) => it.status,
            () => 0,
          );
        const posts = bodies.flatMap((body) =>
          /** @type {const} */ (["cors", "no-cors"]).map((mode) =>
            send("__katalog/edit", { method: "POST", mode, headers, body }),
          ),
        );
        return Promise.all([...posts, ...routes.map((path) => send(path, {}))]);
      },
      { address: editing.address, bodies, routes },
    );
    assert.deepEqual(new Set(reached), new Set([0]));
    await page.setContent(`<iframe src="${editing.url(BAGS)}"></iframe>`);
    assert.equal(await page.frames()[1].locator(".editor").count(), 0);
    assert.match(errors.splice(0).join(), /frame-ancestors/);
    assert.equal(editing.git("status --porcelain -- . :!.state"), "");
    assert.deepEqual(editing.sent, []);
  },
);
