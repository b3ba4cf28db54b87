// A running `katalog serve --edit`, with a model on loopback that answers from what it is sent.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { KATALOG, Project } from "./project.js";

export const FILES = {
  "katalog.yaml":
    "languages: [en, de, pl]\nedit_url: https://github.com/acme/context/edit/main/{path}\nenvironments: {production: {releases: true}}\n",
  "context/bags.md":
    "---\r\n# Legal has read this.\r\ntitle: Baggage\r\ndescription: How heavy and how large a bag may be.\r\nowner: legal\r\n---\r\n\r\nA bag may weigh 20 kg.\r\n\r\nSkis travel free.\r\n",
  "context/bags.de.md":
    "---\ntitle: Gepäck\n---\n\nEin Koffer darf 20 kg wiegen.\n\nSki reisen gratis.\n",
  "context/tone.md": "---\ntitle: Tone\n---\n\nBe brief.\n",
  "context/pets.md":
    "---\ntitle: Pets\ndescription: Which animals may travel in the cabin.\n---\n\nCats fly in the cabin.\n",
  "agents/desk.yaml":
    "name: Check-in desk\nowner: service\nmodel: gpt-5.4\nlanguages: [en, de]\nturns_per_month: 100000\ninstructions: Help travellers.\ncontext:\n  # Keep this short.\n  tone: inject\n  bags: link\n",
};

/** @param {any} body A request to OpenAI's Responses API. */
function reply(body) {
  const all = JSON.stringify(body.input);
  const message = (/** @type {string} */ text) => ({
    type: "message",
    role: "assistant",
    content: [{ type: "output_text", text }],
  });
  if (all.includes("<wish>")) return message("A bag may weigh 25 kg.\n\nSkis travel free.");
  if (all.includes("<original>")) return message(`Übersetzt: ${/\d+ kg/.exec(all) ?? "Titel"}`);
  const read = body.input.at(-1).output;
  if (read) return message(`<img src=x onerror="console.error('ran')"> ${/\d+ kg/.exec(read)}`);
  const call = { call_id: "c1", name: "read_context", arguments: '{"name":"bags"}' };
  return { type: "function_call", ...call };
}

export class Editing {
  /** @type {string[]} The bodies that the model has been sent. */
  sent = [];
  address = "";
  model = createServer(async (request, response) => {
    const body = await text(request);
    this.sent.push(body);
    const item = reply(JSON.parse(body));
    const usage = { input_tokens: 1000, output_tokens: 50 };
    const events = [
      { type: "response.output_text.delta", delta: "content" in item ? item.content[0].text : "" },
      { type: "response.completed", response: { output: [item], usage } },
    ];
    response.end(events.map((it) => `data: ${JSON.stringify(it)}\n\n`).join(""));
  });

  /** @param {Project} project */
  constructor(project) {
    this.project = project;
  }

  /** A project that is released to production and pushed. */
  static released() {
    const editing = new Editing(new Project(FILES));
    const { root } = editing.project;
    const katalog = (/** @type {string} */ line) =>
      execFileSync(KATALOG, line.split(" "), { cwd: root, stdio: "ignore" });
    const commit = () => editing.git("add --all") + editing.git("commit --quiet --message Save");
    katalog("translations accept --unpinned");
    editing.git("init --quiet --initial-branch main");
    editing.git("config user.name Test");
    editing.git("config user.email test@example.org");
    commit();
    katalog("promote desk --to production");
    commit();
    editing.git("init --quiet --bare .git/remote");
    editing.git(`remote add origin ${join(root, ".git/remote")}`);
    editing.git("push --quiet --set-upstream origin main");
    return editing;
  }

  /** @param {string} line */
  git(line) {
    return execFileSync("git", line.split(" "), { cwd: this.project.root, encoding: "utf8" });
  }

  /** @param {string} path */
  read(path) {
    return readFileSync(join(this.project.root, path), "utf8");
  }

  /** @param {string} path */
  url(path) {
    return new URL(path, this.address).href;
  }

  async start(port = "0") {
    if (!this.model.listening) await once(this.model.listen(0, "127.0.0.1"), "listening");
    const model = /** @type {import("node:net").AddressInfo} */ (this.model.address());
    const env = {
      ...process.env,
      OPENAI_BASE_URL: `http://127.0.0.1:${model.port}`,
      OPENAI_API_KEY: "the-key-of-this-test",
      NO_PROXY: "*",
      XDG_STATE_HOME: join(this.project.root, ".state"),
    };
    const words = ["serve", this.project.root, "--edit", "--port", port];
    this.server = spawn(KATALOG, words, { env, stdio: ["ignore", "pipe", "ignore"] });
    [this.address] = await once(createInterface(/** @type {any} */ (this.server.stdout)), "line");
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  async end() {
    await this.stop();
    this.model.close().closeAllConnections();
    this.project.remove();
  }
}
