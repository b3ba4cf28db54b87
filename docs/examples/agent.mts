// Asks an agent one question, through OpenAI's Responses API.
// Usage: node agent.mjs dist/bundles/AGENT/LANGUAGE "QUESTION"

import { readFileSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";

interface Item {
  name: string;
  description: string | null;
  content?: string;
  files?: { path: string; content: string }[];
}
interface Bundle {
  context: (Item & { mode: string })[];
  skills: Item[];
}
interface Arguments {
  name?: string;
  file?: string;
}
type Body = OpenAI.Responses.ResponseCreateParamsNonStreaming;

const MOST_ROUNDS = 10;

/** Answers one tool call from bundle.json. */
function answer(bundle: Bundle, tool: string, { name, file }: Arguments): string {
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

async function ask(folder: string, question: string): Promise<string> {
  const read = (file: string): unknown => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const bundle = read("bundle.json") as Bundle;
  const body = read("openai.json") as Body;
  const client = new OpenAI();
  let reply = await client.responses.create({ ...body, input: question });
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

const [folder, question] = process.argv.slice(2);
if (!folder || !question) throw new Error("name a bundle's folder and a question");
console.log(await ask(folder, question));
