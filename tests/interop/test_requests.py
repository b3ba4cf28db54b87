"""Each provider's own SDK takes every body as it is, and sends it on unchanged."""

from collections.abc import Iterable

import pytest
from anthropic import Anthropic
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google import genai
from google.genai.types import GenerateContentConfig, HttpOptions
from openai import OpenAI
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter, ValidationError

from project import Json, Project, read_json
from provider import Provider, anthropic_text, chat_text, gemini_text, openai_text

QUESTION = {"role": "user", "content": "Can I return a helmet?"}

MESSAGES = TypeAdapter(MessageCreateParamsNonStreaming)
RESPONSES = TypeAdapter(ResponseCreateParamsNonStreaming)
CHAT = TypeAdapter(CompletionCreateParamsNonStreaming)


def consumed(value: object) -> object:
    """Pydantic checks the items of an `Iterable` only as they are read."""
    if isinstance(value, dict):
        return {key: consumed(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [consumed(item) for item in value]
    return value


def assert_unchanged(validated: object, body: Json) -> None:
    """Validation drops the keys that the SDK's types don't have."""
    assert consumed(validated) == body


def test_a_wrong_body_would_be_noticed(example: Project) -> None:
    body = read_json(example.bundle_folder("support", "en") / "anthropic.json")
    body["messages"] = [QUESTION]
    stray = {**body, "instructions": "Be brief."}
    with pytest.raises(AssertionError):
        assert_unchanged(MESSAGES.validate_python(stray), stray)
    del body["tools"][0]["input_schema"]
    with pytest.raises(ValidationError):
        assert_unchanged(MESSAGES.validate_python(body), body)


def test_anthropic(example: Project, provider: Provider) -> None:
    client = Anthropic()
    for folder in example.bundle_folders():
        body: Json = read_json(folder / "anthropic.json") | {"messages": [QUESTION]}
        assert_unchanged(MESSAGES.validate_python(body), body)
        provider.replies = [anthropic_text("No.")]
        assert client.messages.create(**body).stop_reason == "end_turn"
        assert provider.requests.pop() == ("/v1/messages", body)


def test_openai_responses(example: Project, provider: Provider) -> None:
    client = OpenAI()
    for folder in example.bundle_folders():
        body: Json = read_json(folder / "openai.json") | {"input": QUESTION["content"]}
        assert_unchanged(RESPONSES.validate_python(body), body)
        provider.replies = [openai_text("No.")]
        assert client.responses.create(**body).output_text == "No."
        assert provider.requests.pop() == ("/responses", body)


def test_openai_chat(example: Project, provider: Provider) -> None:
    client = OpenAI()
    for folder in example.bundle_folders():
        body = read_json(folder / "openai-chat.json")
        body["messages"].append(QUESTION)
        assert_unchanged(CHAT.validate_python(body), body)
        provider.replies = [chat_text("No.")]
        # Unlike `create`, `parse` refuses a tool that is not strict.
        assert client.chat.completions.parse(**body).choices[0].message.content == "No."
        path, sent = provider.requests.pop()
        assert (path, sent) == ("/chat/completions", body | {"stream": False})


def test_gemini(example: Project, provider: Provider) -> None:
    options = HttpOptions(base_url=provider.url)
    client = genai.Client(api_key="none", vertexai=False, http_options=options)
    for folder in example.bundle_folders():
        body = read_json(folder / "gemini.json")
        model = read_json(folder / "bundle.json")["api_model"]
        # Its types refuse unknown keys.
        config = GenerateContentConfig.model_validate(body)
        assert config.model_dump(by_alias=True, exclude_none=True) == body
        provider.replies = [gemini_text("No.")]
        reply = client.models.generate_content(model=model, contents="Can I?", config=config)
        assert reply.text == "No."
        path, sent = provider.requests.pop()
        assert path.endswith(f"/models/{model}:generateContent")
        ours = {key: sent[key] for key in body}
        assert GenerateContentConfig.model_validate(ours) == config
