"""What the library raises."""

from collections.abc import Iterable


class KatalogError(Exception):
    """The base of both errors."""


class LoadError(KatalogError):
    """The bundles cannot be read, or are not all of one build."""


class UsageError(KatalogError, ValueError):
    """The caller has named something that the bundles lack, or has left out what they need."""


def unknown(what: str, name: object, known: Iterable[str]) -> UsageError:
    return UsageError(f"{what} {name!r}; it has {', '.join(sorted(known)) or 'none'}")
