"""An agent for Pydantic AI. At a hand-off, it changes its model, its prompt and its tools."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import pydantic_ai as ai
from pydantic_ai.capabilities import AbstractCapability, SelectModel
from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import Model, ModelRequestContext
from pydantic_ai.output import OutputObjectDefinition

from ._agent import Agent, Given, Tools, Variables
from ._build import Json
from ._conversation import Conversation, Member, Setup
from ._errors import UsageError

PREFIXES = {
    "openai": "openai-responses:",
    "openai-chat": "openai-chat:",
    "anthropic": "anthropic:",
    "gemini": "google:",
}


def create_agent(
    agent: Agent[Variables, Tools],
    *,
    variables: Given[Variables] = None,
    tools: Given[Tools] = None,
    model: Callable[[Member], Model | str | None] = lambda _: None,
) -> ai.Agent[Any, Any]:
    """`model` may give the model for an agent, as is needed for one at a cloud or a gateway."""
    conversation = Conversation(agent, variables=variables, tools=tools)
    turns = _Turns(conversation, {it: Setup(conversation, it) for it in conversation.agents})
    models = {it: model(it) or own.model_name(PREFIXES) for it, own in turns.setups.items()}
    settings = {it: _settings(own) for it, own in turns.setups.items()}
    toolsets = {it: _toolset(conversation, own) for it, own in turns.setups.items()}

    def output(context: ai.RunContext[Any], text: str) -> object:
        try:
            return turns.active(context.messages)[0].output(text)
        except ValueError as error:
            raise ai.ModelRetry("Answer in JSON.") from error

    has_schema = any(it.output_schema for it in turns.setups.values())
    return ai.Agent(
        name=agent.id,
        output_type=ai.TextOutput(output) if has_schema else str,
        toolsets=[lambda context: toolsets[turns.active(context.messages)[0]]],
        model_settings=lambda context: settings[turns.active(context.messages)[0]],
        capabilities=[turns, SelectModel(lambda it: models[turns.active(it.messages)[0]])],
    )


def _toolset(conversation: Conversation, setup: Setup) -> ai.FunctionToolset[Any]:
    def tool(spec: Json) -> ai.Tool[Any]:
        async def call(**arguments: object) -> str:
            return await conversation.acall(setup.agent, spec["name"], arguments)

        name, about, is_strict = spec["name"], spec["description"], spec.get("strict", False)
        return ai.Tool.from_schema(call, name, about, spec["parameters"], strict=is_strict)

    return ai.FunctionToolset([tool(it) for it in setup.tools])


def _settings(setup: Setup) -> ai.ModelSettings:
    settings: Json = {"extra_body": setup.settings, "extra_headers": setup.headers}
    if setup.format == "anthropic":
        # Pydantic AI decides by this whether to stream.
        settings["max_tokens"] = setup.settings["max_tokens"]
    if setup.cache_mark:
        settings["cache"] = {"messages": False}
    if setup.format == "gemini":
        # Pydantic AI passes no keys on to Gemini, so they go under its own names.
        settings = dict(setup.agent.bundle.get("parameters", {}))
        if "extra" in settings:
            raise UsageError(f"Pydantic AI cannot send the `extra` of {setup.agent.id} to Gemini")
        settings |= {"stop_sequences": settings.pop("stop")} if "stop" in settings else {}
        thinking = setup.settings.get("generationConfig", {}).get("thinkingConfig")
        settings |= {"google_thinking_config": thinking} if thinking else {}
    return cast(ai.ModelSettings, settings)


@dataclass
class _Turns(AbstractCapability[Any]):
    """Gives each request the prompt of the agent whose turn it is."""

    conversation: Conversation
    setups: dict[Member, Setup]

    def active(self, messages: Sequence[ai.ModelMessage]) -> tuple[Member, int]:
        return self.conversation.active(
            [it.tool_name for it in message.parts if isinstance(it, ai.ToolCallPart)]
            for message in messages
        )

    async def wrap_model_request(
        self,
        ctx: ai.RunContext[Any],
        *,
        request_context: ModelRequestContext,
        handler: Callable[[ModelRequestContext], Awaitable[ai.ModelResponse]],
    ) -> ai.ModelResponse:
        agent, _ = self.active(ctx.messages)
        agent.prompt(**self.conversation.values(agent))
        with agent.traced():
            return await handler(request_context)

    async def before_model_request(
        self, ctx: ai.RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        agent, since = self.active(request_context.messages)
        setup, own = self.setups[agent], request_context.model_request_parameters
        texts = [setup.cached, setup.rest] if setup.cache_mark else [setup.prompt]
        parts = [InstructionPart(it, dynamic=at > 0) for at, it in enumerate(texts) if it]
        own = replace(own, instruction_parts=parts + (own.instruction_parts or []))
        if setup.output_schema:
            schema = OutputObjectDefinition(setup.output_schema, name="answer")
            own = replace(own, output_mode="native", output_object=schema)
        examples: list[ai.ModelMessage] = [
            ai.ModelRequest([ai.UserPromptPart(it["content"])])
            if it["role"] == "user"
            else ai.ModelResponse([ai.TextPart(it["content"])])
            for it in setup.examples
        ]
        messages = request_context.messages
        messages = [*examples, *map(_without_thinking, messages[:since]), *messages[since:]]
        return replace(request_context, messages=messages, model_request_parameters=own)


def _without_thinking(message: ai.ModelMessage) -> ai.ModelMessage:
    """Another agent's thinking is bound to that agent's model and prompt."""
    if isinstance(message, ai.ModelRequest):
        return message
    parts = [it for it in message.parts if not isinstance(it, ai.ThinkingPart)]
    return replace(message, parts=parts)
