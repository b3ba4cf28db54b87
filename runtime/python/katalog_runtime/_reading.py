"""Answers katalog's four tools, in the very words of `katalog mcp`."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from ._build import Json

TOOLS = ("list_context", "read_context", "list_skills", "read_skill")
MOST_NAMED = 50
# Unicode's white space. Python counts four control characters too.
SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


class Answer(NamedTuple):
    text: str
    name: str | None = None
    """The file or the skill that was read."""
    missing: str | None = None
    """The name that was asked for, if nothing has it."""


class RefusalError(Exception):
    """Its arguments are those of an `Answer`."""


def answer(bundle: Json, tool: str, arguments: Mapping[str, object]) -> Answer:
    linked = [it for it in bundle["context"] if it["mode"] == "link"]
    try:
        if tool.startswith("list_"):
            items = linked if tool == "list_context" else bundle["skills"]
            return Answer("\n".join(map(_line, items)))
        if tool == "read_skill":
            file = _text(arguments, "file", "").strip(SPACE)
            skill = _pick("skill", _text(arguments, "name"), bundle["skills"], "name")
            return Answer(_of_skill(skill, re.sub(r"^(\./)+", "", file)), skill["name"])
        name = _text(arguments, "name")
        if any(it["mode"] == "inject" and it["name"] == name for it in bundle["context"]):
            return Answer("That file is part of the agent's prompt: read it there.")
        file_read = _pick("file", name, linked, "name")
        return Answer(file_read["content"], file_read["name"])
    except RefusalError as refusal:
        return Answer(*refusal.args)


def _of_skill(skill: Json, file: str) -> str:
    if file not in ("", "SKILL.md"):
        return str(_pick("file of this skill", file, skill["files"], "path")["content"])
    paths = ", ".join(it["path"] for it in skill["files"])
    return str(skill["content"]) + (f"\n\nFiles of this skill: {paths}" if paths else "")


def _text(arguments: Mapping[str, object], key: str, default: str | None = None) -> str:
    value = default if arguments.get(key) is None else arguments[key]
    if not isinstance(value, str):
        fault = "is missing" if value is None else "must be a string"
        raise RefusalError(f"The argument `{key}` {fault}.")
    return value


def _line(item: Json) -> str:
    about = re.sub(f"[{SPACE}]+", " ", (item["description"] or "").strip(SPACE))
    paths = f" (applies to {', '.join(item['paths'])})" if item.get("paths") else ""
    return f"- {item['name']}{': ' if about else ''}{about}{paths}"


def _pick(what: str, raw: str, items: list[Json], key: str) -> Json:
    names: list[str] = [it[key] for it in items]
    if raw in names:
        return items[names.index(raw)]
    for item in items:
        if _fold(item[key]) == _fold(raw.strip(SPACE)):
            return item
    tolerance = min(max(len(_fold(raw)) // 3, 1), 4)
    near = [(_distance(_fold(raw), _fold(name), tolerance), name) for name in names]
    distance, meant = min(near, default=(tolerance + 1, ""))
    guess = f" Did you mean {meant}?" if distance <= tolerance else ""
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    available = ", ".join(names[:MOST_NAMED]) or "none"
    raise RefusalError(f"There is no such {what}.{guess} Available: {available}{more}", None, raw)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _distance(raw: str, name: str, tolerance: int) -> int:
    """Counts typos, of which two swapped letters are one. So is a wrong folder."""
    if raw.rpartition("/")[2] == name.rpartition("/")[2]:
        return 1
    if abs(len(raw.encode(errors="replace")) - len(name.encode())) > 2 * tolerance:
        return tolerance + 1
    before, above = [0], list(range(len(name) + 1))
    for i, own in enumerate(raw):
        row = [i + 1]
        for j, other in enumerate(name):
            steps = [above[j] + (own != other), above[j + 1] + 1, row[j] + 1]
            if i and j and (own, other) == (name[j - 1], raw[i - 1]):
                steps.append(before[j - 1] + 1)
            row.append(min(steps))
        before, above = above, row
    return above[-1]
