"""All that a runtime needs to know of a bundle. Copy it next to your agent."""

import json
import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def load(folder: Path, name: str = "bundle") -> Json:
    content: Json = json.loads((folder / f"{name}.json").read_bytes())
    return content


def fill(bundle: Json, values: dict[str, str], start: int = 0) -> str:
    """Give the prompt from the byte `start` on, with its variables filled in one pass."""
    prompt, filled = bundle["prompt"].encode(), []
    places = [
        (place["start"], place["end"], values[name] if name in values else variable["default"])
        for name, variable in bundle.get("variables", {}).items()
        for place in variable["places"]
    ]
    for begin, end, value in sorted(places):
        # A value must neither close a file's wrapper nor open one.
        filled += [prompt[start:begin].decode(), re.sub(r"(?i)<(?=/?context-file)", r"<\\", value)]
        start = end
    return "".join([*filled, prompt[start:].decode()])


def pick(items: list[Json], key: str, wanted: object) -> Json:
    for item in items:
        if item[key] == wanted:
            return item
    raise LookupError("Not found. Available: " + ", ".join(item[key] for item in items))


def read(bundle: Json, tool: str, arguments: Json) -> str:
    """Answer a call to one of katalog's own tools."""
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


def answer(bundle: Json, tool: str, arguments: Json) -> str:
    """Answer any tool call. The agent's own tools, such as `look_up_order`, are yours to write."""
    if tool == "look_up_order":
        return json.dumps({"order_id": arguments["order_id"], "status": "delivered"})
    try:
        return read(bundle, tool, arguments)
    except LookupError as error:
        return str(error)
