"""Ask an agent one question, through Anthropic's Messages API.

Usage: python agent.py dist/bundles/AGENT/LANGUAGE "QUESTION" [NAME=VALUE ...]
"""

import sys
from pathlib import Path
from typing import Any

from anthropic import Anthropic
from katalog_runtime import Catalog, Conversation

MOST_ROUNDS = 10


def look_up_order(order_id: str, postcode: str) -> dict[str, str]:
    return {"order_id": order_id, "status": "delivered"}


def ask(conversation: Conversation, question: str) -> str:
    agent, client = conversation.agents[0], Anthropic()
    messages: list[Any] = [{"role": "user", "content": question}]
    for _ in range(MOST_ROUNDS):
        body = agent.request("anthropic", **conversation.values(agent))
        # The SDK has no argument for some parameters.
        extra = {key: body.pop(key) for key in body.keys() - {"model", "max_tokens", "messages"}}
        body["messages"] = [*body.get("messages", []), *messages]
        headers = agent.bundle.get("api", {}).get("headers")
        with agent.traced():
            reply = client.messages.create(**body, extra_body=extra, extra_headers=headers)
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        answers = {it.id: conversation.call(agent, it.name, it.input) for it in calls}
        results = [
            {"type": "tool_result", "tool_use_id": id, "content": it} for id, it in answers.items()
        ]
        messages += [
            {"role": "assistant", "content": reply.content},
            {"role": "user", "content": results},
        ]
        agent = next((agent.handoffs[it.name] for it in calls if it.name in agent.handoffs), agent)
    raise RuntimeError(f"no answer after {MOST_ROUNDS} rounds of tool calls")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    first = Catalog(folder.parents[1]).agent(folder.parent.name, language=folder.name)
    variables = dict(it.split("=", 1) for it in sys.argv[3:])
    has_orders = any(it["name"] == "look_up_order" for it in first.bundle["tools"])
    tools = {"look_up_order": look_up_order} if has_orders else {}
    print(ask(Conversation(first, variables=variables, tools=tools), sys.argv[2]))
