"""The pipelines of `init --ci`, and the action: linted, and run with stand-ins for the hosts."""

import base64
import hashlib
import json
import os
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from project import KATALOG, REPOSITORY, Json, Project

# Each notes its arguments and the files that they name, and answers as the test says.
STAND_IN = """#!/bin/sh
echo "$(basename "$0") $*" >> "$CALLS"
for word; do file=${word#body@}; if [ -f "$file" ]; then cat "$file" >> "$CALLS"; fi; done
printf %s "$ANSWER"
"""
PIPELINES = {"github": ".github/workflows/katalog.yml", "gitlab": ".gitlab-ci.yml"}


class Runner:
    """A fresh `init` project in a subfolder of a repository, with one change in its last commit."""

    def __init__(self, folder: Path, host: str) -> None:
        self.host, self.top, self.temp = host, folder / "repository", folder / "temp"
        for made in [self.top, self.temp / "bin"]:
            made.mkdir(parents=True)
        for name in ["gh", "curl"]:
            (self.temp / "bin" / name).write_text(STAND_IN)
            (self.temp / "bin" / name).chmod(0o755)
        files = ["CALLS", "GITHUB_STEP_SUMMARY", "GITHUB_PATH", "GIT_CONFIG_GLOBAL"]
        self.variables = {name: str(self.temp / name) for name in files} | {
            "PATH": f"{self.temp / 'bin'}:{Path(KATALOG).parent}:{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "CI_PROJECT_DIR": str(self.top),
            "CI_PROJECT_URL": str(folder / "origin"),
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD^",
            "CI_SERVER_HOST": "gitlab.com",
            "TARGET": "staging",
        }
        for name in ["GITHUB_ACTOR", "GITLAB_USER_NAME", "GITLAB_USER_EMAIL", "GITLAB_TOKEN"]:
            self.variables[name] = "test"
        self.project = Project(self.top / "ai")
        self.prepare(
            "git config --global user.name Test; git config --global user.email t@example.org",
            "git init -q; git init -q --bare ../origin.git; git remote add origin ../origin.git",
            "git -C ../origin.git config receive.advertisePushOptions true",
            f"katalog init ai --ci {host}",
            """echo 'echo "ship $1 $(ls "$2" | xargs)" >> "$CALLS"' > ai/ship.sh""",
            "git add -A; git commit -qm Start",
            "echo 'Say thanks.' >> ai/context/tone.md; git commit -qam Thank",
        )
        self.pipeline: Json = yaml.safe_load((self.top / PIPELINES[host]).read_text())

    def shell(self, script: str, folder: str = ".", **variables: str) -> bool:
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=self.top / folder, env=self.variables | variables)
        return done.returncode == 0

    def prepare(self, *lines: str) -> None:
        assert self.shell("\n".join(lines))

    def steps(self, steps: list[Json], folder: str, **variables: str) -> bool:
        passed = True
        for step in steps:
            if "run" in step and (passed or "!cancelled()" in step.get("if", "")):
                passed &= self.shell(step["run"], folder, **variables)
        return passed

    def job(self, name: str, **variables: str) -> bool:
        if self.host == "github":
            folder = self.pipeline["defaults"]["run"]["working-directory"]
            return self.steps(self.pipeline["jobs"][name]["steps"], folder, **variables)
        jobs = ["build", "ship"] if name == "ship" else [name]
        return all(self.gitlab_job(it, **variables) for it in jobs)

    def gitlab_job(self, name: str, **variables: str) -> bool:
        script = self.pipeline["default"]["before_script"] + self.pipeline[name]["script"]
        return self.shell("\n".join(script), **self.pipeline["variables"] | variables)

    def calls(self) -> str:
        file = self.temp / "CALLS"
        return file.read_text() if file.exists() else ""


@pytest.fixture(params=list(PIPELINES))
def runner(request: pytest.FixtureRequest, tmp_path: Path) -> Runner:
    return Runner(tmp_path, request.param)


def test_the_hosts_would_take_it(runner: Runner) -> None:
    schema = f"{sys.executable} -m check_jsonschema --builtin-schema"
    assert runner.shell(
        "actionlint" if runner.host == "github" else f"{schema} gitlab-ci .gitlab-ci.yml"
    )
    assert runner.shell(f"{schema} github-actions {REPOSITORY / 'action.yml'}")


def test_a_change_gets_a_comment_even_if_it_fails(runner: Runner) -> None:
    assert runner.job("review")
    assert "+Say thanks." in runner.calls()
    runner.prepare("echo 'evals: [{name: tone, run: exit 1}]' >> ai/agents/assistant.yaml")
    assert not runner.job("review")
    assert "1 of 1 run failed" in runner.calls()


def test_a_merge_ships_and_a_promotion_is_pushed_for_review(runner: Runner) -> None:
    assert runner.job("ship")
    assert "ship staging assistant index.json" in runner.calls()
    assert runner.job("ship", TARGET="production")
    assert "ship production" not in runner.calls()
    assert runner.job("promote")
    assert runner.shell(
        "git -C ../origin.git ls-tree -r promote- | grep ai/releases/production/assistant"
    )


def test_the_job_promotes_one_file_rolls_back_and_withdraws(runner: Runner) -> None:
    runner.prepare(
        "katalog -C ai promote --all --to production; git add -A; git commit -qm Release",
        "echo 'Say goodbye.' >> ai/context/tone.md; echo 'Not yet.' >> ai/context/returns.md",
        "git commit -qam Edit",
    )
    bundle = "katalog -C ai bundle assistant --env production --format json"
    for run, (inputs, check) in enumerate(
        [
            ({"FILE": "tone"}, f"{bundle} | grep goodbye && ! {bundle} | grep 'Not yet'"),
            ({"AT": "HEAD^", "AGENTS": "assistant"}, f"! {bundle} | grep goodbye"),
            ({"WITHDRAW": "true", "AGENTS": "assistant"}, f"! {bundle}"),
        ]
    ):
        assert runner.job("promote", GITHUB_RUN_ID=str(run), CI_JOB_ID=str(run), **inputs)
        assert runner.shell(check)


def test_production_ships_while_the_sources_are_broken(runner: Runner) -> None:
    runner.prepare(
        "katalog -C ai promote --all --to production", "echo 'context: [' > ai/agents/draft.yaml"
    )
    if runner.host == "github":
        assert not runner.job("ship")
    else:
        assert runner.pipeline["ship"]["needs"] == []
        assert runner.gitlab_job("ship", TARGET="production")
    assert "ship production assistant index.json" in runner.calls()


def test_gitlab_keeps_one_note_for_each_project_and_takes_the_merged_base(tmp_path: Path) -> None:
    runner = Runner(tmp_path, "gitlab")
    notes = [
        {"id": number, "body": f"<!-- katalog diff -->\n<!-- project: /{folder} -->\nOld"}
        for number, folder in [(7, "other%2F"), (8, "ai%2F")]
    ]
    assert runner.job("review", ANSWER=json.dumps(notes), CI_MERGE_REQUEST_TARGET_BRANCH_SHA="HEAD")
    assert "notes/8" in runner.calls()
    assert "PUT" in runner.calls()
    assert "No bundle changes" in runner.calls()


def test_gitlab_pushes_with_its_own_token_whatever_the_runner_has_set_up(tmp_path: Path) -> None:
    runner, seen = Runner(tmp_path, "gitlab"), []

    class Host(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
            # Git asks its helper only once the name in the address has failed without a password.
            has_password = not login.endswith(b":") and login != b""
            seen.extend([login] if has_password else [])
            self.send_response(403 if has_password else 401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        runner.prepare(
            f"git config --global url.http://job:job@{host}.insteadOf http://{host}",
            "git config --global credential.helper '!f() { echo password=job; }; f'",
        )
        assert not runner.job("promote", CI_PROJECT_URL=f"http://{host}/ai")
        server.shutdown()
    assert seen == [b"katalog:test"]


def test_nothing_ships_if_the_site_would_be_public(runner: Runner) -> None:
    public, private = ("true", "false")
    if runner.host == "gitlab":
        public, private = (f'{{"pages_access_level":"{it}"}}' for it in ["enabled", "private"])
    assert not runner.job("ship", PUBLISH_SITE="private", ANSWER=public)
    assert not runner.job("ship", PUBLISH_SITE="false", ANSWER=private)
    assert "ship staging" not in runner.calls()
    assert runner.job("ship", PUBLISH_SITE="private", ANSWER=private)
    assert runner.job("ship", PUBLISH_SITE="public", ANSWER=public)


def test_the_action_installs_only_a_pinned_release_with_its_checksum(tmp_path: Path) -> None:
    runner, name = Runner(tmp_path, "github"), "katalog-x86_64-unknown-linux-gnu"
    program, archive = tmp_path / "katalog", runner.temp / f"{name}.tar.gz"
    program.write_text("The program.")
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(program, f"{name}/bin/katalog")
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    (runner.temp / "SHA256SUMS").write_text(f"{checksum}  {archive.name}\n")
    steps = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
    host = {"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "GITHUB_EVENT_NAME": "pull_request"}

    assert not runner.steps(steps, "ai", VERSION="main", **host)
    assert not runner.steps(steps, "ai", VERSION="v1.2.3", SHA256="0" * 64, **host)
    assert runner.steps(steps, "ai", VERSION="v1.2.3", **host)
    installed = Path((runner.temp / "GITHUB_PATH").read_text().strip())
    assert (installed / "katalog").read_text() == "The program."
    assert b"+Say thanks." in (runner.temp / "CALLS").read_bytes()
