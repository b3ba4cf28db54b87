// The TypeScript library. test_runtime.py starts this, with a built project and a server for it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import * as sdk from "@opentelemetry/sdk-trace-base";
import { Catalog, Conversation, type Format, LoadError, UsageError } from "katalog-runtime";

interface Cases {
  fillings: {
    agent: string;
    variables: Record<string, string>;
    prompt: string | null;
    requests: Record<Format, unknown>;
  }[];
  answers: { tool: string; arguments: Record<string, unknown>; answer: string }[];
}

const { PROJECT = "", BUNDLES_URL = "", KATALOG = "" } = process.env;
const BUNDLES = `${PROJECT}/dist/bundles`;
const REPOSITORY = new URL("../../../", import.meta.url);
const DAY = { dzień: "Monday" };
const read = (path: string | URL): string => readFileSync(path, "utf8");

function edit(text: string): void {
  writeFileSync(`${PROJECT}/context/tone.md`, text);
  execFileSync(KATALOG, ["build", "--only", "bundles"], { cwd: PROJECT, stdio: "pipe" });
}

async function prompt(catalog: Catalog, id = "desk"): Promise<string> {
  return (await catalog.agent(id, { language: "en" })).prompt(DAY);
}

async function eventually(holds: () => unknown): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 3000);
    await setTimeout(10);
  }
}

await test("it fills and answers as katalog does", async () => {
  const cases = JSON.parse(read(new URL("runtime/cases/cases.json", REPOSITORY))) as Cases;
  const catalog = new Catalog(BUNDLES);
  for (const { variables, ...expected } of cases.fillings) {
    const agent = await catalog.agent(expected.agent, { language: "pl" });
    if (expected.prompt === null) assert.throws(() => agent.prompt(variables), UsageError);
    else assert.equal(agent.prompt(variables), expected.prompt);
    for (const [format, body] of Object.entries(expected.requests)) {
      assert.equal(
        JSON.stringify(agent.request(format as Format, variables)),
        JSON.stringify(body),
      );
    }
  }
  const desk = await catalog.agent("desk", { language: "pl" });
  for (const it of cases.answers) assert.equal(desk.answer(it.tool, it.arguments), it.answer);
});

await test("a variant falls back to the one that it extends", async () => {
  writeFileSync(`${PROJECT}/agents/desk-b-short.yaml`, "extends: desk-b\nvariant: b-short");
  edit(read(`${PROJECT}/context/tone.md`));
  const gate = await new Catalog(BUNDLES).agent("gate", { variant: "b-short" });
  const desk = gate.handoffs.get("transfer_to_desk");
  assert.deepEqual([gate.id, desk?.id], ["gate-b", "desk-b-short"]);
});

await test("a variant holds through hand-offs, and what is unknown is refused", async () => {
  const catalog = new Catalog(BUNDLES);
  const desk = await catalog.agent("desk", { language: "pl-PL", variant: "b" });
  const gate = desk.handoffs.get("transfer_to_gate");
  assert.deepEqual(
    [desk.id, desk.language, gate?.id, gate?.language],
    ["desk-b", "pl", "gate-b", "en"],
  );
  await assert.rejects(catalog.agent("dsk"), /no agent 'dsk'/);
  await assert.rejects(catalog.agent("desk"), /several languages/);
  await assert.rejects(catalog.agent("desk", { language: "de" }), /no bundle in 'de'/);
  await assert.rejects(catalog.agent("gate", { variant: "c" }), /no variant 'c'/);
  assert.throws(() => desk.answer("find", {}), /no call of desk-b to 'find'/);
  const variables = { ...DAY, gate: "A" };
  assert.throws(() => new Conversation(desk, { variables: DAY }), /needs a value for gate/);
  assert.throws(() => new Conversation(desk, { variables }), /needs a function for find/);
  assert.throws(
    () => new Conversation(desk, { variables, tools: { fnd: String } }),
    /no tool 'fnd'/,
  );
});

await test("it reads the bundles of 0.1", async () => {
  const old = new URL("tests/released/c369630/shipped/", REPOSITORY);
  const gate = await new Catalog(old).agent("gate", { language: "de" });
  assert.equal(gate.prompt(), read(new URL("gate/de/prompt.md", old)));
  assert.deepEqual(gate.request("openai"), JSON.parse(read(new URL("gate/de/openai.json", old))));
});

await test("spans name the bundle and each read, and hold no text", async () => {
  const exporter = new sdk.InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  trace.setGlobalTracerProvider(
    new sdk.BasicTracerProvider({ spanProcessors: [new sdk.SimpleSpanProcessor(exporter)] }),
  );
  const desk = await new Catalog(BUNDLES).agent("desk", { language: "pl" });
  await desk.traced(() => Promise.resolve());
  for (const name of ["PYTHON", "refunds", "my card is 4111"])
    desk.answer("read_context", { name });
  const marks = {
    "gen_ai.prompt.name": "desk",
    "gen_ai.prompt.version": desk.digest,
    "katalog.language": "pl",
  };
  assert.deepEqual(
    exporter.getFinishedSpans().map((it) => it.attributes),
    [
      marks,
      { ...marks, "katalog.context.name": "python" },
      { ...marks, "katalog.context.missing": "refunds" },
    ],
  );
});

await test("a half-shipped build is never used", async () => {
  const damages: [string, (old: string, now: string) => string][] = [
    ["bundle.json", (old) => old],
    ["openai.json", (old) => old],
    ["bundle.json", (_, now) => now.replace("Pisz", "Lie.")],
    ["bundle.json", (_, now) => now.replace("Use types", "Lie")],
    ["bundle.json", (_, now) => now.slice(0, 99)],
  ];
  for (const [at, [name, damaged]] of damages.entries()) {
    const [catalog, path, text] = [
      new Catalog(BUNDLES, { refresh: null }),
      `${BUNDLES}/desk/en/${name}`,
      `New ${String(at)}.`,
    ];
    const [before, old] = [await catalog.agent("desk", { language: "en" }), read(path)];
    edit(text);
    const now = read(path);
    writeFileSync(path, damaged(old, now));
    await assert.rejects(catalog.refresh(), LoadError);
    assert.ok(!(await prompt(catalog, "desk-b")).includes(text));
    writeFileSync(path, now);
    await catalog.refresh();
    assert.ok((await prompt(catalog)).includes(text));
    assert.equal(before.handoffs.get("transfer_to_gate")?.handoffs.get("transfer_to_desk"), before);
  }
});

await test("a URL is watched, and its token follows no redirect", async () => {
  const headers = { Authorization: "Bearer token" };
  const catalog = new Catalog(BUNDLES_URL, { headers, refresh: 0.02 });
  await prompt(catalog);
  edit("Newest.");
  await eventually(async () => (await prompt(catalog)).includes("Newest."));
  renameSync(`${BUNDLES}/index.json`, `${PROJECT}/index.json`);
  await eventually(() => catalog.error?.message.includes("404"));
  assert.ok((await prompt(catalog)).includes("Newest."));
  renameSync(`${PROJECT}/index.json`, `${BUNDLES}/index.json`);
  await eventually(() => !catalog.error);
  catalog.close();
  await assert.rejects(prompt(new Catalog(`${BUNDLES_URL}/moved`, { headers })), LoadError);
});
