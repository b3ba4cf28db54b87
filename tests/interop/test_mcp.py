"""The official MCP client, in the revisions with and without `initialize`."""

import shutil
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import TextContent, TextResourceContents

from project import KATALOG, Project

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])]

MANIFEST = """\
instructions: Be brief.
context: {tone: inject, Größe: link, returns: link, legacy: off}
"""


@pytest.fixture
def project(tmp_path: Path) -> Project:
    project = Project(tmp_path)
    project.write("agents/support.yaml", MANIFEST)
    project.write("context/tone.md", "Be kind.")
    project.write("context/Größe.md", "---\ndescription: Frame sizes.\n---\nS, M, L.")
    project.write("context/returns.md", "---\ndescription: Deadlines.\n---\n30 days.")
    project.write("context/legacy.md", "Withheld text.")
    project.write("context/salaries.md", "Withheld text.")
    return project


def connect(project: Project, revision: str, *arguments: str) -> Client:
    server = StdioServerParameters(command=KATALOG, args=["mcp", *arguments], cwd=project.root)
    return Client(server, mode="legacy" if revision == "2025-11-25" else "auto")


async def call(client: Client, tool: str, **arguments: str) -> tuple[bool, str]:
    result = await client.call_tool(tool, arguments)
    [block] = result.content
    assert isinstance(block, TextContent)
    return not result.is_error, block.text


async def read(client: Client, uri: str) -> str:
    [contents] = (await client.read_resource(uri)).contents
    assert isinstance(contents, TextResourceContents)
    return contents.text


async def test_lists_and_reads(project: Project, revision: str) -> None:
    async with connect(project, revision, "--agent", "support") as client:
        assert client.protocol_version == revision
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["list_context", "read_context"]
        listed = "- Größe: Frame sizes.\n- returns: Deadlines."
        assert await call(client, "list_context") == (True, listed)
        assert await call(client, "read_context", name="returns") == (True, "30 days.")

        resources = (await client.list_resources()).resources
        texts = {resource.name: await read(client, resource.uri) for resource in resources}
        assert texts == {"Größe": "S, M, L.", "returns": "30 days."}

        [prompt] = (await client.list_prompts()).prompts
        [message] = (await client.get_prompt(prompt.name)).messages
        assert message.content == TextContent(text=project.run("bundle", "support"))


async def test_helps_with_an_unknown_name(project: Project, revision: str) -> None:
    async with connect(project, revision, "--agent", "support") as client:
        refusal = "There is no such file. Did you mean returns? Available: Größe, returns"
        assert await call(client, "read_context", name="retruns") == (False, refusal)


async def test_withholds_what_is_off_or_unbound(project: Project, revision: str) -> None:
    async with connect(project, revision, "--agent", "support") as client:
        for name in ["legacy", "salaries", "../context/salaries.md"]:
            refusal = "There is no such file. Available: Größe, returns"
            assert await call(client, "read_context", name=name) == (False, refusal)
            with pytest.raises(MCPError, match="no such resource"):
                await client.read_resource(f"katalog://context/{name}")


async def test_sees_an_edit_and_outlives_an_error(project: Project, revision: str) -> None:
    async with connect(project, revision, "--agent", "support") as client:
        assert await read(client, "katalog://context/returns") == "30 days."
        project.write("context/returns.md", "60 days.")
        assert await read(client, "katalog://context/returns") == "60 days."
        assert await call(client, "read_context", name="returns") == (True, "60 days.")

        project.write("agents/support.yaml", MANIFEST + "buget: 1\n")
        project.write("context/returns.md", "90 days.")
        assert await call(client, "read_context", name="returns") == (True, "60 days.")
        project.write("agents/support.yaml", MANIFEST)
        assert await call(client, "read_context", name="returns") == (True, "90 days.")


async def test_serves_a_bundle_without_sources(project: Project, revision: str) -> None:
    project.write("bundle.json", project.run("bundle", "support", "--format", "json"))
    for folder in ["agents", "context"]:
        shutil.rmtree(project.root / folder)
    async with connect(project, revision, "--bundle", "bundle.json") as client:
        assert await call(client, "read_context", name="returns") == (True, "30 days.")
