"""The agents of the newest build that could be read whole."""

import logging
import os
import threading
import weakref
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import urlsplit

from ._agent import Agent, Roster
from ._build import Json, read_bundles, read_index, reader
from ._errors import LoadError

log = logging.getLogger("katalog_runtime")


class Catalog:
    """Reads the bundles at `source`, a folder or a URL, and again every `refresh` seconds."""

    def __init__(
        self,
        source: str | Path,
        *,
        headers: Mapping[str, str] | None = None,
        refresh: float | None = 60,
    ) -> None:
        self._read = reader(source, headers or {})
        self._index: Json = {}
        self._roster = Roster([])
        self._seconds = refresh
        self._is_closed = False
        self._lock = threading.Lock()
        self.error: LoadError | None = None
        """Why the last refresh in the background has failed."""
        self.refresh()
        self._start()
        _open.add(self)

    def agent(
        self, id: str, *, language: str | None = None, variant: str | None = None
    ) -> Agent[Any, Any]:
        """The agent stays as it is, with all that it hands off to, whatever is deployed later."""
        return self._roster.agent(id, language, variant)

    def refresh(self) -> None:
        """Reads the newest build now. If that fails, it raises, and the last one stays in use."""
        with self._lock:
            try:
                index = read_index(self._read)
                if index != self._index:
                    known = {it.bundle["digest"]: it for it in self._roster.files}
                    self._roster = Roster(read_bundles(self._read, index, known))
                    self._index = index
            except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
                where = urlsplit(error.url).path + ": " if isinstance(error, HTTPError) else ""
                why = f"{where}{type(error).__name__}: {error}"
                raise LoadError(f"the bundles cannot be read: {why}") from error

    def close(self) -> None:
        """Ends the refreshing."""
        self._is_closed = True
        self._stop.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._lock, self._stop = threading.Lock(), threading.Event()
        if self._seconds and not self._is_closed:
            # The thread must not keep a catalogue alive that nobody else has.
            arguments = (weakref.ref(self), self._stop, self._seconds)
            threading.Thread(target=_watch, args=arguments, name="katalog", daemon=True).start()


def _watch(own: weakref.ref[Catalog], stop: threading.Event, seconds: float) -> None:
    while not stop.wait(seconds) and (catalog := own()):
        try:
            catalog.refresh()
            catalog.error = None
        except LoadError as error:
            if str(error) != str(catalog.error):
                log.warning("%s; the last good bundles stay in use", error)
            catalog.error = error
        del catalog


def _restart() -> None:
    for catalog in _open:
        catalog._start()


_open: weakref.WeakSet[Catalog] = weakref.WeakSet()
# A server that forks its workers leaves them without the parent's threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restart)
