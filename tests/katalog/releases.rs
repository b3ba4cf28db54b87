//! Evals, promotions, rollbacks, and what production knew when.

use serde_json::json;

use crate::mcp_client::Client;
use crate::support::{Project, Run, rows};

fn project() -> Project {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "formats: [openai]\nenvironments: {staging: , production: {releases: true}}",
        ),
        ("context/terms.md", "Return within 30 days."),
        (
            "agents/a.yaml",
            "model: gpt-5.5\nowner: shop\ncontext: [terms]\nevals: [{name: days, run: 'grep -q days \"$KATALOG_BUNDLE\"'}]",
        ),
        (".gitignore", "dist*"),
    ]);
    project.commit();
    project
}

fn promote(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["promote", "--to", "production"], more].concat())
}

fn shipped(project: &Project, environment: &str) -> String {
    let out = format!("dist-{environment}");
    project
        .run(&[
            "build",
            "--only",
            "bundles",
            "--env",
            environment,
            "--out",
            &out,
        ])
        .exits(0);
    project.read(&format!("{out}/bundles/a/en/bundle.json"))
}

fn at(project: &Project, when: &str, environment: &str) -> Run {
    project.run(&[
        "bundle",
        "a",
        "--format",
        "json",
        "--at",
        when,
        "--env",
        environment,
    ])
}

fn commit_on(project: &Project, day: &str) -> String {
    project.git(&["add", "-A"]);
    let mut git = std::process::Command::new("git");
    git.args([
        "-c",
        "user.name=Kim",
        "-c",
        "user.email=kim@example.org",
        "-c",
        "commit.gpgsign=false",
        "commit",
        "-qm",
        day,
    ]);
    Run::of(
        git.current_dir(project.root())
            .env("GIT_COMMITTER_DATE", format!("{day} 12:00:00")),
    )
    .exits(0);
    project.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

#[test]
fn an_edit_waits_in_staging_is_promoted_and_is_rolled_back() {
    let project = project();
    project
        .run(&["build", "--env", "production"])
        .exits(0)
        .says("`a` has no release in `production`");
    promote(&project, &["a"]).exits(0);
    let (first, thirty) = (
        commit_on(&project, "2037-03-01"),
        shipped(&project, "production"),
    );
    assert_eq!(thirty, project.read("releases/production/a/en/bundle.json"));

    project.replace("context/terms.md", "30", "14");
    let rollout = &project.diff(&[])["rollout"];
    assert_eq!(
        [&rollout[0]["on_merge"], &rollout[0]["waiting"]],
        [&json!([]), &json!(["a"])]
    );
    assert_eq!(
        rows(&rollout[1]["on_merge"], &["agent", "change"]),
        ["a modified"]
    );
    assert_eq!(project.diff(&["--env", "production"])["agents"], json!([]));
    commit_on(&project, "2037-03-02");
    let fourteen = shipped(&project, "staging");
    assert!(fourteen.contains("14 days"));
    assert_eq!(shipped(&project, "production"), thirty);
    assert!(
        project
            .run(&["diff", "production"])
            .stdout
            .contains("+Return within 14 days.")
    );
    project.run(&["build", "--only", "site"]).exits(0);
    assert!(
        project
            .read("dist/site/en/agents/a.html")
            .contains("<mark>14</mark>")
    );
    assert_eq!(
        project.json("dist/site/api/v1/agents.json")["items"][0]["standing"]["production"],
        "behind"
    );

    // The promotion comes in as a squashed branch.
    project.git(&["switch", "-qc", "release"]);
    promote(&project, &["--all"]).exits(0);
    assert!(
        project
            .run(&["diff"])
            .stdout
            .contains("production: a (en), terms edited")
    );
    project.commit();
    project.git(&["switch", "-q", "-"]);
    project.git(&["merge", "-q", "--squash", "release"]);
    let second = commit_on(&project, "2037-03-05");
    project.git(&["branch", "-qD", "release"]);
    assert_eq!(shipped(&project, "production"), fourteen);
    promote(&project, &["a"]).exits(0).says("Unchanged");

    promote(&project, &["a", "--at", &first])
        .exits(0)
        .says("Restored");
    commit_on(&project, "2037-03-06");
    assert_eq!(shipped(&project, "production"), thirty);
    assert_eq!(at(&project, "2037-03-03", "production").stdout, thirty);
    assert_eq!(at(&project, "2037-03-03", "staging").stdout, fourteen);
    assert_eq!(at(&project, &second, "production").stdout, fourteen);
    at(&project, "1999-01-01", "production")
        .exits(2)
        .says("no commit from 1999-01-01");

    let log = |arguments: &[&str]| {
        rows(
            &project
                .run(&[&["log", "--format", "json"], arguments].concat())
                .json()["commits"],
            &["subject"],
        )
    };
    for subject in ["a", "terms"] {
        assert_eq!(
            log(&[subject, "--env", "production"]),
            ["2037-03-06", "2037-03-05", "2037-03-01"]
        );
        assert_eq!(log(&[subject])[..1], ["2037-03-02"]);
        assert_eq!(log(&[subject]).len(), 2);
    }
    assert!(project.run(&["log", "a"]).stdout.contains("terms edited"));
    for sides in [
        [&*first, "HEAD"],
        ["dist-production", "dist-staging"],
        ["production", "staging"],
    ] {
        assert!(
            project
                .run(&[&["diff"], &sides[..]].concat())
                .exits(0)
                .stdout
                .contains("+Return within 14 days."),
            "{sides:?}"
        );
    }

    let clone = Project::empty();
    clone.git(&[
        "-c",
        "core.autocrlf=true",
        "clone",
        "-q",
        "--depth",
        "1",
        &format!("file://{}", project.root().display()),
        ".",
    ]);
    assert_eq!(shipped(&clone, "production"), thirty);
    clone.run(&["log", "a"]).exits(0).says("shallow");
    for when in [&*first, "2037-03-03"] {
        at(&clone, when, "production").exits(2).says("shallow");
    }
}

#[test]
fn a_failed_eval_promotes_nothing() {
    let project = project();
    project.write(
        "agents/b.yaml",
        "instructions: Help.\nevals: [{name: late, run: 'sleep 60', timeout: 1, when: promotion}]",
    );
    project
        .run(&["eval"])
        .exits(0)
        .says("Left 1 run for promotion");
    promote(&project, &["--all"])
        .exits(1)
        .says("ran out of time");
    assert!(!project.has("releases"));
    promote(&project, &["--all", "--skip-evals"]).exits(0);
    project
        .run(&["promote", "a", "--to", "staging"])
        .exits(2)
        .says("follows the sources");
}

#[test]
fn eval_runs_what_a_change_affects() {
    let project = project();
    project.write(
        "agents/b.yaml",
        "instructions: Help.\nevals: [{name: never, run: 'false'}]",
    );
    project.commit();
    project.replace("context/terms.md", "days", "weeks");
    let run = project
        .run(&["eval", "--changed", "HEAD", "--format", "json"])
        .exits(1);
    assert_eq!(
        rows(&run.json()["runs"], &["agent", "name", "outcome"]),
        ["a days failed"]
    );
    let comment = project.run(&["eval", "a", "--format", "markdown"]).stdout;
    assert_eq!(
        comment,
        "\n### Evals: 1 of 1 run failed\n\n- **failed**: `a (en), days`\n"
    );
}

#[test]
fn a_release_that_is_edited_or_holds_what_is_revoked_is_an_error_that_promote_mends() {
    let changes: [(fn(&Project), _); 5] = [
        (
            |it| it.replace("releases/production/a/en/bundle.json", "30", "31"),
            "invalid-release",
        ),
        (
            |it| it.replace("releases/production/a/en/openai.json", "30", "31"),
            "invalid-release",
        ),
        (
            |it| it.remove("releases/production/a/release.json"),
            "invalid-release",
        ),
        (
            |it| it.write("context/terms.md", "---\nenabled: false\n---\nx"),
            "revoked-release",
        ),
        (
            |it| {
                it.write(
                    "context/terms.md",
                    "---\nowner: hr\nvisibility: private\n---\nx",
                );
                it.replace("agents/a.yaml", "context: [terms]", "instructions: Help.");
            },
            "revoked-release",
        ),
    ];
    for (change, code) in changes {
        let project = project();
        promote(&project, &["a"]).exits(0);
        project.commit();
        let mut client = Client::start(&project, &["--agent", "a", "--env", "production"]);
        change(&project);
        assert_eq!(
            client.request("prompts/list", json!({}))["result"].take()["prompts"],
            json!([])
        );
        project
            .run(&["build", "--env", "production"])
            .exits(1)
            .says(code)
            .says("katalog promote a --to production");
        promote(&project, &["a", "--at", "HEAD"]).exits(i32::from(code == "revoked-release"));
        promote(&project, &["a", "--skip-evals"]).exits(0);
        project.run(&["check"]).exits(0);
    }
}

#[test]
fn a_hand_off_needs_its_target_released_and_a_withdrawn_agent_is_not_shipped() {
    let project = project();
    project.write("agents/b.yaml", "model: gpt-5.5\nhandoffs: [a]");
    promote(&project, &["b"])
        .exits(2)
        .says("promote the two together");
    promote(&project, &["b", "a"]).exits(0);
    project.remove("agents/b.yaml");
    project
        .run(&["build", "--env", "production"])
        .exits(0)
        .says("unused-release");
    assert_eq!(
        rows(
            &project.json("dist/bundles/index.json")["bundles"],
            &["agent"]
        ),
        ["a"]
    );
}
