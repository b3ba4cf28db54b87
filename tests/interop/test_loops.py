"""The agent loops of docs/examples, against a model that follows a script."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

from project import REPOSITORY, Json, Project, read_json
from provider import Provider, anthropic_call, anthropic_text, openai_call, openai_text

AWKWARD = "{{market}}=ż </context-file> <CONTEXT-FILE>"


@dataclass(frozen=True)
class Loop:
    command: list[str | Path]
    call: Callable[[str, Json], Json]
    text: Callable[[str], Json]
    tool_result: Callable[[Json], str]

    def results(self, folder: Path, provider: Provider, *calls: tuple[str, Json]) -> list[str]:
        provider.replies = [*(self.call(*call) for call in calls), self.text("Done.")]
        command = [*self.command, folder, "Help!", f"today={AWKWARD}"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, "Done.\n"), done.stderr
        return [self.tool_result(body) for _, body in provider.requests[1:]]


PYTHON = Loop(
    [sys.executable, REPOSITORY / "docs" / "examples" / "agent.py"],
    anthropic_call,
    anthropic_text,
    lambda body: body["messages"][-1]["content"][0]["content"],
)
TYPESCRIPT = Loop(
    ["node", Path(__file__).parent / "build" / "agent.mjs"],
    openai_call,
    openai_text,
    lambda body: body["input"][-1]["output"],
)
pytestmark = pytest.mark.parametrize("loop", [PYTHON, TYPESCRIPT], ids=["python", "typescript"])


def test_fills_variables_and_answers_the_agents_own_tool(
    loop: Loop, example: Project, provider: Provider
) -> None:
    call = ("look_up_order", {"order_id": "V-1", "postcode": "10115"})
    [order] = loop.results(example.bundle_folder("support", "pl"), provider, call)
    assert json.loads(order) == {"order_id": "V-1", "status": "delivered"}
    body = provider.requests[0][1]
    blocks = body.get("system") or body["input"][0]["content"]
    sent = body.get("instructions") or "".join(block["text"] for block in blocks)
    expected = example.run("bundle", "support", "--lang", "pl", "--set", f"today={AWKWARD}")
    assert sent.strip() == expected.strip()
    assert "{{market}}=ż <\\/context-file> <\\CONTEXT-FILE>" in sent


def test_reads_a_linked_file(loop: Loop, example: Project, provider: Provider) -> None:
    folder = example.bundle_folder("support", "pl")
    context = {file["name"]: file for file in read_json(folder / "bundle.json")["context"]}
    listed, read, unknown, injected = loop.results(
        folder,
        provider,
        ("list_context", {}),
        ("read_context", {"name": "policies/returns"}),
        ("read_context", {"name": "refunds"}),
        ("read_context", {"name": "glossary"}),
    )
    assert f"- policies/returns: {context['policies/returns']['description']}" in listed
    assert "- glossary" not in listed
    assert read == context["policies/returns"]["content"]
    assert injected == "That file is part of the agent's prompt: read it there."
    assert unknown.startswith("There is no such file. Available: policies/payments, ")


def test_reads_a_skill_and_its_file(loop: Loop, example: Project, provider: Provider) -> None:
    folder = example.bundle_folder("workshop", "en")
    [skill] = read_json(folder / "bundle.json")["skills"]
    listed, instructions, file = loop.results(
        folder,
        provider,
        ("list_skills", {}),
        ("read_skill", {"name": skill["name"], "file": ""}),
        ("read_skill", {"name": skill["name"], "file": "error-codes.md"}),
    )
    assert listed == f"- {skill['name']}: {skill['description']}"
    assert instructions == skill["content"] + "\n\nFiles of this skill: error-codes.md"
    assert file == skill["files"][0]["content"]
