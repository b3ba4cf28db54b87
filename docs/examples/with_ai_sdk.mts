// Runs the support agent of example-org with the Vercel AI SDK.

import { Catalog } from "katalog-runtime";
import { createAgent } from "katalog-runtime/ai";

function look_up_order({ order_id }: { order_id: string }): object {
  return { order_id, status: "delivered" };
}

const support = await new Catalog("dist/bundles").agent("support", { language: "en" });
const variables = { today: "Monday" };
const agent = await createAgent(support, { variables, tools: { look_up_order } });
console.log((await agent.generate({ prompt: "Where is my order V-1?" })).text);
