import os
import shutil
from collections.abc import Iterator
from threading import Thread

import pytest

from project import REPOSITORY, Project
from provider import Provider


@pytest.fixture(scope="session")
def example(tmp_path_factory: pytest.TempPathFactory) -> Project:
    """example-org and two agents with next to nothing, built with every request format."""
    project = Project(tmp_path_factory.mktemp("example") / "project")
    shutil.copytree(REPOSITORY / "example-org", project.root, ignore=shutil.ignore_patterns("dist"))
    lines = (project.root / "katalog.yaml").read_text(encoding="utf-8").splitlines()
    kept = [line for line in lines if not line.startswith("formats:")]
    # Some of its models would refuse Chat Completions, whose bodies are tested all the same.
    formats = "formats: [anthropic, openai, openai-chat, gemini]\nchecks: {refused-format: note}"
    project.write("katalog.yaml", "\n".join([*kept, formats]))
    project.write("agents/no-prompt.yaml", "model: Claude Sonnet 4.6\n")
    project.write("agents/no-tools.yaml", "model: openai/gpt-4o\ninstructions: Be brief.\n")
    schema = "output_schema: schemas/return-decision.json\ntools: [tools/orders.json]\n"
    shared = "max_tokens: 2000, tool_choice: required"
    for model, more in [
        (
            "claude-opus-4-8",
            "reasoning_effort: high, stop: END, parallel_tool_calls: no}\ncompact: yes",
        ),
        (
            "gpt-5.5",
            "reasoning_effort: none, temperature: 0.2, top_p: 0.9, verbosity: low, store: false}",
        ),
        (
            "gemini-3.5-flash",
            "reasoning_effort: high, temperature: 0.2, top_k: 4, seed: 7, presence_penalty: -1}",
        ),
    ]:
        manifest = f"model: {model}\n{schema}parameters: {{{shared}, {more}\n"
        project.write(f"agents/{model.partition('-')[0]}.yaml", manifest)
    support = (project.root / "agents/support.yaml").read_text(encoding="utf-8")
    project.write("agents/support.yaml", support.replace("gpt-5.4\n", "gpt-5.6-terra\n"))
    project.run("build", "--only", "bundles")
    return project


@pytest.fixture
def provider(monkeypatch: pytest.MonkeyPatch) -> Iterator[Provider]:
    # No key, address or proxy of the developer's may take a request elsewhere.
    for name in list(os.environ):
        is_proxy = name.upper().endswith("_PROXY")
        if is_proxy or name.startswith(
            ("ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_", "LANGSMITH_")
        ):
            monkeypatch.delenv(name)
    with Provider() as server:
        for sdk in ["ANTHROPIC", "OPENAI"]:
            monkeypatch.setenv(f"{sdk}_BASE_URL", server.url)
            monkeypatch.setenv(f"{sdk}_API_KEY", "none")
        # Google's SDKs and LiteLLM each have their own variable.
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        monkeypatch.setenv("GEMINI_API_BASE", server.url)
        monkeypatch.setenv("GEMINI_API_KEY", "none")
        monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
        monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        monkeypatch.setenv("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"
