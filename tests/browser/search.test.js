import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { expectTexts, host, inBrowser } from "./harness.js";
import { Project } from "./project.js";

const project = Project.example();
const site = await host(project);
const numbered = Array.from({ length: 1100 }, (_, number) => [
  `context/f${number}.md`,
  `common rare${number}x`,
]);
const large = await host(
  new Project({ "katalog.yaml": "languages: [en]", ...Object.fromEntries(numbered) }),
);

/**
 * @param {import("./harness.js").Page} page
 * @param {string} query
 */
async function search(page, query) {
  await page.keyboard.press("Control+k");
  await page.locator(".search input").fill(query);
}

for (const [language, query, word] of [
  ["pl", "platnosc", "Płatność"],
  ["pl", "umowa", "umowami"],
  ["pl", "umowy", "umowami"],
  ["de", "pruefung", "Prüfung"],
  ["de", "prufung", "Prüfung"],
  ["de", "datenschutz", "Kundendatenschutz"],
  ["de", "GROSSRECHNER", "Großrechner"],
]) {
  inBrowser(`${query} finds ${word}`, async (page) => {
    await page.goto(`${site}${language}/context/policies/returns.html`);
    await search(page, query);
    await expectTexts(page, '.result[href$="context/words.html"] .snippet mark', [word]);
  });
}

inBrowser("the index loads on first use, and the keyboard does the rest", async (page) => {
  /** @type {string[]} */
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`${site}en/index.html`);
  assert.ok(!requests.some((url) => url.includes("/data/")));

  await page.keyboard.press("/");
  await page.keyboard.type("hotline");
  await expectTexts(page, ".result:nth-child(-n + 2) strong", ["Hotline", "Hotline hours"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${site}en/context/hours.html`);

  await search(page, "wombat");
  await expectTexts(page, ".search [role=status]", ["Nothing found."]);
  await page.keyboard.press("Escape");
  assert.ok(await page.locator(".search").isHidden());
});

inBrowser("a title counts for more than the text", async (page) => {
  await page.goto(`${site}en/index.html`);
  await search(page, "battery");
  await expectTexts(page, ".result:first-child strong", ["Battery safety"]);
  assert.ok((await page.locator(".result").count()) > 3);
});

inBrowser("markup in a result stays text", async (page) => {
  await page.goto(`${site}en/index.html`);
  await search(page, "quokka");
  await page.locator(".snippet", { hasText: "<img src=x onerror=" }).waitFor();
  assert.equal(await page.locator(".search img").count(), 0);
});

inBrowser("search, filters and the language switch work from file://", async (page) => {
  await page.goto(pathToFileURL(`${project.site}/index.html`).href);
  await page.getByLabel("Filter").fill("markdown sample");
  await expectTexts(page, ".card h2", ["Markdown sample"]);
  await page.locator(".languages [hreflang=de]").click();
  await page.waitForURL(/de\/index\.html\?q=markdown/);
  await search(page, "grossrechner");
  await page.locator(".result").click();
  await expectTexts(page, "h1", ["Wortprobe"]);
});

inBrowser("an index in several segments covers every file", async (page) => {
  await page.goto(`${large}en/index.html`);
  await search(page, "common");
  await expectTexts(page, ".search [role=status]", ["Results: 1,100"]);
  for (const number of [0, 555, 1099]) {
    await search(page, `common rare${number}x`);
    await expectTexts(page, ".result strong", [`f${number}`]);
  }
});

const FORMS = {
  akumulatorze: "Akumulator",
  wysyłce: "Wysyłka",
  cenach: "Ceny",
  danymi: "Dane",
  zwrocie: "Zwrot",
  rowerze: "Rower",
};
const named = await host(
  new Project({
    "katalog.yaml": "languages: [pl]\nsources: [copilot]",
    ...Object.fromEntries(
      Object.values(FORMS).map((title, at) => [`context/f${at}.md`, `# ${title}`]),
    ),
    "context/csharp.md": "# Jeden język",
    "context/other.md": "# Csharp i csharp\n\nCsharp, csharp, csharp. Planner agent md.",
    "context/a.md": "# C# Expert",
    "context/b.md": "# C++ Expert",
    ".github/agents/planner.agent.md": "---\nname: Plany\ndescription: Planuje.\n---\nPlan.",
  }),
);

inBrowser("search and filter find a Polish word in any form, and nothing else", async (page) => {
  await page.goto(`${named}pl/index.html`);
  for (const [form, title] of Object.entries(FORMS)) {
    await page.locator("[name=q]").fill(form);
    await expectTexts(page, ".cards h2", [title]);
    await search(page, form);
    await expectTexts(page, ".result strong", [title]);
    await page.keyboard.press("Escape");
  }
});

inBrowser("an exact name or path comes first", async (page) => {
  await page.goto(`${named}pl/index.html`);
  for (const [query, title] of Object.entries({
    "planner.agent.md": "Plany",
    csharp: "Jeden język",
    "C++ Expert": "C++ Expert",
    "context/a.md": "C# Expert",
  })) {
    await search(page, query);
    await expectTexts(page, ".result:first-child strong", [title]);
  }
});

const FILLER = "Nothing of interest stands here.\n\n".repeat(80);
const manual = await host(
  new Project({
    "katalog.yaml": "languages: [en, de, pl]",
    "docs/other.md": "# Other\n\nA stale translation, and again a stale translation.",
    "docs/input.md": `# Input\n\n${FILLER}## Stale translations\n\nThey have fallen behind.\n\n## Über \`pins\`\n\n${FILLER}=== "One"\n    Nothing.\n=== "Two"\n    ??? note\n        A quokka.\n\n${FILLER}`,
    "context/a.md": "# A",
    "context/a.de.md": "# Geld\n\nWir erstatten den Preis nach der Rückgabe. Die Frist ist kurz.",
    "context/a.pl.md": "# Pieniądze\n\nZwrot roweru jest bezpłatny.",
    "context/b.md": "# B",
    "context/b.de.md": "# Daten\n\nWir löschen das Konto. Das Rad wird abgeholt.",
    "context/b.pl.md": "# Dane\n\nKonto usuwamy, a rower naprawiamy.",
  }),
);

inBrowser("a result leads to its section, where the words are marked", async (page) => {
  await page.goto(`${manual}en/index.html`);
  await search(page, "stale translation");
  await expectTexts(page, ".result strong", ["Input › Stale translations", "Other"]);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${manual}en/docs/input.html#stale-translations`);
  await expectTexts(page, ".prose mark", ["Stale", "translations"]);
  await page.waitForFunction(
    () => Math.abs(document.querySelector(".prose mark")?.getBoundingClientRect().top ?? 999) < 100,
  );
});

inBrowser(
  "a word far below its heading, in a tab and a fold, is brought into view",
  async (page) => {
    await page.goto(`${manual}en/docs/input.html`);
    await search(page, "quokka");
    await page.locator(".result").click();
    await page.waitForURL(/input\.html#%C3%BCber-pins$/);
    await page.locator(".prose mark").waitFor();
    await page.waitForFunction(() => {
      const top = document.querySelector(".prose mark")?.getBoundingClientRect().top ?? 0;
      return top > 0 && top < innerHeight;
    });
  },
);

for (const [language, query, title] of [
  ["de", "erstattet", "Geld"],
  ["de", "Erstattung", "Geld"],
  ["de", "gelöscht", "Daten"],
  ["de", "abholen", "Daten"],
  ["de", "Rückgabefrist", "Geld"],
  ["de", "Preis Frist Zebra", "Geld"],
  ["pl", "zwracać", "Pieniądze"],
  ["pl", "jak zwrócić rower", "Pieniądze"],
  ["pl", "naprawić", "Dane"],
]) {
  inBrowser(`${query} finds the page ${title} first`, async (page) => {
    await page.goto(`${manual}${language}/index.html`);
    await search(page, query);
    await expectTexts(page, ".result:first-child strong", [title]);
  });
}

inBrowser("C# and C++ are two words", async (page) => {
  await page.goto(`${named}pl/index.html`);
  for (const name of ["C#", "C++"]) {
    await page.locator("[name=q]").fill(name);
    await expectTexts(page, ".cards h2", [`${name} Expert`]);
    await search(page, name);
    await expectTexts(page, ".result strong", [`${name} Expert`]);
    await page.keyboard.press("Escape");
  }
});
