"""Ask an agent one question, through Anthropic's Messages API.

Usage: python agent.py dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]
"""

import sys
from pathlib import Path

from anthropic import Anthropic

from katalog_bundle import Json, answer, fill, load

MOST_ROUNDS = 10


def ask(folder: Path, question: str, values: dict[str, str]) -> str:
    bundle, body = load(folder), load(folder, "anthropic")
    if "variables" in bundle:
        body["system"][-1]["text"] = fill(bundle, values, bundle.get("cache_end", 0))
    headers = {"anthropic-beta": "compact-2026-01-12"} if "compact" in bundle else {}
    client = Anthropic(default_headers=headers)
    messages: list[Json] = [{"role": "user", "content": question}]
    for _ in range(MOST_ROUNDS):
        # The SDK has no argument for some parameters, so the body goes in whole.
        reply = client.messages.create(
            model=body["model"],
            max_tokens=body["max_tokens"],
            messages=[],
            extra_body=body | {"messages": messages},
        )
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        results = [
            {
                "type": "tool_result",
                "tool_use_id": it.id,
                "content": answer(bundle, it.name, it.input),
            }
            for it in calls
        ]
        messages.append({"role": "assistant", "content": [it.to_dict() for it in reply.content]})
        messages.append({"role": "user", "content": results})
    raise RuntimeError(f"no answer after {MOST_ROUNDS} rounds of tool calls")


if __name__ == "__main__":
    print(ask(Path(sys.argv[1]), sys.argv[2], dict(it.split("=", 1) for it in sys.argv[3:])))
