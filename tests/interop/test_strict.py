"""Schemas that Pydantic and zod write, as katalog sends them, against the SDKs' own checks."""

import copy
import json
import subprocess
from datetime import date
from enum import Enum
from pathlib import Path
from typing import Any, Literal

from jsonschema import Draft202012Validator
from openai.lib._pydantic import _ensure_strict_json_schema
from pydantic import AnyUrl, BaseModel, Field

from project import Json, Project

ZOD = ["node", str(Path(__file__).parent / "build" / "zod.mjs")]


class Closed(BaseModel, extra="forbid"):
    pass


class Size(Enum):
    SMALL = "S"
    MEDIUM = "M"


class Card(Closed):
    by: Literal["card"]
    number: str = Field(pattern=r"^\d+$")


class Cash(Closed):
    by: Literal["cash"]


class Plain(Closed):
    day: date
    count: int = Field(ge=1, le=9)
    note: str | None


class Described(Closed):
    size: Size = Field(description="How big.")


class Tagged(Closed):
    pay: Card | Cash = Field(discriminator="by")


class Tree(Closed):
    children: list["Tree"]


class Url(Closed):
    link: AnyUrl


class Optional(Closed):
    note: str = "none"


class Loose(BaseModel):
    counts: dict[str, int]
    tags: set[str]
    point: tuple[int, int]
    all: list[Any]


def test_what_katalog_marks_as_strict_passes_both_sdks(tmp_path: Path) -> None:
    schemas: Json = json.loads(subprocess.check_output(ZOD))
    models: list[type[BaseModel]] = [Plain, Described, Tagged, Tree, Url, Optional, Loose]
    schemas |= {f"pydantic_{it.__name__.lower()}": it.model_json_schema() for it in models}
    project = Project(tmp_path)
    project.write("katalog.yaml", "")
    project.write(
        "t.json", json.dumps([{"name": k, "parameters": it} for k, it in schemas.items()])
    )
    project.write("agents/a.yaml", "model: gpt-5.5\ntools: t.json")

    tools = json.loads(project.run("bundle", "a", "--format", "openai"))["tools"]
    strict = {it["name"]: it["parameters"] for it in tools if it["strict"]}
    assert {it.split("_")[1] for it in strict} == {
        "plain",
        "bounded",
        "described",
        "tagged",
        "tree",
    }
    assert len(strict) == 14
    for schema in strict.values():
        own = copy.deepcopy(schema)
        assert _ensure_strict_json_schema(own, path=(), root=own) == schema
    project.write("strict.json", json.dumps(list(strict.values())))
    subprocess.run([*ZOD, str(tmp_path / "strict.json")], check=True)

    for tool in json.loads(project.run("bundle", "a", "--format", "anthropic"))["tools"]:
        Draft202012Validator.check_schema(tool["input_schema"])
