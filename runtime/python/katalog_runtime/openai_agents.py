"""Agents for the OpenAI Agents SDK. Claude and Gemini need its extra `litellm`."""

import json
from collections.abc import AsyncIterator, Callable
from typing import Any

import agents

from ._agent import Agent, Given, Tools, Variables
from ._build import Json
from ._conversation import Conversation, Member, Setup

PREFIXES = {
    "openai": "",
    "openai-chat": "",
    "anthropic": "litellm/anthropic/",
    "gemini": "litellm/gemini/",
}


def create_agent(
    agent: Agent[Variables, Tools],
    *,
    variables: Given[Variables] = None,
    tools: Given[Tools] = None,
    model: Callable[[Member], agents.Model | None] = lambda _: None,
) -> agents.Agent[Any]:
    """`model` may give the model for an agent, as is needed for one at a cloud or a gateway."""
    conversation = Conversation(agent, variables=variables, tools=tools)
    made = {it: _agent(conversation, it, model(it)) for it in conversation.agents}
    for member, own in made.items():
        own.handoffs = [
            agents.handoff(
                made[member.handoffs[it["name"]]],
                tool_name_override=it["name"],
                tool_description_override=it["description"],
            )
            for it in member.bundle.get("handoff_tools", [])
        ]
    return made[agent]


def _agent(own: Conversation, agent: Member, model: agents.Model | None) -> agents.Agent[Any]:
    setup = Setup(own, agent)

    def tool(spec: Json) -> agents.FunctionTool:
        async def call(_: object, arguments: str) -> str:
            return await own.acall(agent, spec["name"], json.loads(arguments or "{}"))

        name, about, is_strict = spec["name"], spec["description"], spec.get("strict", False)
        return agents.FunctionTool(name, about, spec["parameters"], call, is_strict)

    return agents.Agent(
        name=agent.id,
        instructions=setup.prompt,
        model=_Model(setup, model or _default_model(setup)),
        model_settings=_settings(setup),
        tools=[tool(it) for it in setup.tools if it["name"] not in agent.handoffs],
        output_type=_Output(setup.output_schema) if setup.output_schema else None,
    )


def _default_model(setup: Setup) -> agents.Model:
    provider = agents.MultiProvider(
        openai_use_responses=setup.format == "openai",
        openai_prefix_mode="model_id",
        unknown_prefix_mode="model_id",
    )
    return provider.get_model(setup.model_name(PREFIXES))


def _settings(setup: Setup) -> agents.ModelSettings:
    settings, parameters = setup.settings, setup.agent.bundle.get("parameters", {})
    # The SDK has to know of a forced choice, since it lifts that after the first call.
    own = agents.ModelSettings(tool_choice=parameters.get("tool_choice") if setup.tools else None)
    own.extra_headers = setup.headers or None
    for key in ["tool_choice", "toolConfig"]:
        settings.pop(key, None)
    if setup.format != "anthropic":
        own.extra_body = settings
        return own
    # LiteLLM takes Anthropic's own keys only as arguments.
    own.max_tokens = settings.pop("max_tokens")
    own.temperature, own.top_p = settings.pop("temperature", None), settings.pop("top_p", None)
    own.parallel_tool_calls = parameters.get("parallel_tool_calls")
    mark = [{"location": "message", "index": 0}] if setup.cached else []
    own.extra_args = settings | {"cache_control_injection_points": mark}
    return own


class _Model(agents.Model):
    """Adds what an agent of the SDK has no place for: the cache mark and the example turns."""

    def __init__(self, setup: Setup, model: agents.Model) -> None:
        self._setup, self._model = setup, model

    async def get_response(self, *arguments: Any, **keys: Any) -> agents.ModelResponse:  # noqa: ANN401
        with self._setup.agent.traced():
            return await self._call(self._model.get_response, *arguments, **keys)  # type: ignore[no-any-return]

    async def stream_response(self, *arguments: Any, **keys: Any) -> AsyncIterator[Any]:  # noqa: ANN401
        with self._setup.agent.traced():
            async for event in self._call(self._model.stream_response, *arguments, **keys):
                yield event

    def _call(
        self,
        send: Callable[..., Any],
        system_instructions: str | None,
        input: str | list[Json],
        *arguments: object,
        **keys: object,
    ) -> Any:  # noqa: ANN401
        setup = self._setup
        items = [{"role": "user", "content": input}] if isinstance(input, str) else input
        # Another agent's reasoning is bound to that agent's model and prompt.
        calls = [at for at, it in enumerate(items) if it.get("name", "").startswith("transfer_to_")]
        since = max(calls, default=0)
        items = [it for at, it in enumerate(items) if at >= since or it.get("type") != "reasoning"]
        opening: list[Json] = []
        if setup.cache_mark and system_instructions == setup.prompt:
            system_instructions, blocks = None, setup.blocks("input_text")
            opening = [{"role": "system", "content": it["text"]} for it in blocks]
            if setup.format == "openai" and blocks:
                opening = [{"role": "developer", "content": blocks}]
        return send(system_instructions, [*opening, *setup.examples, *items], *arguments, **keys)


class _Output(agents.AgentOutputSchemaBase):
    def __init__(self, schema: Json) -> None:
        self._schema = schema

    def is_plain_text(self) -> bool:
        return False

    def name(self) -> str:
        return "answer"

    def json_schema(self) -> Json:
        return self._schema

    def is_strict_json_schema(self) -> bool:
        """The settings hold the format as katalog has built it, and replace this."""
        return False

    def validate_json(self, json_str: str) -> object:
        try:
            return json.loads(json_str)
        except ValueError as error:
            raise agents.ModelBehaviorError("the answer is not JSON") from error
