"""Runs the agents that katalog builds."""

from ._agent import Agent, Format, Message
from ._catalog import Catalog
from ._conversation import Conversation
from ._errors import KatalogError, LoadError, UsageError

__all__ = [
    "Agent",
    "Catalog",
    "Conversation",
    "Format",
    "KatalogError",
    "LoadError",
    "Message",
    "UsageError",
]
