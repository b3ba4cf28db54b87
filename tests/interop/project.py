"""A katalog project in a temporary folder, and the binary run in it."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KATALOG = os.environ["KATALOG"]
REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Project:
    root: Path

    def write(self, path: str, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            [KATALOG, *arguments], cwd=self.root, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def bundle_folder(self, agent: str, language: str) -> Path:
        return self.root / "dist" / "bundles" / agent / language

    def bundle_folders(self) -> list[Path]:
        bundles = self.root / "dist" / "bundles"
        index = read_json(bundles / "index.json")
        assert index["bundles"]
        return [(bundles / entry["path"]).parent for entry in index["bundles"]]


def read_json(path: Path) -> Json:
    value: Json = json.loads(path.read_bytes())
    return value
