// An agent for the Vercel AI SDK. At a hand-off, it changes its model, its prompt and its tools.

import * as ai from "ai";
import type { Agent, AgentTypes } from "./agent.js";
import type { Bundle, Json } from "./bundle.js";
import { Conversation, type Given } from "./conversation.js";
import { UsageError } from "./errors.js";

type Model = Parameters<typeof ai.wrapLanguageModel>[0]["model"];
type Call = Parameters<Model["doGenerate"]>[0];
type Api = NonNullable<Bundle["api"]>;
type Settings = ai.ToolLoopAgentSettings<never, ai.ToolSet>;

export interface Options<Types extends AgentTypes>
  extends Given<Types>, Omit<Settings, "model" | "tools" | "prepareStep"> {
  /**
   * May give the model for an agent, as is needed for one at a cloud or a gateway. Its provider
   * has to be made with `fetch`, which adds the agent's parameters to each request.
   */
  model?: (agent: Agent, fetch: typeof globalThis.fetch) => Model | undefined;
}

/** Any further option goes to the SDK's `ToolLoopAgent`. */
export async function createAgent<Types extends AgentTypes>(
  agent: Agent<Types>,
  { variables, tools, model, ...settings }: Options<NoInfer<Types>> = {},
): Promise<ai.ToolLoopAgent<never, ai.ToolSet, ai.Output.Output<Types["output"]>>> {
  const conversation = new Conversation(agent, { variables, tools });
  const models = new Map<Agent, Model>();
  const all: ai.ToolSet = {};
  for (const member of conversation.agents) {
    const { api } = member.bundle;
    if (!api)
      throw new UsageError(`the bundle of ${member.id} is too old: build or promote it again`);
    const send = withSettings(api);
    const own = model?.(member, send) ?? (await defaultModel(member, api, send));
    const middleware = middlewareOf(conversation, member, api);
    models.set(member, ai.wrapLanguageModel({ model: own, middleware }));
    for (const { name, parameters } of api.tools) {
      all[name] ??= ai.tool({
        inputSchema: ai.jsonSchema<Json>(parameters),
        execute: (input, { messages }) =>
          conversation.call(active(conversation, messages).agent, name, input),
      });
    }
  }
  const first = models.get(agent) as Model;
  const isData = conversation.agents.every((it) => it.bundle.output_schema);
  return new ai.ToolLoopAgent({
    id: agent.id,
    ...settings,
    model: first,
    tools: all,
    output: isData ? ai.Output.json() : ai.Output.text(),
    prepareStep: ({ messages }) => {
      const next = active(conversation, messages).agent;
      return { model: models.get(next), activeTools: next.bundle.api?.tools.map((it) => it.name) };
    },
  });
}

function active<Types extends AgentTypes>(
  conversation: Conversation<Types>,
  messages: { content: string | { type: string; toolName?: string }[] }[],
): { agent: Agent; since: number } {
  const parts = messages.map(({ content }) => (typeof content === "string" ? [] : content));
  const calls = parts.map((own) => own.filter((it) => it.type === "tool-call"));
  return conversation.active(calls.map((own) => own.map((it) => it.toolName ?? "")));
}

function middlewareOf<Types extends AgentTypes>(
  conversation: Conversation<Types>,
  agent: Agent,
  { cache_mark: mark, tools }: Api,
): ai.LanguageModelMiddleware {
  const values = conversation.values(agent);
  const providerOptions = {
    anthropic: { cacheControl: mark?.cache_control },
    openai: { promptCacheBreakpoint: mark?.prompt_cache_breakpoint },
  } as Call["providerOptions"];
  const opening = (): Call["prompt"] => {
    const prompt = agent.prompt(values);
    const marked = [
      { content: agent.cached, providerOptions },
      { content: prompt.slice(agent.cached.length) },
    ];
    const system = (mark ? marked : [{ content: prompt }]).filter((it) => it.content);
    return [
      ...system.map((it) => ({ role: "system" as const, ...it })),
      ...agent.messages(values).map(({ role, content }) => ({
        role,
        content: [{ type: "text" as const, text: content }],
      })),
    ];
  };
  return {
    specificationVersion: "v3",
    transformParams: ({ params }) => {
      const { since } = active(conversation, params.prompt);
      const history = params.prompt.map((it, at) => (at < since ? withoutReasoning(it) : it));
      const [own, rest] = [opening(), history.filter((it) => it.role !== "system")];
      const system = [...own, ...history].filter((it) => it.role === "system");
      return Promise.resolve({
        ...params,
        prompt: [...system, ...own.filter((it) => it.role !== "system"), ...rest],
        responseFormat: undefined,
        tools: tools.map(({ parameters, ...it }) => ({
          ...it,
          type: "function" as const,
          inputSchema: parameters,
        })),
      });
    },
    // The SDK's span of this call is the active one, which filling the prompt marks.
    wrapGenerate: ({ doGenerate }) => (agent.prompt(values), doGenerate()),
    wrapStream: ({ doStream }) => (agent.prompt(values), doStream()),
  };
}

/** Another agent's reasoning is bound to that agent's model and prompt. */
function withoutReasoning(message: Call["prompt"][number]): Call["prompt"][number] {
  if (message.role !== "assistant") return message;
  const parts = message.content.filter((it) => it.type !== "reasoning");
  return { role: "assistant", content: parts.map((it) => ({ ...it, providerOptions: undefined })) };
}

/** The SDK has a name for only some parameters, so they go in as katalog has spelled them. */
function withSettings({ settings, cache_key, headers = {} }: Api): typeof fetch {
  return (url, init = {}) => {
    const body = merged(JSON.parse(init.body as string), {
      ...settings,
      prompt_cache_key: cache_key,
    });
    const all = new Headers(init.headers);
    for (const [name, value] of Object.entries(headers)) all.append(name, value);
    return fetch(url, { ...init, headers: all, body: JSON.stringify(body) });
  };
}

function merged(body: unknown, later: unknown): unknown {
  const isMap = (it: unknown): it is Json => typeof it === "object" && !!it && !Array.isArray(it);
  if (!isMap(body) || !isMap(later)) return later;
  const keys = Object.entries(later).map(([key, it]) => [key, merged(body[key], it)] as const);
  return { ...body, ...Object.fromEntries(keys) };
}

async function defaultModel(
  { id, model, bundle }: Agent,
  { format }: Api,
  send: typeof fetch,
): Promise<Model> {
  // The prompt must not go to a provider whom the manifest has not chosen.
  if (bundle.host || !model || (format === "openai-chat" && !process.env.OPENAI_BASE_URL)) {
    const where = bundle.host ?? "no known provider";
    throw new UsageError(`the model of ${id} is at ${where}: pass \`model\` to say how`);
  }
  const { env } = process;
  if (format === "anthropic") {
    // Anthropic's own SDKs take this variable without the version.
    const baseURL = env.ANTHROPIC_BASE_URL?.replace(/(\/v1)?\/?$/, "/v1");
    return (await import("@ai-sdk/anthropic")).createAnthropic({ fetch: send, baseURL })(model);
  }
  if (format === "gemini") {
    const baseURL = env.GOOGLE_GEMINI_BASE_URL?.replace(/\/?$/, "/v1beta");
    const apiKey = env.GOOGLE_GENERATIVE_AI_API_KEY ?? env.GOOGLE_API_KEY ?? env.GEMINI_API_KEY;
    return (await import("@ai-sdk/google")).createGoogleGenerativeAI({
      fetch: send,
      baseURL,
      apiKey,
    })(model);
  }
  const openai = (await import("@ai-sdk/openai")).createOpenAI({ fetch: send });
  return format === "openai" ? openai.responses(model) : openai.chat(model);
}
