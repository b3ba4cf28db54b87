"""Marks OpenTelemetry's spans with the bundle that is at work. No mark holds a text."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ._reading import Answer

Marks = Mapping[str, str]

# A model may ask for anything, so only what looks like a name is recorded.
NAME = re.compile(r"[\w./-]{1,100}")

_marks: ContextVar[Marks | None] = ContextVar("katalog_marks", default=None)
_stamped: list[object] = []


def _api() -> Any:  # noqa: ANN401
    """A program that has not imported OpenTelemetry has not set it up either."""
    return sys.modules.get("opentelemetry.trace")


def mark(marks: Marks) -> None:
    if trace := _api():
        trace.get_current_span().set_attributes(marks)


@contextmanager
def marking(marks: Marks) -> Iterator[None]:
    """Marks each span that starts meanwhile, whoever its parent is."""
    provider = _api() and _api().get_tracer_provider()
    if provider not in _stamped and hasattr(provider, "add_span_processor"):
        _stamped.append(provider)
        provider.add_span_processor(_processor())
    earlier = _marks.get()
    _marks.set(marks)
    try:
        yield
    finally:
        # A stream may end in another context than it began in, where a token is of no use.
        _marks.set(earlier)


def note_read(marks: Marks, tool: str, answer: Answer) -> None:
    key = "katalog.context.name" if tool == "read_context" else "katalog.skill.name"
    read = {key: answer.name} if answer.name else {}
    if tool == "read_context" and NAME.fullmatch(answer.missing or ""):
        read = {"katalog.context.missing": answer.missing or ""}
    if read and (trace := _api()):
        attributes = {**marks, **read}
        trace.get_tracer("katalog_runtime").start_span("katalog.read", attributes=attributes).end()


def _processor() -> object:
    from opentelemetry.sdk.trace import Span, SpanProcessor

    class Stamp(SpanProcessor):
        def on_start(self, span: Span, parent_context: object = None) -> None:
            span.set_attributes(_marks.get() or {})

    return Stamp()
