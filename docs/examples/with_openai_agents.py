"""Run a bundle, and those that it hands off to, with the OpenAI Agents SDK.

Usage: python with_openai_agents.py dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]
"""

import json
import sys
from pathlib import Path

from agents import Agent, FunctionTool, RunConfig, Runner

from katalog_bundle import Json, answer, fill, load


def agent_of(folder: Path, values: dict[str, str], made: dict[Path, Agent]) -> Agent:
    """`made` holds the agents so far, since two may hand off to each other."""
    if folder in made:
        return made[folder]
    bundle = load(folder)

    def tool(spec: Json) -> FunctionTool:
        async def call(_context: object, arguments: str) -> str:
            return answer(bundle, spec["name"], json.loads(arguments))

        name, about, schema = spec["name"], spec["description"], spec["parameters"]
        return FunctionTool(name, about, schema, call, strict_json_schema=False)

    agent = made[folder] = Agent(
        name=bundle["agent"].replace("-", "_"),
        model=bundle["api_model"],
        instructions=fill(bundle, values),
        tools=[tool(spec) for spec in bundle["tools"]],
    )
    for target in bundle.get("handoffs", []):
        agent.handoffs.append(agent_of(folder.parents[1] / target / folder.name, values, made))
    return agent


if __name__ == "__main__":
    first = agent_of(Path(sys.argv[1]), dict(it.split("=", 1) for it in sys.argv[3:]), {})
    # Tracing would send each prompt to a second address.
    config = RunConfig(tracing_disabled=True)
    print(Runner.run_sync(first, sys.argv[2], run_config=config).final_output)
