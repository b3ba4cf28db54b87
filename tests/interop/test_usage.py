"""From a framework's real traces, through `katalog usage`, to a file's page."""

import json
import re
import shutil
from pathlib import Path

import pydantic_ai
import pytest
from google.protobuf.json_format import MessageToDict  # type: ignore[import-untyped]
from katalog_runtime import Catalog
from katalog_runtime.pydantic_ai import create_agent
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic_ai.models.instrumented import InstrumentationSettings

from project import REPOSITORY, Project
from provider import Provider, openai_call, openai_text


@pytest.mark.parametrize("has_content", [False, True])
def test_a_read_in_a_framework_shows_on_the_page_of_its_file(
    has_content: bool, provider: Provider, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    project = Project(tmp_path / "project")
    unwanted = shutil.ignore_patterns("dist", "katalog.usage.json")
    shutil.copytree(REPOSITORY / "example-org", project.root, ignore=unwanted)
    project.run("build", "--only", "bundles")
    spans, tracing = InMemorySpanExporter(), TracerProvider()
    tracing.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: tracing)
    support = Catalog(project.root / "dist/bundles").agent("support", language="de")
    agent = create_agent(support, variables={"today": "Montag"}, tools={"look_up_order": str})
    provider.replies = [
        openai_call("read_context", {"name": "policies/returns"}),
        openai_text("Ja."),
    ]
    pydantic_ai.Agent.instrument_all(
        InstrumentationSettings(tracer_provider=tracing, include_content=has_content)
    )
    try:
        billed = agent.run_sync("Darf ich Frau Geheim den Helm zurückgeben?").usage
    finally:
        pydantic_ai.Agent.instrument_all(False)
    lines = [json.dumps(MessageToDict(encode_spans([it]))) for it in spans.get_finished_spans()]
    project.write("traces.jsonl", "\n".join(lines))

    found = json.loads(project.run("usage", "traces.jsonl", "--format", "json"))
    project.run("build", "--only", "site")

    assert (found["calls"], found["reads"]) == (2, {"policies/returns": 1})
    assert found["input_tokens"] == billed.input_tokens
    stored = (project.root / "katalog.usage.json").read_text(encoding="utf-8")
    assert support.digest in stored
    assert "Geheim" not in stored
    page = (project.root / "dist/site/en/context/policies/returns.html").read_text("utf-8")
    reads = page.split('id="k:reads"')[1].split("</section>")[0]
    row = next(it for it in reads.split("<tr>") if "Customer support" in it)
    assert re.findall(r'class="number">(\d+)<', row) == ["1", "1"]
