"""Run a bundle of an OpenAI model with Pydantic AI.

Usage: python with_pydantic_ai.py dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]
"""

import sys
from pathlib import Path

from pydantic_ai import Agent, Tool

from katalog_bundle import Json, answer, fill, load


def agent_of(bundle: Json, values: dict[str, str]) -> Agent:
    def tool(spec: Json) -> Tool[object]:
        def call(**arguments: object) -> str:
            return answer(bundle, spec["name"], arguments)

        return Tool.from_schema(call, spec["name"], spec["description"], spec["parameters"])

    return Agent(
        f"openai-responses:{bundle['api_model']}",
        instructions=fill(bundle, values),
        tools=[tool(spec) for spec in bundle["tools"]],
    )


if __name__ == "__main__":
    agent = agent_of(load(Path(sys.argv[1])), dict(it.split("=", 1) for it in sys.argv[3:]))
    print(agent.run_sync(sys.argv[2]).output)
