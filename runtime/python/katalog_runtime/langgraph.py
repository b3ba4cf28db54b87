"""A graph for LangGraph, with one node for each agent and one for its tools."""

from collections.abc import Callable, Sequence
from typing import Any, NotRequired

from langchain.chat_models import BaseChatModel, init_chat_model
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, SystemMessage
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.tools import StructuredTool
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Checkpointer

from ._agent import Agent, Given, Tools, Variables
from ._build import Json
from ._conversation import Conversation, Member, Setup

PREFIXES = {
    "openai": "openai:",
    "openai-chat": "openai:",
    "anthropic": "anthropic:",
    "gemini": "google_genai:",
}


class State(MessagesState):
    structured_response: NotRequired[Any]
    """The last answer as data, if its agent has an output schema."""


def create_agent(
    agent: Agent[Variables, Tools],
    *,
    variables: Given[Variables] = None,
    tools: Given[Tools] = None,
    model: Callable[[Member], BaseChatModel | None] = lambda _: None,
    checkpointer: Checkpointer = None,
) -> CompiledStateGraph[State, None, Any, State]:
    """`model` may give the model for an agent, as is needed for one at a cloud or a gateway."""
    conversation = Conversation(agent, variables=variables, tools=tools)
    names = {it: f"{it.id} ({it.language})" for it in conversation.agents}

    def next_agent(state: State) -> str:
        return names[_active(conversation, state["messages"])[0]]

    graph = StateGraph(State)
    graph.add_conditional_edges(START, next_agent, list(names.values()))
    for member, name in names.items():
        setup, of_tools = Setup(conversation, member), f"tools of {name}"
        graph.add_node(name, _model_node(conversation, setup, model(member)))
        graph.add_node(of_tools, ToolNode([_tool(conversation, member, it) for it in setup.tools]))
        graph.add_conditional_edges(name, _has_calls, {True: of_tools, False: END})
        targets = {name, *(names[it] for it in member.handoffs.values())}
        graph.add_conditional_edges(of_tools, next_agent, sorted(targets))
    return graph.compile(checkpointer, name=agent.id)


def _active(conversation: Conversation, messages: Sequence[AnyMessage]) -> tuple[Member, int]:
    calls = (getattr(message, "tool_calls", []) for message in messages)
    return conversation.active([it["name"] for it in own] for own in calls)


def _has_calls(state: State) -> bool:
    return bool(getattr(state["messages"][-1], "tool_calls", None))


def _tool(conversation: Conversation, agent: Member, spec: Json) -> StructuredTool:
    def call(**arguments: object) -> str:
        return conversation.call(agent, spec["name"], arguments)

    async def acall(**arguments: object) -> str:
        return await conversation.acall(agent, spec["name"], arguments)

    return StructuredTool(
        name=spec["name"],
        description=spec["description"],
        args_schema=spec["parameters"],
        func=call,
        coroutine=acall,
    )


def _model_node(
    conversation: Conversation, setup: Setup, model: BaseChatModel | None
) -> Runnable[State, Json]:
    bound, agent = _bound(setup, model or _default_model(setup)), setup.agent
    content: Any = setup.blocks("text") if setup.cache_mark else setup.prompt
    opening: list[Any] = [*([SystemMessage(content)] if content else []), *setup.examples]

    def sent(state: State) -> list[Any]:
        messages = state["messages"]
        _, since = _active(conversation, messages)
        return [*opening, *map(_plain, messages[:since]), *messages[since:]]

    def update(reply: AIMessage) -> Json:
        is_data = setup.output_schema and not reply.tool_calls
        data = {"structured_response": agent.output(reply.text)} if is_data else {}
        return {"messages": [reply], **data}

    def call(state: State, config: RunnableConfig) -> Json:
        with agent.traced():
            return update(bound.invoke(sent(state), config))

    async def acall(state: State, config: RunnableConfig) -> Json:
        with agent.traced():
            return update(await bound.ainvoke(sent(state), config))

    return RunnableLambda(call, acall)


def _default_model(setup: Setup) -> BaseChatModel:
    keys: Json = {}
    if setup.format.startswith("openai"):
        keys["use_responses_api"] = setup.format == "openai"
    model: BaseChatModel = init_chat_model(setup.model_name(PREFIXES), **keys)
    return model


def _bound(setup: Setup, model: BaseChatModel) -> Runnable[Any, AIMessage]:
    keys: Json = {"extra_body": setup.settings, "extra_headers": setup.headers}
    if setup.format == "anthropic":
        keys["max_tokens"] = setup.settings["max_tokens"]
    if setup.format == "gemini":
        keys = {"http_options": {"extra_body": setup.settings}}
    tools = [{"type": "function", "function": it} for it in setup.tools]
    return (model.bind_tools(tools) if tools else model).bind(**keys)


def _plain(message: BaseMessage) -> BaseMessage:
    """Another agent's reasoning is bound to that agent's model and prompt."""
    if not isinstance(message, AIMessage):
        return message
    return AIMessage(message.text, tool_calls=message.tool_calls)
