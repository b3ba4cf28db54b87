"""Runs the commands of docs/getting-started.md, against a model that follows a script."""

import os
import re
import subprocess
import sys
from pathlib import Path

from project import KATALOG, REPOSITORY
from provider import Provider, anthropic_call, anthropic_text


def test_from_nothing_to_a_site_and_an_agent(tmp_path: Path, provider: Provider) -> None:
    guide = (REPOSITORY / "docs" / "getting-started.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    # `run` has installed both packages.
    copy = f"cp {REPOSITORY}/docs/examples/agent.py .\n: pip install"
    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    variables = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{Path(KATALOG).parent}:{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"),
        "SITE": str(tmp_path / "published"),
    }
    provider.replies = [anthropic_call("read_context", {"name": "hours"}), anthropic_text("No.")]

    command = ["bash", "-ec", script.replace("pip install", copy)]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert re.findall(r"```text\n(.*?)```", guide, re.DOTALL)[0] in done.stdout
    assert done.stdout.endswith("No.\n")
    assert "nine to six" in provider.requests[1][1]["messages"][-1]["content"][0]["content"]
    assert "nine to six" in (tmp_path / "published/en/context/hours.html").read_text("utf-8")
