// One agent in one language, and the other agents of its build.

import type { Files } from "./build.js";
import type { Bundle, Format, Handoff, Json } from "./bundle.js";
import { UsageError, unknown } from "./errors.js";
import { TOOLS, answer } from "./reading.js";
import { Template } from "./template.js";
import { type Marks, mark, marking, noteRead } from "./tracing.js";

export type Values = Record<string, string | undefined>;

/** What `katalog types` says of one agent. */
export interface AgentTypes {
  language: string;
  variant: string;
  variables: Values;
  /** The variables of all agents that its conversations can reach. */
  conversation: Values;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Without types, any input goes.
  tools: Record<string, ((input: any) => unknown) | undefined>;
  output: unknown;
}

export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** An argument that may be left out unless something in it is required. */
export type Needed<T> = Record<string, never> extends T ? [given?: T] : [given: T];

export class Agent<Types extends AgentTypes = AgentTypes> {
  readonly bundle: Bundle;
  readonly id: string;
  readonly language: string;
  readonly digest: string;
  readonly model: string | undefined;
  /** The start of the prompt that holds no variable. */
  readonly cached: string;
  readonly roster: Roster;
  /** It has no value, and only carries the types. */
  declare readonly types?: Types;
  readonly #bodies: Map<string, Json>;
  readonly #variant: string | undefined;
  readonly #marks: Marks;
  readonly #defaults: Map<string, string | undefined>;
  readonly #rest: Template;
  readonly #messages: { role: Message["role"]; text: Template }[];
  readonly #used: string[];

  constructor({ bundle, bodies }: Files, roster: Roster, variant: string | undefined) {
    ({ agent: this.id, language: this.language, digest: this.digest } = bundle);
    [this.bundle, this.roster, this.model] = [bundle, roster, bundle.api_model ?? undefined];
    [this.#bodies, this.#variant] = [bodies, variant];
    this.#marks = {
      "gen_ai.prompt.name": this.id,
      "gen_ai.prompt.version": this.digest,
      "katalog.language": this.language,
    };
    const variables = Object.entries(bundle.variables ?? {});
    this.#defaults = new Map(variables.map(([name, it]) => [name, it.default]));
    const start = bundle.cache_end ?? Buffer.byteLength(bundle.prompt);
    this.cached = Buffer.from(bundle.prompt).toString("utf8", 0, start);
    this.#rest = new Template(
      bundle.prompt,
      variables.map(([name, it]) => [name, it.places]),
      start,
    );
    this.#messages = (bundle.messages ?? []).map(({ role, text, places = {} }) => ({
      role,
      text: new Template(text, Object.entries(places)),
    }));
    this.#used = [...new Set(this.#templates().flatMap((it) => it.names))].sort();
  }

  prompt(...[variables]: Needed<Types["variables"]>): string {
    return this.cached + this.#rest.fill(this.#values(variables));
  }

  /** The example turns, which go between the prompt and the conversation. */
  messages(...[variables]: Needed<Types["variables"]>): Message[] {
    const values = this.#values(variables);
    return this.#messages.map(({ role, text }) => ({ role, content: text.fill(values) }));
  }

  /** The request body that katalog has built. It lacks only the conversation. */
  request(format: Format, ...[variables]: Needed<Types["variables"]>): Json {
    const body = this.#bodies.get(format);
    const hint = "add it to `formats` in katalog.yaml";
    if (!body)
      throw new UsageError(`${this.id} has no request body in the format '${format}': ${hint}`);
    const values = this.#values(variables);
    const varying = this.#templates().filter((it) => it.names.length > 0);
    const texts = new Map(varying.map((it) => [it.text, it.fill(values)]));
    texts.set(this.bundle.prompt, this.cached + this.#rest.fill(values));
    return copy(body, texts) as Json;
  }

  /** Answers a call of one of katalog's own tools, and throws for any other. */
  answer(tool: string, input: Json): string {
    const own = this.bundle.tools.map((it) => it.name).filter((it) => TOOLS.includes(it));
    if (!own.includes(tool)) throw unknown(`katalog answers no call of ${this.id} to`, tool, own);
    const answered = answer(this.bundle, tool, input);
    noteRead(this.#marks, tool, answered);
    return answered.text;
  }

  /** The model's last words, which are JSON if the agent has an output schema. */
  output(text: string): Types["output"] {
    return this.bundle.output_schema ? (JSON.parse(text) as unknown) : text;
  }

  /** The agent that takes over, by the name of each tool for a hand-off. */
  get handoffs(): Map<string, Agent> {
    const target = (it: Handoff): Agent => this.roster.target(it, this.language, this.#variant);
    return new Map(this.bundle.handoff_tools?.map((it) => [it.name, target(it)]));
  }

  /** Marks the spans that start inside `work` as this bundle's. */
  traced<T>(work: () => PromiseLike<T>): Promise<T> {
    return marking(this.#marks, work);
  }

  #templates(): Template[] {
    return [...this.#messages.map((it) => it.text), this.#rest];
  }

  #values(variables: Record<string, unknown> = {}): Map<string, string> {
    const values = new Map(this.#defaults);
    for (const [name, value] of Object.entries(variables)) {
      if (!values.has(name)) throw unknown(`${this.id} has no variable`, name, values.keys());
      if (typeof value === "string") values.set(name, value);
      else if (value !== undefined) throw new UsageError(`the variable '${name}' must be a string`);
    }
    const missing = this.#used.filter((name) => values.get(name) === undefined);
    if (missing.length > 0)
      throw new UsageError(`${this.id} needs a value for ${missing.join(", ")}`);
    mark(this.#marks);
    return values as Map<string, string>;
  }
}

/** The agents of one build. */
export class Roster {
  readonly files: Files[];
  readonly #byId = new Map<string, Files[]>();
  readonly #variants = new Map<string, Map<string, string>>();
  readonly #within = new Map<string, string[]>();
  readonly #made = new Map<string, Agent>();

  constructor(files: Files[]) {
    this.files = files;
    for (const own of files) {
      const { agent, variant } = own.bundle;
      this.#byId.set(agent, [...(this.#byId.get(agent) ?? []), own]);
      if (!variant) continue;
      const ids = this.#variants.get(variant.name) ?? new Map<string, string>();
      this.#variants.set(variant.name, ids.set(variant.of, agent));
      const within = this.#within.get(variant.name) ?? [];
      this.#within.set(variant.name, [...new Set([...within, ...(variant.within ?? [])])]);
    }
  }

  agent(id: string, language: string | undefined, variant: string | undefined): Agent {
    if (variant !== undefined && !this.#variants.has(variant)) {
      throw unknown("this build has no variant", variant, this.#variants.keys());
    }
    const own = this.#bundles(id, variant);
    const { agent: name = id, variant: stated } = own[0]?.bundle ?? {};
    if (variant && stated && name === id && stated.name !== variant) {
      throw new UsageError(`${name} is a variant itself, so ask for one of ${stated.of}`);
    }
    const chosen = language ? near(language, own) : own.length === 1 ? own[0] : undefined;
    if (chosen) return this.#agent(chosen, variant);
    const languages = own.map((it) => it.bundle.language);
    if (language) throw unknown(`${name} has no bundle in`, language, languages);
    throw new UsageError(`${name} has several languages, so name one of ${languages.join(", ")}`);
  }

  target(handoff: Handoff, language: string, variant: string | undefined): Agent {
    const own = this.#bundles(handoff.agent, variant);
    const first = own.reduce((a, b) => (b.bundle.language < a.bundle.language ? b : a));
    return this.#agent(near(language, own) ?? near(handoff.language ?? "", own) ?? first, variant);
  }

  #bundles(id: string, variant = ""): Files[] {
    const names = [variant, ...(this.#within.get(variant) ?? [])];
    const ids = names.flatMap((it) => this.#variants.get(it)?.get(id) ?? []);
    const own = this.#byId.get(ids[0] ?? id);
    if (!own) throw unknown("this build has no agent", id, this.#byId.keys());
    return own;
  }

  /** A variant that is asked for by its own id hands off within that variant too. */
  #agent(files: Files, variant = files.bundle.variant?.name): Agent {
    const key = `${files.bundle.digest} ${variant ?? ""}`;
    const agent = this.#made.get(key) ?? new Agent(files, this, variant);
    this.#made.set(key, agent);
    return agent;
  }
}

/** A bundle in `de` serves `de-AT` too. */
function near(language: string, own: Files[]): Files | undefined {
  const tag = language.toLowerCase().replaceAll("_", "-");
  const find = (wanted?: string): Files | undefined =>
    own.find((it) => it.bundle.language.toLowerCase() === wanted);
  return find(tag) ?? find(tag.split("-")[0]);
}

function copy(value: unknown, texts: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((it) => copy(it, texts));
  if (typeof value === "string") return texts.get(value) ?? value;
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, copy(it, texts)]));
}
