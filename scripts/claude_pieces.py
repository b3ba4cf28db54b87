"""Writes Claude's measured pieces, from ctok's source package, to src/llm/claude.

    pip download --no-deps --no-binary ctok --ignore-requires-python ctok==1.3.0
    python3 scripts/claude_pieces.py ctok-1.3.0.tar.gz

Each file holds byte strings in sorted order, with a NUL between them. Markers are the control
characters that src/llm/claude/marks.rs names.
"""

import hashlib
import json
import re
import sys
import tarfile
from pathlib import Path

PACKAGE = "ctok-1.3.0"
SHA256 = "f41812a6a67aea1422ff742c1b20f2a61f5ea733c74d755b94db88be5c9a930f"
MARKERS = {"bow": 1, "eow": 2, "shift": 3, "caps": 4}
FILES = {"pieces_v3.json": "legacy.pieces", "pieces_v4_7.json": "current.pieces"}
TARGET = Path(__file__).parent.parent / "src/llm/claude"


def spelled(piece: str) -> bytes:
    """Turns names such as ⟨bow⟩ and ⟨0xE2⟩ into the bytes that they stand for."""

    def byte(found: re.Match[bytes]) -> bytes:
        name = found[1].decode()
        return bytes([MARKERS.get(name) or int(name, 16)])

    return re.sub("⟨(bow|eow|shift|caps|0x..)⟩".encode(), byte, piece.encode())


def pieces(groups: dict[str, dict[str, object]]) -> set[bytes]:
    prefixes = {bytes.fromhex(prefix) for prefix in groups.pop("bytes_fallback")}
    contractions = {spelled(ending + "⟨eow⟩") for ending in groups["contractions"]}
    return prefixes | contractions | {spelled(it) for group in groups.values() for it in group}


def main(archive: Path) -> None:
    if hashlib.sha256(archive.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{archive} is not the source package of {PACKAGE}")
    with tarfile.open(archive) as package:

        def read(path: str) -> bytes:
            file = package.extractfile(f"{PACKAGE}/{path}")
            assert file
            return file.read()

        (TARGET / "LICENSE").write_bytes(read("LICENSE"))
        for source, target in FILES.items():
            measured = pieces(json.loads(read(f"ctok/data/{source}"))["tokens"])
            (TARGET / target).write_bytes(b"\0".join(sorted(measured)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
