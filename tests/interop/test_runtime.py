"""Both runtime libraries: their shared cases, their loading, their types and their spans."""

import gc
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from katalog_runtime import Catalog, Conversation, LoadError, UsageError
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from project import REPOSITORY, Project, read_json

HERE = Path(__file__).parent
CASES = read_json(REPOSITORY / "runtime" / "cases" / "cases.json")
OLD = REPOSITORY / "tests" / "released" / "c369630" / "shipped"
DAY = {"dzień": "Monday"}


@pytest.fixture
def project(tmp_path: Path) -> Project:
    project = Project(tmp_path / "project")
    shutil.copytree(REPOSITORY / "runtime" / "cases" / "project", project.root)
    for number in range(50):
        project.write(f"context/zz/{number:02}.md", "Text.")
    project.run("build", "--only", "bundles")
    return project


def bundles(project: Project) -> Path:
    return project.root / "dist" / "bundles"


def edit(project: Project, text: str) -> None:
    project.write("context/tone.md", text)
    project.run("build", "--only", "bundles")


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def url(project: Project) -> Iterator[str]:
    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path.startswith("/moved/"):
                self.send_response(302)
                self.send_header("Location", self.path.removeprefix("/moved"))
                self.end_headers()
            elif self.headers["Authorization"] == "Bearer token":
                super().do_GET()
            else:
                self.send_error(401)

    handler = partial(Handler, directory=str(bundles(project)))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_python_fills_and_answers_as_katalog_does(project: Project) -> None:
    catalog = Catalog(bundles(project))
    for case in CASES["fillings"]:
        agent = catalog.agent(case["agent"], language="pl")
        if case["prompt"] is None:
            with pytest.raises(UsageError):
                agent.prompt(**case["variables"])
            continue
        assert agent.prompt(**case["variables"]) == case["prompt"]
        for name, body in case["requests"].items():
            assert json.dumps(agent.request(name, **case["variables"])) == json.dumps(body)
    desk = catalog.agent("desk", language="pl")
    for case in CASES["answers"]:
        assert desk.answer(case["tool"], case["arguments"]) == case["answer"], case


def test_typescript_does_all_the_same(project: Project, url: str) -> None:
    variables = os.environ | {"PROJECT": str(project.root), "BUNDLES_URL": url}
    command = ["node", "--test", str(HERE / "build" / "runtime.test.mjs")]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_variant_holds_through_hand_offs_and_a_language_falls_back(project: Project) -> None:
    catalog = Catalog(bundles(project))
    desk = catalog.agent("desk", language="pl-PL", variant="b")
    gate = desk.handoffs["transfer_to_gate"]
    assert (desk.id, desk.language, gate.id, gate.language) == ("desk-b", "pl", "gate-b", "en")
    assert catalog.agent("desk", language="pl").handoffs["transfer_to_gate"].id == "gate"


def test_a_variant_falls_back_to_the_one_that_it_extends(project: Project) -> None:
    project.write("agents/desk-b-short.yaml", "extends: desk-b\nvariant: b-short")
    project.run("build", "--only", "bundles")
    catalog = Catalog(bundles(project))
    desk = catalog.agent("desk", language="en", variant="b-short")
    gate = desk.handoffs["transfer_to_gate"]
    assert (gate.id, gate.handoffs["transfer_to_desk"].id) == ("gate-b", "desk-b-short")
    assert catalog.agent("gate", variant="b-short").id == "gate-b"


def test_it_refuses_what_it_does_not_know(project: Project) -> None:
    catalog = Catalog(bundles(project))
    desk, values = catalog.agent("desk", language="en"), DAY | {"gate": "A"}
    refusals: dict[str, Callable[[], object]] = {
        "no agent 'dsk'": lambda: catalog.agent("dsk"),
        "several languages": lambda: catalog.agent("desk"),
        "no bundle in 'de'": lambda: catalog.agent("desk", language="de"),
        "desk-b has no bundle in": lambda: catalog.agent("desk", language="fr", variant="b"),
        "no variant 'c'": lambda: catalog.agent("gate", variant="c"),
        "no call of desk to 'find'": lambda: desk.answer("find", {}),
        "gate needs a value for gate": lambda: Conversation(desk, variables=DAY),
        "needs a function for find": lambda: Conversation(desk, variables=values),
        "no tool 'fnd'": lambda: Conversation(desk, variables=values, tools={"fnd": print}),
    }
    for message, call in refusals.items():
        with pytest.raises(UsageError, match=message):
            call()


@pytest.mark.parametrize("damage", ["bundle.json", "openai.json", "prompt", "linked", "cut"])
def test_a_half_shipped_build_is_never_used(project: Project, damage: str) -> None:
    catalog = Catalog(bundles(project), refresh=None)
    before, folder = catalog.agent("desk", language="en"), project.bundle_folder("desk", "en")
    old = {it.name: it.read_text(encoding="utf-8") for it in folder.iterdir()}
    edit(project, "New.")
    name = damage if damage in old else "bundle.json"
    new = (folder / name).read_text(encoding="utf-8")
    broken = {"prompt": new.replace("Pisz", "Lie."), "linked": new.replace("Use types", "Lie")}
    (folder / name).write_text((old | broken).get(damage, new[:99]), encoding="utf-8")
    with pytest.raises(LoadError):
        catalog.refresh()
    assert "New." not in catalog.agent("desk-b", language="en").prompt(**DAY)

    (folder / name).write_text(new, encoding="utf-8")
    catalog.refresh()
    assert "New." in catalog.agent("desk", language="en").prompt(**DAY)
    assert "New." not in before.handoffs["transfer_to_gate"].handoffs["transfer_to_desk"].prompt(
        **DAY
    )


def test_a_url_is_watched_and_its_token_follows_no_redirect(project: Project, url: str) -> None:
    headers = {"Authorization": "Bearer token"}
    with Catalog(url, headers=headers, refresh=0.02) as catalog:
        edit(project, "New.")
        eventually(lambda: "New." in catalog.agent("desk", language="en").prompt(**DAY))
        (bundles(project) / "index.json").rename(project.root / "index.json")
        eventually(lambda: catalog.error)
        assert "New." in catalog.agent("desk", language="en").prompt(**DAY)
        (project.root / "index.json").rename(bundles(project) / "index.json")
        eventually(lambda: not catalog.error)
    with pytest.raises(LoadError, match="401"):
        Catalog(f"{url}/moved", headers=headers)


def test_the_thread_ends_with_its_catalogue(project: Project) -> None:
    others = set(threading.enumerate())
    catalog = Catalog(bundles(project), refresh=0.01)
    [thread] = [it for it in set(threading.enumerate()) - others if it.name == "katalog"]
    del catalog
    gc.collect()
    eventually(lambda: not thread.is_alive())


def test_it_reads_the_bundles_of_0_1() -> None:
    gate = Catalog(OLD).agent("gate", language="de")
    assert gate.prompt() == (OLD / "gate" / "de" / "prompt.md").read_text(encoding="utf-8")
    assert gate.request("openai") == read_json(OLD / "gate" / "de" / "openai.json")


def test_spans_name_the_bundle_and_each_read_and_hold_no_text(project: Project) -> None:
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    desk, tracer = Catalog(bundles(project)).agent("desk", language="pl"), trace.get_tracer("test")
    with desk.traced():
        tracer.start_span("chat").end()
    tracer.start_span("other").end()
    for name in ["PYTHON", "refunds", "my card is 4111"]:
        desk.answer("read_context", {"name": name})
    marks = {
        "gen_ai.prompt.name": "desk",
        "gen_ai.prompt.version": desk.digest,
        "katalog.language": "pl",
    }
    assert [dict(it.attributes or {}) for it in exporter.get_finished_spans()] == [
        marks,
        {},
        marks | {"katalog.context.name": "python"},
        marks | {"katalog.context.missing": "refunds"},
    ]


PYTHON = """
from typed import Catalog
from katalog_runtime.pydantic_ai import create_agent

def order(order_id: str, postcode: str) -> str:
    return order_id

catalog = Catalog("dist/bundles")
support = catalog.agent("support", language="de")
support.prompt(today="Monday")
create_agent(support, variables={"today": "Monday"}, tools={"look_up_order": order})
catalog.agent("returns-desk").output("")["decision"]
support.prompt(todey="Monday")  # wrong
support.request("openai")  # wrong
catalog.agent("suport")  # wrong
catalog.agent("support", language="fr")  # wrong
create_agent(support, variables={"todey": "Monday"})  # wrong
create_agent(support, tools={"look_up_order": lambda order: order})  # wrong
catalog.agent("returns-desk").output("")["decison"]  # wrong
"""
TYPESCRIPT = """
import { Catalog } from "katalog-runtime";
import { createAgent } from "katalog-runtime/ai";
import type { Agents } from "./typed.js";

const catalog = new Catalog<Agents>("dist/bundles");
const support = await catalog.agent("support", { language: "de" });
support.prompt({ today: "Monday" });
const variables = { today: "Monday" };
await createAgent(support, { variables, tools: { look_up_order: (it) => it.order_id } });
(await catalog.agent("returns-desk")).output("").decision;
support.prompt({ todey: "Monday" }); // wrong
support.request("openai"); // wrong
await catalog.agent("suport"); // wrong
await catalog.agent("support", { language: "fr" }); // wrong
await createAgent(support, { variables: { today: "", markt: "" } }); // wrong
await createAgent(support, { tools: { look_up_order: (it) => it.order } }); // wrong
(await catalog.agent("returns-desk")).output("").decison; // wrong
"""
TSC = (
    "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node"
)


@pytest.mark.parametrize(
    ("target", "ending", "program", "checker"),
    [
        (
            "python",
            "py",
            PYTHON,
            [sys.executable, "-m", "mypy", "--strict", f"--cache-dir={HERE}/.mypy_cache"],
        ),
        ("typescript", "ts", TYPESCRIPT, [f"{HERE}/node_modules/.bin/tsc", *TSC.split()]),
    ],
    ids=["mypy", "tsc"],
)
def test_types_catch_each_slip_and_nothing_else(
    example: Project, target: str, ending: str, program: str, checker: list[str]
) -> None:
    folder = Project(HERE / "build" / target)
    folder.write(f"typed.{ending}", example.run("types", "--target", target))
    folder.write(f"program.{ending}", program)
    done = subprocess.run(
        [*checker, f"program.{ending}"], cwd=folder.root, capture_output=True, text=True
    )
    errors = [it for it in done.stdout.splitlines() if ": error" in it]
    places = {it.replace("(", ":").replace(",", ":").split(": ")[0].split(":")[1] for it in errors}
    wrong = {str(at) for at, line in enumerate(program.split("\n"), 1) if line.endswith("wrong")}
    assert places == wrong, done.stdout
    assert all(it.startswith("program") for it in errors), done.stdout
    if target == "python":
        subprocess.run([sys.executable, "typed.py"], cwd=folder.root, check=True)
