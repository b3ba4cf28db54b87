"""Ask an agent one question, through Anthropic's Messages API.

Usage: python agent.py dist/bundles/AGENT/LANGUAGE "QUESTION"
"""

import json
import sys
from pathlib import Path
from typing import Any

from anthropic import Anthropic
from anthropic.types import Message, MessageParam, ToolResultBlockParam, ToolUseBlock

Json = dict[str, Any]
MOST_ROUNDS = 10


def pick(items: list[Json], key: str, wanted: object) -> Json:
    for item in items:
        if item[key] == wanted:
            return item
    raise LookupError("Not found. Available: " + ", ".join(item[key] for item in items))


def answer(bundle: Json, tool: str, arguments: Json) -> str:
    """Answer one tool call from bundle.json."""
    linked = [file for file in bundle["context"] if file["mode"] == "link"]
    items = linked if tool.endswith("_context") else bundle["skills"]
    if tool.startswith("list_"):
        return "\n".join(f"- {item['name']}: {item['description'] or ''}" for item in items)
    item = pick(items, "name", arguments.get("name"))
    files = item.get("files", [])
    if arguments.get("file"):
        return str(pick(files, "path", arguments["file"])["content"])
    paths = ", ".join(file["path"] for file in files)
    return str(item["content"]) + (f"\n\nFiles of this skill: {paths}" if paths else "")


def result(bundle: Json, call: ToolUseBlock) -> ToolResultBlockParam:
    try:
        text, failed = answer(bundle, call.name, call.input), False
    except LookupError as error:
        text, failed = str(error), True
    return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}


def ask(folder: Path, question: str) -> str:
    bundle = json.loads((folder / "bundle.json").read_bytes())
    body = json.loads((folder / "anthropic.json").read_bytes())
    client = Anthropic()
    messages: list[MessageParam] = [{"role": "user", "content": question}]
    for _ in range(MOST_ROUNDS):
        reply: Message = client.messages.create(**body, messages=messages)
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [result(bundle, call) for call in calls]})
    raise RuntimeError(f"no answer after {MOST_ROUNDS} rounds of tool calls")


if __name__ == "__main__":
    print(ask(Path(sys.argv[1]), sys.argv[2]))
