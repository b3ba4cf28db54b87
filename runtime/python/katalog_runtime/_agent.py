"""One agent in one language, and the other agents of its build."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Generic, Literal, TypeAlias, TypedDict, TypeVar

from . import _reading, _tracing
from ._build import Files, Json
from ._errors import UsageError, unknown
from ._template import Template

Format = Literal["anthropic", "openai", "openai-chat", "gemini"]
# `katalog types` says which variables and which tools an agent's conversations need.
Variables = TypeVar("Variables")
Tools = TypeVar("Tools")
T = TypeVar("T")


class _Nothing(Generic[T]):
    """It has no instances."""


# mypy looks at an argument with a function in its type last, when the agent has settled `T`.
# It would otherwise take a literal for a plain `dict`, and find no `T` that fits both.
Given: TypeAlias = T | _Nothing[Callable[[], T]] | None


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


class Agent(Generic[Variables, Tools]):
    def __init__(self, files: Files, roster: Roster, variant: str | None) -> None:
        self.bundle: Json = files.bundle
        """Its `bundle.json`."""
        self.id: str = self.bundle["agent"]
        self.language: str = self.bundle["language"]
        self.digest: str = self.bundle["digest"]
        self.model: str | None = self.bundle.get("api_model")
        self._bodies, self._roster, self._variant = files.bodies, roster, variant
        self._marks = {
            "gen_ai.prompt.name": self.id,
            "gen_ai.prompt.version": self.digest,
            "katalog.language": self.language,
        }
        variables = self.bundle.get("variables", {})
        self._defaults = {key: it["default"] for key, it in variables.items() if "default" in it}
        start = self.bundle.get("cache_end", len(self.bundle["prompt"].encode()))
        self._cached: str = self.bundle["prompt"].encode()[:start].decode()
        places = {name: it["places"] for name, it in variables.items()}
        self._rest = Template(self.bundle["prompt"], places, start)
        messages = self.bundle.get("messages", [])
        self._messages = [Template(it["text"], it.get("places", {})) for it in messages]
        used = self._rest.names.union(*(it.names for it in self._messages))
        self._required = used - self._defaults.keys()
        self._names = set(variables)

    def prompt(self, /, **variables: str) -> str:
        return self._cached + self._rest.fill(self._values(variables))

    def messages(self, /, **variables: str) -> list[Message]:
        """The example turns, which go between the prompt and the conversation."""
        values = self._values(variables)
        pairs = zip(self.bundle.get("messages", []), self._messages, strict=True)
        return [{"role": it["role"], "content": text.fill(values)} for it, text in pairs]

    def request(self, format: Format, /, **variables: str) -> dict[str, Any]:
        """The request body that katalog has built. It lacks only the conversation."""
        if format not in self._bodies:
            hint = "add it to `formats` in katalog.yaml"
            raise UsageError(f"{self.id} has no request body in the format {format!r}: {hint}")
        values = self._values(variables)
        texts = {it.text: it.fill(values) for it in [*self._messages, self._rest] if it.names}
        if self._rest.names:
            texts[self.bundle["prompt"]] = self._cached + texts[self._rest.text]
        body: Json = _copy(self._bodies[format], texts)
        return body

    def answer(self, tool: str, arguments: Mapping[str, object]) -> str:
        """Answers a call of one of katalog's own tools, and raises for any other."""
        own = [it["name"] for it in self.bundle["tools"] if it["name"] in _reading.TOOLS]
        if tool not in own:
            raise unknown(f"katalog answers no call of {self.id} to", tool, own)
        answer = _reading.answer(self.bundle, tool, arguments)
        _tracing.note_read(self._marks, tool, answer)
        return answer.text

    def output(self, text: str) -> Any:  # noqa: ANN401
        """The model's last words, which are JSON if the agent has an output schema."""
        return json.loads(text) if "output_schema" in self.bundle else text

    @cached_property
    def handoffs(self) -> Mapping[str, Agent[Any, Any]]:
        """The agent that takes over, by the name of each tool for a hand-off."""
        return {
            it["name"]: self._roster.target(it, self.language, self._variant)
            for it in self.bundle.get("handoff_tools", [])
        }

    def traced(self) -> AbstractContextManager[None]:
        """Marks the spans that start inside this block as this bundle's."""
        return _tracing.marking(self._marks)

    def _values(self, variables: Mapping[str, object]) -> Mapping[str, str]:
        values = dict(self._defaults)
        for name, value in variables.items():
            if name not in self._names:
                raise unknown(f"{self.id} has no variable", name, self._names)
            if not isinstance(value, str):
                raise UsageError(f"the variable {name!r} must be a string")
            values[name] = value
        if not values.keys() >= self._required:
            missing = sorted(self._required - values.keys())
            raise UsageError(f"{self.id} needs a value for {', '.join(missing)}")
        _tracing.mark(self._marks)
        return values


class Roster:
    """The agents of one build."""

    def __init__(self, files: list[Files]) -> None:
        self.files = files
        self._by_id: dict[str, dict[str, Files]] = {}
        self._variants: dict[str, dict[str, str]] = {}
        self._within: dict[str, list[str]] = {}
        self._made: dict[tuple[str, str | None], Agent[Any, Any]] = {}
        self._asked: dict[tuple[str, str | None, str | None], Agent[Any, Any]] = {}
        for own in files:
            self._by_id.setdefault(own.bundle["agent"], {})[own.bundle["language"]] = own
            if variant := own.bundle.get("variant"):
                self._variants.setdefault(variant["name"], {})[variant["of"]] = own.bundle["agent"]
                self._within.setdefault(variant["name"], []).extend(variant.get("within", []))

    def agent(self, id: str, language: str | None, variant: str | None) -> Agent[Any, Any]:
        if known := self._asked.get((id, language, variant)):
            return known
        if variant is not None and variant not in self._variants:
            raise unknown("this build has no variant", variant, self._variants)
        own = self._languages(id, variant)
        about = next(iter(own.values())).bundle
        name, stated = about["agent"], about.get("variant")
        if variant and stated and name == id and stated["name"] != variant:
            raise UsageError(f"{name} is a variant itself, so ask for one of {stated['of']}")
        if language is None and len(own) > 1:
            raise UsageError(f"{name} has several languages, so name one of {', '.join(own)}")
        chosen = _near(language, own) if language else next(iter(own))
        if chosen is None:
            raise unknown(f"{name} has no bundle in", language, own)
        agent = self._agent(own[chosen], variant)
        # A language may come from a user, so only the build's own are remembered.
        if language in (None, chosen):
            self._asked[id, language, variant] = agent
        return agent

    def target(self, handoff: Json, language: str, variant: str | None) -> Agent[Any, Any]:
        own = self._languages(handoff["agent"], variant)
        chosen = _near(language, own) or _near(handoff.get("language", language), own)
        return self._agent(own[chosen or min(own)], variant)

    def _languages(self, id: str, variant: str | None) -> dict[str, Files]:
        names = [variant, *self._within.get(variant, [])] if variant else []
        id = next((ids[id] for it in names if id in (ids := self._variants.get(it, {}))), id)
        if id not in self._by_id:
            raise unknown("this build has no agent", id, self._by_id)
        return self._by_id[id]

    def _agent(self, files: Files, variant: str | None) -> Agent[Any, Any]:
        # A variant that is asked for by its own id hands off within that variant too.
        variant = variant or files.bundle.get("variant", {}).get("name")
        key = (files.bundle["digest"], variant)
        return self._made.get(key) or self._made.setdefault(key, Agent(files, self, variant))


def _near(language: str, own: Iterable[str]) -> str | None:
    """A bundle in `de` serves `de-AT` too."""
    tag = language.lower().replace("_", "-")
    by_tag = {it.lower(): it for it in own}
    return by_tag.get(tag) or by_tag.get(tag.partition("-")[0])


def _copy(value: Any, texts: Mapping[str, str]) -> Any:  # noqa: ANN401
    if isinstance(value, dict):
        return {key: _copy(it, texts) for key, it in value.items()}
    if isinstance(value, list):
        return [_copy(it, texts) for it in value]
    return texts.get(value, value) if isinstance(value, str) else value
