// Asks an agent one question, through OpenAI's Responses API.
// Usage: node agent.mjs dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]

import { readFileSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";

interface Item {
  name: string;
  description: string | null;
  content?: string;
  files?: { path: string; content: string }[];
}
interface Variable {
  default?: string;
  places: { start: number; end: number }[];
}
interface Bundle {
  prompt: string;
  cache_end?: number;
  variables?: Record<string, Variable>;
  context: (Item & { mode: string })[];
  skills: Item[];
}
interface Arguments {
  name?: string;
  file?: string;
  order_id?: string;
}
type Text = OpenAI.Responses.ResponseInputText;
type Body = OpenAI.Responses.ResponseCreateParamsNonStreaming;

const MOST_ROUNDS = 10;

/** The prompt from the byte `from` on, with its variables filled in one pass. */
function fill(bundle: Bundle, values: Map<string, string>, from: number): string {
  const prompt = Buffer.from(bundle.prompt);
  const places = Object.entries(bundle.variables ?? {}).flatMap(([name, variable]) =>
    variable.places.map((place) => ({ ...place, name, fallback: variable.default })),
  );
  let filled = "";
  for (const { start, end, name, fallback } of places.sort((a, b) => a.start - b.start)) {
    const value = values.get(name) ?? fallback;
    if (value === undefined) throw new Error(`the variable ${name} needs a value`);
    // A value must neither close a file's wrapper nor open one.
    filled += prompt.toString("utf8", from, start) + value.replace(/<(?=\/?context-file)/gi, "<\\");
    from = end;
  }
  return filled + prompt.toString("utf8", from);
}

/** Answers one tool call. The agent's own tools are yours to write, as `look_up_order` is here. */
function answer(bundle: Bundle, tool: string, { name, file, order_id }: Arguments): string {
  if (tool === "look_up_order") return JSON.stringify({ order_id, status: "delivered" });
  const linked = bundle.context.filter((item) => item.mode === "link");
  const items: Item[] = tool.endsWith("_context") ? linked : bundle.skills;
  if (tool.startsWith("list_")) {
    return items.map((item) => `- ${item.name}: ${item.description ?? ""}`).join("\n");
  }
  const item = items.find((known) => known.name === name);
  if (!item) return `Not found. Available: ${items.map((known) => known.name).join(", ")}`;
  const { content = "", files = [] } = item;
  const paths = files.map(({ path }) => path).join(", ");
  if (!file) return paths ? `${content}\n\nFiles of this skill: ${paths}` : content;
  return files.find(({ path }) => path === file)?.content ?? `Not found. Available: ${paths}`;
}

async function ask(folder: string, question: string, values: Map<string, string>): Promise<string> {
  const read = (file: string): unknown => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const bundle = read("bundle.json") as Bundle;
  const body = read("openai.json") as Body;
  // From GPT-5.6 on, the prompt is a message whose last part holds the variables.
  const opening = (body.input ?? []) as { role: "developer"; content: Text[] }[];
  const last = opening[0]?.content.at(-1);
  if (last) last.text = fill(bundle, values, bundle.cache_end ?? 0);
  else body.instructions &&= fill(bundle, values, 0);
  const client = new OpenAI();
  const first = [...opening, { role: "user" as const, content: question }];
  let reply = await client.responses.create({ ...body, input: first });
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const calls = reply.output.filter((item) => item.type === "function_call");
    if (calls.length === 0) return reply.output_text;
    const input = calls.map((call) => ({
      type: "function_call_output" as const,
      call_id: call.call_id,
      output: answer(bundle, call.name, JSON.parse(call.arguments) as Arguments),
    }));
    reply = await client.responses.create({ ...body, input, previous_response_id: reply.id });
  }
  throw new Error(`no answer after ${String(MOST_ROUNDS)} rounds of tool calls`);
}

const [folder, question, ...pairs] = process.argv.slice(2);
if (!folder || !question) throw new Error("name a bundle's folder and a question");
const values = pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
console.log(await ask(folder, question, new Map(values)));
