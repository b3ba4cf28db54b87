"""An agent with all that it can hand off to, and with the caller's variables and tools."""

import asyncio
import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from . import _reading
from ._agent import Agent, Given, Message, Tools, Variables
from ._build import Json
from ._errors import UsageError, unknown

Member = Agent[Any, Any]


class Conversation:
    """It raises at once if any agent that it can reach lacks a variable or a tool's function."""

    def __init__(
        self,
        agent: Agent[Variables, Tools],
        *,
        variables: Given[Variables] = None,
        tools: Given[Tools] = None,
    ) -> None:
        self.agents: list[Member] = [agent]
        for member in self.agents:
            self.agents += [it for it in member.handoffs.values() if it not in self.agents]
        self._variables = cast(Mapping[str, str], variables or {})
        self._tools = cast(Mapping[str, Callable[..., object]], tools or {})
        # One program may serve all variants and agents, so it may pass what only another needs.
        bundles = [it.bundle for it in agent._roster.files] if variables or tools else []
        for what, given, known in [
            ("variable", self._variables, {k for it in bundles for k in it.get("variables", ())}),
            ("tool", self._tools, {name for it in bundles for name in _own_tools(it)}),
        ]:
            for name in given.keys() - known:
                raise unknown(f"this build has no {what}", name, known)
        for member in reversed(self.agents):
            member.prompt(**self.values(member))
            if missing := _own_tools(member.bundle) - self._tools.keys():
                raise UsageError(f"{member.id} needs a function for {', '.join(sorted(missing))}")

    def values(self, agent: Member) -> dict[str, str]:
        """Those of the variables that `agent` has."""
        return {name: it for name, it in self._variables.items() if name in agent._names}

    def active(self, turns: Iterable[Iterable[str]]) -> tuple[Member, int]:
        """The agent that answers next, and the number of turns before it took over.

        `turns` has the names of the tools that were called, for each message so far.
        """
        agent, since = self.agents[0], 0
        for at, calls in enumerate(turns, 1):
            if name := next((it for it in calls if it in agent.handoffs), None):
                agent, since = agent.handoffs[name], at
        return agent, since

    def call(self, agent: Member, tool: str, arguments: Mapping[str, object]) -> str:
        """Answers any of the tools of `agent`."""
        result = self._result(agent, tool, arguments)
        return _as_text(asyncio.run(result) if inspect.iscoroutine(result) else result)

    async def acall(self, agent: Member, tool: str, arguments: Mapping[str, object]) -> str:
        result = await asyncio.to_thread(self._result, agent, tool, arguments)
        return _as_text(await result if inspect.isawaitable(result) else result)

    def _result(self, agent: Member, tool: str, arguments: Mapping[str, object]) -> object:
        if tool in agent.handoffs:
            return {"agent": agent.handoffs[tool].id}
        if tool in _own_tools(agent.bundle):
            return self._tools[tool](**arguments)
        return agent.answer(tool, arguments)


class Setup:
    """What a framework needs to call the model of one agent."""

    def __init__(self, conversation: Conversation, agent: Member) -> None:
        if "api" not in agent.bundle:
            raise UsageError(f"the bundle of {agent.id} is too old: build or promote it again")
        api, values = agent.bundle["api"], conversation.values(agent)
        self.agent = agent
        self.format: str = api["format"]
        self.tools: list[Json] = api["tools"]
        self.output_schema: Json | None = api.get("output_schema")
        self.headers: dict[str, str] = api.get("headers", {})
        self.cache_mark: Json = api.get("cache_mark", {})
        self.settings: Json = json.loads(json.dumps(api["settings"]))
        self.settings |= {"prompt_cache_key": api["cache_key"]} if "cache_key" in api else {}
        self.prompt = agent.prompt(**values)
        self.cached, self.rest = agent._cached, self.prompt[len(agent._cached) :]
        self.examples: list[Message] = agent.messages(**values)

    def blocks(self, kind: str) -> list[Json]:
        """The prompt as blocks of text, of which the first is marked for the cache."""
        blocks = [{"text": self.cached, **self.cache_mark}, {"text": self.rest}]
        return [{"type": kind, **it} for it in blocks if it["text"]]

    def model_name(self, prefixes: Mapping[str, str]) -> str:
        """The model's id after the framework's prefix for its API."""
        agent, host = self.agent, self.agent.bundle.get("host")
        is_lost = self.format == "openai-chat" and not os.environ.get("OPENAI_BASE_URL")
        # The prompt must not go to a provider whom the manifest has not chosen.
        if host or is_lost or not agent.model:
            where = host or "no known provider"
            raise UsageError(f"the model of {agent.id} is at {where}: pass `model` to say how")
        return prefixes[self.format] + agent.model


def _own_tools(bundle: Json) -> set[str]:
    return {it["name"] for it in bundle["tools"]}.difference(_reading.TOOLS)


def _as_text(result: object) -> str:
    if hasattr(result, "model_dump"):
        result = result.model_dump(mode="json")
    if isinstance(result, str):
        return result
    return json.dumps(result, ensure_ascii=False, separators=(",", ":"), default=str)
