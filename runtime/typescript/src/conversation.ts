// An agent with all that it can hand off to, and with the caller's variables and tools.

import type { Agent, AgentTypes, Values } from "./agent.js";
import type { Bundle, Json } from "./bundle.js";
import { UsageError, unknown } from "./errors.js";
import { TOOLS } from "./reading.js";

export interface Given<Types extends AgentTypes> {
  variables?: Types["conversation"];
  tools?: Types["tools"];
}

/** It throws at once if any agent that it can reach lacks a variable or a tool's function. */
export class Conversation<Types extends AgentTypes = AgentTypes> {
  readonly agents: Agent[];
  readonly #first: Agent;
  readonly #variables: Values;
  readonly #tools: AgentTypes["tools"];

  constructor(agent: Agent<Types>, { variables = {}, tools = {} }: Given<NoInfer<Types>> = {}) {
    [this.#first, this.#variables, this.#tools] = [agent, variables, tools];
    const reached = new Set([this.#first]);
    for (const member of reached) member.handoffs.forEach((it) => reached.add(it));
    this.agents = [...reached];
    // One program may serve all variants and agents, so it may pass what only another needs.
    const bundles = agent.roster.files.map((it) => it.bundle);
    refuseUnknown(
      "variable",
      variables,
      bundles.flatMap((it) => Object.keys(it.variables ?? {})),
    );
    refuseUnknown("tool", tools, bundles.flatMap(ownTools));
    for (const member of this.agents.toReversed()) {
      member.prompt(this.values(member));
      const missing = ownTools(member.bundle).filter((it) => !Object.hasOwn(tools, it));
      if (missing.length === 0) continue;
      throw new UsageError(`${member.id} needs a function for ${missing.sort().join(", ")}`);
    }
  }

  /** Those of the variables that `agent` has. */
  values({ bundle }: Agent): Values {
    const all = Object.entries(this.#variables);
    return Object.fromEntries(all.filter(([name]) => Object.hasOwn(bundle.variables ?? {}, name)));
  }

  /**
   * The agent that answers next, and the number of turns before it took over. `turns` has the
   * names of the tools that were called, for each message so far.
   */
  active(turns: string[][]): { agent: Agent; since: number } {
    let [agent, since] = [this.#first, 0];
    for (const [at, calls] of turns.entries()) {
      const target = calls.map((it) => agent.handoffs.get(it)).find(Boolean);
      if (target) [agent, since] = [target, at + 1];
    }
    return { agent, since };
  }

  /** Answers any of the tools of `agent`. */
  async call(agent: Agent, tool: string, input: Json): Promise<string> {
    const target = agent.handoffs.get(tool);
    if (target) return JSON.stringify({ agent: target.id });
    if (!ownTools(agent.bundle).includes(tool)) return agent.answer(tool, input);
    const result = await this.#tools[tool]?.(input);
    return typeof result === "string" ? result : JSON.stringify(result ?? null);
  }
}

function ownTools(bundle: Bundle): string[] {
  return bundle.tools.map((it) => it.name).filter((it) => !TOOLS.includes(it));
}

function refuseUnknown(what: string, given: object, known: string[]): void {
  const name = Object.keys(given).find((it) => !known.includes(it));
  if (name !== undefined) throw unknown(`this build has no ${what}`, name, new Set(known));
}
