"""A stand-in for a provider's API on the loopback interface, and replies for it to give."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from uuid import uuid4

from project import Json


class Provider(HTTPServer):
    """Records each request, and answers it with the next of `replies`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies: list[Json] = []
        self.requests: list[tuple[str, Json]] = []
        self.betas: list[str] = []


class Handler(BaseHTTPRequestHandler):
    server: Provider

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, json.loads(body)))
        self.server.betas.append(self.headers.get("anthropic-beta", ""))
        reply = json.dumps(self.server.replies.pop(0)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


def anthropic_text(text: str) -> Json:
    return anthropic_message({"type": "text", "text": text}, "end_turn")


def anthropic_call(tool: str, arguments: Json) -> Json:
    call = {"type": "tool_use", "id": f"call_{uuid4().hex}", "name": tool, "input": arguments}
    return anthropic_message(call, "tool_use")


def anthropic_message(block: Json, stop_reason: str) -> Json:
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [block],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def openai_text(text: str) -> Json:
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return openai_response({"type": "message", "role": "assistant", "content": content})


def openai_call(tool: str, arguments: Json) -> Json:
    call = {"type": "function_call", "call_id": f"call_{uuid4().hex}", "name": tool}
    return openai_response({**call, "arguments": json.dumps(arguments)})


def openai_response(item: Json) -> Json:
    about = {"id": f"resp_{uuid4().hex}", "object": "response", "created_at": 1, "model": "mock"}
    details = {
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    usage = {"input_tokens": 20, "output_tokens": 5, "total_tokens": 25, **details}
    return about | {"usage": usage, "output": [{"id": uuid4().hex, "status": "completed", **item}]}


def chat_text(text: str) -> Json:
    message = {"role": "assistant", "content": text}
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


def gemini_text(text: str) -> Json:
    return gemini_response({"text": text})


def gemini_call(tool: str, arguments: Json) -> Json:
    return gemini_response({"functionCall": {"name": tool, "args": arguments}})


def gemini_response(part: Json) -> Json:
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 7, "totalTokenCount": 37}
    return {"candidates": [candidate], "usageMetadata": usage}
