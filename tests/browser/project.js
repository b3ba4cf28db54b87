// The project that the tests look at: example-org, and what it lacks to show every part of the site.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const KATALOG = process.env.KATALOG ?? "katalog";

/** Every kind of Markdown, and an invisible character. */
export const SAMPLE = `## Blocks { #blocks }

=== "First tab"

    One, with \`code\` and <kbd>Ctrl</kbd>.

=== "Second tab"

    ### Inside { #inside }

    Two\u200b.

${["note", "tip", "warning", "danger", "example"].map((kind) => `!!! ${kind}\n    Text with [a link](glossary.md).`).join("\n\n")}

??? question "Folded"
    Shown on a click.

<rules>
- [x] **Done**[^1]
- [ ] Open, see [nothing](gone.md)
</rules>

|   | Right |
|---|------:|
| a | 1     |

\`\`\`python title="sample.py"
def twice(n):  # doubles
    return "twice", n * 2
\`\`\`

[^1]: A footnote with quokka <img src=x onerror="console.error('ran')">.`;

const HANDBOOK_PAGE = `import { Aside } from "@astrojs/starlight/components";

# Flow

## First

:::tip[Ask early]
See [[how-we-work]].
:::

> [!warning]- Folded
> Careful.

## Second

\`\`\`mermaid
flowchart LR
  A[Edit a file] --> B{Evals pass?}
  B -->|yes| C[Promote]
  B -->|no| A
\`\`\``;

/** @param {number} number */
const filler = (number) => [
  `context/archive/note-${number}.md`,
  `---\ntitle: Yearbook ${number}\nowner: archive\n---\nEntry ${"word ".repeat(number)}`,
];

const base = createHash("sha256").update("Until six.").digest("hex");

/** @type {Record<string, string>} */
export const ADDITIONS = {
  "context/sample.md": `---\ntitle: Markdown sample\ntags: [sample]\n---\n${SAMPLE}`,
  "context/hours.md": "---\ntitle: Hotline hours\n---\nUntil six.",
  "context/hours.de.md": '---\nsource_sha: "000000000000"\n---\nBis fünf.',
  "context/words.md": "Words.",
  "context/words.de.md":
    "---\ntitle: Wortprobe\n---\nDie Prüfung betrifft den Kundendatenschutz am Großrechner.",
  "context/words.pl.md": "---\ntitle: Próbka słów\n---\nPłatność jest zgodna z umowami.",
  "agents/hotline.yaml":
    "name: Hotline\nmodel: claude-sonnet-4-5\ninstructions: Be brief.\ncontext: [hours, words]\n",
  "proposals/hours.md": `---\nschema: 1\nfile: hours\nlanguage: en\nrevision: 1\nbase: "${base}"\nrationale: The hotline stays open longer.\nruns: [https://runs.example.org/7]\n---\nUntil eight, and on Saturdays.`,
  "docs/guides/flow.mdx": HANDBOOK_PAGE,
  "docs/guides/flow.de.md": "# Ablauf\n\n## Erstens\n\nEins.\n\n## Zweitens\n\nZwei.",
  "context/prices.csv": `Artikel;Preis;${[..."abcdefghijklm"].map((it) => `Spalte ${it}`).join(";")}\n"Helm,\nrot";1 299,00 zł${";Ein längerer Wert".repeat(13)}`,
  "skills/diagnose-ebike/SKILL.de.md":
    "---\ndescription: Findet den Fehler an einem E-Bike.\n---\nFrage nach dem Fehlercode.",
  ...Object.fromEntries(Array.from({ length: 70 }, (_, number) => filler(number))),
};

export class Project {
  root = mkdtempSync(join(tmpdir(), "katalog-browser-"));
  site = join(this.root, "dist", "site");

  /** @param {Record<string, string>} files */
  constructor(files) {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  /** @param {Record<string, string>} files What to add to the example, or to replace in it. */
  static example(files = {}) {
    const project = new Project({});
    const example = fileURLToPath(new URL("../../example-org", import.meta.url));
    cpSync(example, project.root, {
      recursive: true,
      filter: (path) => path !== join(example, "dist"),
    });
    for (const [path, text] of Object.entries({ ...ADDITIONS, ...files }))
      project.write(path, text);
    return project;
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  /** @param {string[]} words */
  git(...words) {
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...words], {
      cwd: this.root,
      stdio: "pipe",
    });
  }

  /** Turns `history` on, and commits all that there is. */
  commit() {
    const settings = join(this.root, "katalog.yaml");
    const others = readFileSync(settings, "utf8").replace(/^(history|edit_url):.*\n/gm, "");
    writeFileSync(
      settings,
      `history: true\nedit_url: https://github.com/acme/context/edit/main/{path}\n${others}`,
    );
    this.git("init");
    this.git("add", "--", ".");
    this.git("commit", "-m", "Save the texts");
    return this;
  }

  build() {
    execFileSync(KATALOG, ["build", this.root], { stdio: "pipe" });
    return this;
  }

  remove() {
    rmSync(this.root, { recursive: true });
  }
}
