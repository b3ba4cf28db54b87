"""Each provider's own SDK takes every body as it is, and sends it on unchanged."""

from collections.abc import Iterable

import pytest
from anthropic import Anthropic
from anthropic.types.beta import BetaContextManagementConfigParam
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
COMPACTION = TypeAdapter(BetaContextManagementConfigParam)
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
        # The SDK has dropped its arguments for sampling, which the older models still take.
        sampling = {key: body.pop(key) for key in ["temperature", "top_p", "top_k"] if key in body}
        stable = {key: body[key] for key in body if key != "context_management"}
        assert_unchanged(MESSAGES.validate_python(stable), stable)
        beta = body.get("context_management", {})
        assert_unchanged(COMPACTION.validate_python(beta), beta)
        provider.replies = [anthropic_text("No.")]
        # Only compaction needs the beta.
        messages = client.beta.messages if "context_management" in body else client.messages
        assert messages.create(**body, extra_body=sampling).stop_reason == "end_turn"
        assert provider.requests.pop()[1] == body | sampling


def test_openai_responses(example: Project, provider: Provider) -> None:
    client = OpenAI()
    for folder in example.bundle_folders():
        body = read_json(folder / "openai.json")
        body.setdefault("input", []).append(QUESTION)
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
        flat = {**body, **body.get("generationConfig", {})}
        flat.pop("generationConfig", None)
        config = GenerateContentConfig.model_validate(flat)
        assert config.model_dump(by_alias=True, exclude_none=True) == flat
        provider.replies = [gemini_text("No.")]
        reply = client.models.generate_content(model=model, contents="Can I?", config=config)
        assert reply.text == "No."
        path, sent = provider.requests.pop()
        assert path.endswith(f"/models/{model}:generateContent")
        ours = {key: sent[key] for key in body}
        assert (
            GenerateContentConfig.model_validate(ours.pop("generationConfig", {}) | ours) == config
        )


def test_count_sends_what_the_sdks_would(
    example: Project, provider: Provider, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", provider.url)
    monkeypatch.setenv("GEMINI_API_KEY", "none")
    provider.replies = [{"input_tokens": 900, "totalTokens": 900}] * 12
    example.run("count", "claude", "gpt", "gemini", "support")
    (example.root / "katalog.counts.json").unlink()
    *to_openai, to_anthropic, to_google = sent = list(provider.requests)
    assert len(sent) == 6
    for path, body in to_openai:
        OpenAI().responses.input_tokens.count(**body)
        assert provider.requests.pop() == (path, body)
    Anthropic().messages.count_tokens(**to_anthropic[1])
    assert provider.requests.pop() == to_anthropic
    assert to_google[0] == "/v1beta/models/gemini-3.5-flash:countTokens"
