"""Reads one build whole, and refuses one whose files do not belong together."""

import hashlib
import json
import urllib.request
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from ._errors import LoadError

Json = dict[str, Any]
Read = Callable[[str], bytes]

SCHEMA = 1
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Files:
    """The files of one bundle."""

    bundle: Json
    bodies: Mapping[str, Json]


def reader(source: str | Path, headers: Mapping[str, str]) -> Read:
    if not str(source).startswith(("http://", "https://")):
        folder = Path(source).absolute()
        return lambda path: (folder / path).read_bytes()
    base = urlsplit(str(source))

    def fetch(path: str) -> bytes:
        url = base._replace(path=f"{base.path.rstrip('/')}/{quote(path)}").geturl()
        request = urllib.request.Request(url, headers={"Cache-Control": "no-cache"})
        # A redirect must not take a token to another host.
        for name, value in headers.items():
            request.add_unredirected_header(name, value)
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read())

    return fetch


def read_index(read: Read) -> Json:
    return _parsed("index.json", read("index.json"))


def read_bundles(read: Read, index: Json, known: Mapping[str, Files]) -> list[Files]:
    """`known` has the bundles that need not be read again, by their digests."""
    formats = index.get("formats") or []

    def one(entry: Json) -> Files:
        files = known.get(entry["digest"])
        is_known = files and files.bundle["version"] == entry["version"]
        return files if files and is_known and set(formats) <= set(files.bodies) else new(entry)

    def new(entry: Json) -> Files:
        path: str = entry["path"]
        _require(".." not in path.split("/") and not path.startswith("/"), path)
        bundle = _parsed(path, read(path))
        _require(bundle["digest"] == entry["digest"], path)
        hashes, folder = bundle.get("files", {}), path.removesuffix("bundle.json")
        texts = [(it["content"], it["sha256"]) for it in bundle["context"] if "content" in it]
        texts += [(bundle["prompt"], hashes["prompt.md"])] if hashes else []
        _require(all(_hash(text.encode()) == stated for text, stated in texts), path)
        names = [name for name in hashes or [f"{it}.json" for it in formats] if name != "prompt.md"]
        bodies = {}
        for name in names:
            # A checkout may have given the file other line ends.
            body = read(folder + name).replace(b"\r\n", b"\n")
            _require(not hashes or _hash(body) == hashes[name], folder + name)
            bodies[name.removesuffix(".json")] = json.loads(body)
            # A bundle of katalog 0.1 states no hashes, so only its prompt tells.
            _require(bool(hashes) or _holds(body, bundle), folder + name)
        return Files(bundle, bodies)

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(one, index["bundles"]))


def _parsed(path: str, data: bytes) -> Json:
    parsed: Json = json.loads(data)
    if parsed["schema"] != SCHEMA:
        raise LoadError(f"{path} has schema {parsed['schema']}: upgrade katalog-runtime")
    return parsed


def _holds(body: bytes, bundle: Json) -> bool:
    prompt, end = bundle["prompt"].encode(), bundle.get("cache_end")
    blocks = (prompt[:end], prompt[end:]) if end else (prompt,)
    return all(json.dumps(it.decode(), ensure_ascii=False)[1:-1].encode() in body for it in blocks)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _require(is_intact: bool, path: str) -> None:
    if not is_intact:
        raise LoadError(f"{path} was edited, or is of another build than index.json")
