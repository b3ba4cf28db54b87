"""The published schemas, in a validator and a YAML 1.1 parser that are not ours."""

from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from project import REPOSITORY, Json, Project, read_json


def errors(schema: str, value: Json | None) -> list[str]:
    published = read_json(REPOSITORY / "docs" / "schemas" / f"{schema}.schema.json")
    Draft7Validator.check_schema(published)
    return [error.message for error in Draft7Validator(published).iter_errors(value)]


def test_every_bundle_is_valid(example: Project) -> None:
    for folder in example.bundle_folders():
        assert errors("bundle", read_json(folder / "bundle.json")) == []


def test_a_bundle_may_gain_keys_but_not_lose_them(example: Project) -> None:
    bundle = read_json(example.bundle_folder("workshop", "en") / "bundle.json")
    assert errors("bundle", bundle | {"later": 1}) == []
    assert errors("bundle", bundle | {"schema": 2})
    # The bundles of earlier releases lack the three keys.
    for key in bundle.keys() - {"provider", "api", "files"}:
        assert errors("bundle", {other: bundle[other] for other in bundle if other != key})


def test_the_sources_of_example_org_are_valid() -> None:
    root = REPOSITORY / "example-org"
    assert errors("settings", yaml.safe_load((root / "katalog.yaml").read_bytes())) == []
    manifests = list(root.glob("agents/*.yaml"))
    assert manifests
    for manifest in manifests:
        assert errors("agent", yaml.safe_load(manifest.read_bytes())) == []


USUAL = [
    ("agent", "instructions: [tone]\nsuffix: {en: '{{a}}'}\nvariables: {a: {default: 1}}"),
    ("agent", "environments: {staging: {budget: 90, context: {tone: off}}, production: }"),
    ("agent", "compact: 60000\nmetadata: {a: [1]}\nparameters: {max_tokens: 9, stop: END}"),
    ("settings", "environments: {production: {releases: yes}, staging: }"),
    ("agent", "context:"),
    ("agent", "context: tone"),
    ("agent", "context: [tone]"),
    ("agent", "context: [{tone: link}]"),
    ("agent", "context: {tone: }"),
    *[("agent", f"context: {{tone: {mode}}}") for mode in ["off", "'off'", "false", "no"]],
    *[("agent", f"context: {{tone: {mode}}}") for mode in ["Inject", "LINK", "disabled"]],
    ("agent", "name: 2024\nowner: 42\nknowledge: [2024]"),
    ("agent", "name: {en: Support, de: Kundenservice}\nlanguages: de"),
    ("agent", "read_tool: 'off'\nbudget: '4_000'\nstatus: Draft\nskills:\nevals:"),
    ("agent", "evals: [{name: smoke, run: make test, when: promotion}]"),
    ("agent", "checks: {unused-file: off}"),
    ("settings", ""),
    ("settings", "title: 2024\nformats: openai-chat\nchecks:"),
    ("settings", "checks: {unused-file: off, pasted-copy: Error}"),
    ("settings", "models: {own: {provider: OpenAI, window: 128_000, price: {input: 1}}}"),
    ("settings", "models: {own: }\ntokenizers: {own: {de: [1.1, 1.3], pl: 1.2}}"),
]
WRONG = [
    ("agent", "modle: gpt-4o"),
    ("agent", "context: {tone: always}"),
    ("agent", "context: {tone: true}"),
    ("agent", "budget: lots"),
    ("agent", "budget: -1"),
    ("agent", "read_tool: maybe"),
    ("agent", "evals: [{name: smoke}]"),
    ("settings", "encoding: p50k_base"),
    ("settings", "formats: [bedrock]"),
    ("settings", "checks: {no-such-check: off}"),
    ("settings", "models: {own: {windows: 1}}"),
]


@pytest.mark.parametrize(("schema", "text"), USUAL + WRONG)
def test_schema_and_katalog_agree(schema: str, text: str, tmp_path: Path) -> None:
    project = Project(tmp_path)
    project.write("katalog.yaml", "")
    project.write("context/tone.md", "Be kind.")
    project.write("katalog.yaml" if schema == "settings" else "agents/support.yaml", text)
    found = errors(schema, yaml.safe_load(text))
    if (schema, text) in USUAL:
        project.run("check")
        assert found == []
    else:
        with pytest.raises(AssertionError, match="Failed with 1 error"):
            project.run("check")
        assert found
