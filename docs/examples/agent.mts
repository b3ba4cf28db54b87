// Asks an agent one question, through OpenAI's Responses API.
// Usage: node agent.mjs dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]

import { basename, dirname } from "node:path";
import { Catalog, Conversation } from "katalog-runtime";
import OpenAI from "openai";

type Body = OpenAI.Responses.ResponseCreateParamsNonStreaming;
type Input = OpenAI.Responses.ResponseInput;

const MOST_ROUNDS = 10;

function look_up_order({ order_id }: { order_id: string }): object {
  return { order_id, status: "delivered" };
}

async function ask(conversation: Conversation, question: string): Promise<string> {
  const client = new OpenAI();
  const items: Input = [{ role: "user", content: question }];
  const turns: string[][] = [];
  while (turns.length < MOST_ROUNDS) {
    const { agent } = conversation.active(turns);
    const body = agent.request("openai", conversation.values(agent)) as Body;
    const input = [...((body.input ?? []) as Input), ...items];
    const reply = await agent.traced(() => client.responses.create({ ...body, input }));
    const calls = reply.output.filter((item) => item.type === "function_call");
    if (calls.length === 0) return reply.output_text;
    items.push(...(reply.output as Input));
    for (const { name, call_id, arguments: json } of calls) {
      const output = await conversation.call(
        agent,
        name,
        JSON.parse(json) as Record<string, unknown>,
      );
      items.push({ type: "function_call_output", call_id, output });
    }
    turns.push(calls.map((it) => it.name));
  }
  throw new Error(`no answer after ${String(MOST_ROUNDS)} rounds of tool calls`);
}

const [folder, question, ...pairs] = process.argv.slice(2);
if (!folder || !question) throw new Error("name a bundle's folder and a question");
const catalog = new Catalog(dirname(dirname(folder)));
const first = await catalog.agent(basename(dirname(folder)), { language: basename(folder) });
const variables = Object.fromEntries(pairs.map((it) => it.split(/=(.*)/s, 2) as [string, string]));
const hasOrders = first.bundle.tools.some((it) => it.name === "look_up_order");
const tools = hasOrders ? { look_up_order } : {};
console.log(await ask(new Conversation(first, { variables, tools }), question));
