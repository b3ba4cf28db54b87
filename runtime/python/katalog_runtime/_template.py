"""A text whose variables are filled in one pass, at the places that its bundle names."""

import re
from collections.abc import Mapping

from ._build import Json

# A value must neither close the tag around a file nor open one.
TAG = re.compile(r"<(?=/?context-file)", re.IGNORECASE | re.ASCII)


class Template:
    def __init__(self, text: str, places: Mapping[str, list[Json]], start: int = 0) -> None:
        """It is the part of `text` from the byte `start` on."""
        data = text.encode()
        self.text = data[start:].decode()
        self._stretches: list[tuple[str, str]] = []
        spans = ((it["start"], it["end"], name) for name, own in places.items() for it in own)
        for begin, end, name in sorted(spans):
            self._stretches.append((data[start:begin].decode(), name))
            start = end
        self._end = data[start:].decode()
        self.names = {name for _, name in self._stretches}

    def fill(self, values: Mapping[str, str]) -> str:
        filled = (text + TAG.sub(r"<\\", values[name]) for text, name in self._stretches)
        return "".join(filled) + self._end
