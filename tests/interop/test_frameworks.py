"""The runtime libraries under each framework, against a model that follows a script."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from project import REPOSITORY, Json, Project, read_json
from provider import (
    Provider,
    anthropic_call,
    anthropic_text,
    gemini_call,
    gemini_text,
    openai_call,
    openai_text,
)

EXAMPLES = REPOSITORY / "docs" / "examples"
ORDER = {"order_id": "V-1", "postcode": "10115"}
pytestmark = pytest.mark.parametrize(
    "framework", ["openai_agents", "pydantic_ai", "langgraph", "ai_sdk"]
)


def run(framework: str, project: Project) -> str:
    program = next(EXAMPLES.glob(f"with_{framework}.*"))
    assert len(program.read_text().splitlines()) <= 15
    built = Path(__file__).parent / "build" / f"{program.stem}.mjs"
    command = [sys.executable, str(program)] if program.suffix == ".py" else ["node", str(built)]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


def strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for it in value for text in strings(it)]
    return [value] if isinstance(value, str) else []


def holds(sent: object, text: str) -> bool:
    """A framework may trim a text, or wrap a tool's result in JSON."""
    escaped = json.dumps(text.strip(), ensure_ascii=False)[1:-1]
    return any(text.strip() in it or escaped in it for it in strings(sent))


def tool_names(body: Json) -> set[str]:
    tools = body["tools"][0]
    return {
        it["name"]
        for it in tools.get("functionDeclarations")
        or tools.get("function_declarations")
        or body["tools"]
    }


def test_the_support_agent_reads_calls_its_tool_and_hands_off(
    framework: str, provider: Provider, tmp_path: Path
) -> None:
    project = Project(tmp_path / "project")
    shutil.copytree(REPOSITORY / "example-org", project.root, ignore=shutil.ignore_patterns("dist"))
    project.run("build", "--only", "bundles")
    provider.replies = [
        openai_call("read_context", {"name": "policies/returns"}),
        openai_call("look_up_order", ORDER),
        openai_call("transfer_to_bike_advisor", {}),
        gemini_call("read_context", {"name": "products/frame-sizes"}),
        gemini_text("Take size M."),
    ]

    assert run(framework, project) == "Take size M."

    first, second, third, fourth, fifth = (body for _, body in provider.requests)
    built = json.loads(
        project.run("bundle", "support", "--format", "openai", "--set", "today=Monday")
    )
    for key in [
        "model",
        "max_output_tokens",
        "reasoning",
        "prompt_cache_key",
        "context_management",
    ]:
        assert first[key] == built[key], key
    assert holds(first, built["instructions"])
    for sent, tool in zip(first["tools"], built["tools"], strict=True):
        assert [sent[key] for key in ["name", "description", "strict"]] == [
            tool[key] for key in ["name", "description", "strict"]
        ]
        assert sent["parameters"].get("required", []) == tool["parameters"]["required"]
    support, advisor = (
        read_json(project.bundle_folder(it, "en") / "bundle.json")
        for it in ["support", "bike-advisor"]
    )
    texts = {it["name"]: it.get("content") for it in support["context"] + advisor["context"]}
    assert holds(second, texts["policies/returns"])
    assert holds(third, '{"order_id":"V-1","status":"delivered"}')
    assert "gemini-3.8-flash:generateContent" in provider.requests[3][0]
    assert holds(fourth, advisor["prompt"])
    assert not holds(fourth, "Today is Monday")
    assert holds(fourth["contents"], "Where is my order V-1?")
    assert tool_names(fourth) == {"list_context", "read_context", "transfer_to_support"}
    assert "frame" in json.dumps(fifth["contents"][-1]).lower()


MODELS: dict[str, tuple[str, str, Callable[[str, Json], Json], Callable[[str], Json]]] = {
    "anthropic": (
        "claude-sonnet-5",
        "reasoning_effort: low, stop: END}\ncompact: 60000",
        anthropic_call,
        anthropic_text,
    ),
    "openai": (
        "gpt-5.6-terra",
        "verbosity: low, extra: {safety_identifier: shop}}",
        openai_call,
        openai_text,
    ),
    "gemini": ("gemini-3.5-flash", "reasoning_effort: low, seed: 7}", gemini_call, gemini_text),
}


@pytest.mark.parametrize("api", MODELS)
def test_parameters_examples_schema_and_cache_mark_arrive(
    framework: str, api: str, provider: Provider, tmp_path: Path
) -> None:
    model, more, call, text = MODELS[api]
    project = Project(tmp_path / "project")
    project.write("katalog.yaml", "")
    for path in ["tools/orders.json", "schemas/return-decision.json"]:
        project.write(path, (REPOSITORY / "example-org" / path).read_text(encoding="utf-8"))
    manifest = [
        f"model: {model}\ninstructions: Be kind.\n"
        "suffix: It is {{today}}.\nvariables: {today:}",
        "messages: [{role: user, text: 'Open on {{today}}?'}, {role: assistant, text: Always.}]",
        "tools: tools/orders.json\noutput_schema: schemas/return-decision.json",
        f"parameters: {{max_tokens: 999, {more}",
    ]
    project.write("agents/support.yaml", "\n".join(manifest))
    project.run("build", "--only", "bundles")
    provider.replies = [call("look_up_order", ORDER), text('{"decision": "ACCEPT"}')]

    assert "ACCEPT" in run(framework, project)

    sent = provider.requests[1][1]
    built = json.loads(project.run("bundle", "support", "--format", api, "--set", "today=Monday"))
    turns = next(sent[key] for key in ["messages", "input", "contents"] if key in sent)
    words = ["Open on Monday?", "Always.", "Where is my order V-1?"]
    assert [it for it in strings(turns) if it in words] == words
    assert holds(sent, "It is Monday.")
    if api == "gemini":
        config = json.dumps(sent["generationConfig"]).lower().replace("_", "")
        for setting in ['"maxoutputtokens": 999', '"seed": 7', '"thinkinglevel": "low"', '"late"']:
            assert setting in config
        return
    for key in built.keys() - {"system", "messages", "input", "tools"}:
        assert sent[key] == built[key], key
    mark = "cache_control" if api == "anthropic" else "prompt_cache_breakpoint"
    blocks = sent.get("system") or [it for turn in turns for it in turn.get("content", [])]
    assert [it["text"].strip() for it in blocks if isinstance(it, dict) and mark in it] == [
        "Be kind."
    ]
    assert ("compact-2026-01-12" in provider.betas[1]) == (api == "anthropic")
