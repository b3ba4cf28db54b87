//! Evals, promotions, rollbacks, and what production knew when.

use serde_json::json;

use crate::mcp_client::Client;
use crate::support::{Project, Run, rows};

/// On Windows, an eval's command is one of `cmd`.
const FIND_DAYS: &str = if cfg!(windows) {
    r#"%SystemRoot%\System32\find "days" "%KATALOG_BUNDLE%""#
} else {
    r#"grep -q days "$KATALOG_BUNDLE""#
};
const WAIT: &str = if cfg!(windows) {
    "ping -n 60 127.0.0.1"
} else {
    "sleep 60"
};

fn project() -> Project {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "formats: [openai]\nenvironments: {staging: , production: {releases: true}}",
        ),
        ("context/terms.md", "Return within 30 days."),
        (
            "agents/a.yaml",
            &format!(
                "model: gpt-5.5\nowner: shop\ncontext: [terms]\nevals: [{{name: days, run: '{FIND_DAYS}'}}]"
            ),
        ),
        (".gitignore", "dist*"),
    ]);
    project.commit();
    project
}

fn promote(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["promote", "--to", "production", "--allow-dirty"], more].concat())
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
        .exits(2)
        .says("`production` has no releases here");
    promote(&project, &["a"]).exits(0);
    let (first, thirty) = (
        commit_on(&project, "2037-03-01"),
        shipped(&project, "production"),
    );
    assert_eq!(
        project.read("releases/production/context/terms.md.txt"),
        "Return within 30 days.\n"
    );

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
        format!("instructions: Help.\nevals: [{{name: late, run: '{WAIT}', timeout: 1, when: promotion}}]"),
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
        "instructions: Help.\nevals: [{name: never, run: exit 1}]",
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
            |it| it.replace("releases/production/context/terms.md.txt", "30", "31"),
            "invalid-release",
        ),
        (
            |it| it.replace("releases/production/a/release.json", "gpt-5.5", "gpt-5.4"),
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
            .says("--to production`");
        promote(&project, &["a", "--at", "HEAD"]).exits(i32::from(code == "revoked-release"));
        promote(&project, &["a", "--skip-evals"]).exits(0);
        project.run(&["check"]).exits(0);
    }
}

#[test]
fn a_release_keeps_withheld_what_was_restricted_and_has_been_deleted() {
    let project = project();
    let private = "owner: shop\nvisibility: private\n";
    project.write(
        "context/zz-pay.md",
        format!("---\n{private}---\nzz-salaries"),
    );
    project.replace("agents/a.yaml", "[terms]", "[terms, zz-pay]");
    project.write(
        "agents/zz-layoffs.yaml",
        format!("{private}instructions: Hi"),
    );
    promote(&project, &["--all"]).exits(0);
    project.remove("context/zz-pay.md");
    project.remove("agents/zz-layoffs.yaml");
    project.replace("agents/a.yaml", ", zz-pay", "");
    project.commit();
    let comment = |sides: &[&str]| {
        project
            .run(&[&["diff", "--format", "markdown"], sides].concat())
            .stdout
    };
    let mut shown = vec![
        comment(&["staging", "production"]),
        comment(&["production", "staging"]),
        comment(&["production"]),
    ];
    project
        .katalog("build --only site")
        .exits(1)
        .says("revoked-release");
    project
        .katalog("withdraw zz-layoffs --from production")
        .exits(0);
    promote(&project, &["a"]).exits(0);
    shown.extend([comment(&[]), comment(&["--env", "production"])]);
    assert!(
        shown
            .iter()
            .all(|it| it.starts_with("<!-- katalog diff -->"))
    );
    project.build();
    shown.extend(
        project
            .tree("dist/site")
            .into_values()
            .map(|it| String::from_utf8_lossy(&it).into_owned()),
    );
    project.commit();
    promote(&project, &["a", "--at", "HEAD^"])
        .exits(1)
        .says("which is gone");
    for text in shown {
        assert!(!text.contains("zz-"), "{text}");
    }
}

#[test]
fn an_agent_with_overrides_is_priced_and_evaluated_where_it_runs() {
    let project = Project::with(&[
        ("context/beta.md", "New."),
        (
            "agents/a.yaml",
            "model: gpt-5.5\nowner: shop\ninstructions: Be brief.\nturns_per_month: 1000000\nevals: [{name: ok, run: exit 0}]\nenvironments:\n  staging: {context: {beta: inject}}\n  production: {model: claude-haiku-4-5}",
        ),
    ]);
    assert_eq!(project.findings(), [] as [serde_json::Value; 0]);
    project.commit();
    for (path, old, new, environment) in [
        ("agents/a.yaml", "haiku-4-5", "opus-4-8", "production"),
        (
            "context/beta.md",
            "New.",
            "New, and rather longer.",
            "staging",
        ),
    ] {
        project.replace(path, old, new);
        let (all, one) = (project.diff(&[]), project.diff(&["--env", environment]));
        assert!(
            all["usd_per_month"]["uncached"].as_f64() > Some(0.0),
            "{all}"
        );
        assert_eq!(all["usd_per_month"], one["usd_per_month"]);
        assert_eq!(all["owners"], json!(["shop"]));
        let comment = project.run(&["diff", "--format", "markdown"]).stdout;
        assert!(
            comment.contains(&format!("- `a` in `{environment}`: +$"))
                && comment.contains("Evals to run now"),
            "{comment}"
        );
        project.commit();
    }
}

#[test]
fn a_project_that_was_moved_says_that_its_history_is_cut() {
    let project = project();
    std::fs::create_dir(project.path("sub")).unwrap();
    project.git(&["mv", "katalog.yaml", "agents", "context", "sub"]);
    project.commit();
    let run =
        |arguments: &[&str]| Run::of(project.command(arguments).current_dir(project.path("sub")));
    assert_eq!(
        run(&["log", "a", "--format", "json"])
            .says("moved the project here")
            .json()["complete"],
        false
    );
    run(&["bundle", "a", "--at", "HEAD^"])
        .exits(2)
        .says("moved the project here");
}

#[test]
fn bundles_that_bypass_the_releases_come_with_a_warning() {
    let project = project();
    promote(&project, &["--all"]).exits(0);
    project
        .katalog("build --only bundles")
        .exits(0)
        .says("--env production");
    for line in [
        "build",
        "build --only bundles --env staging --out dist-staging",
    ] {
        assert!(
            !project.katalog(line).exits(0).stderr.contains("--env"),
            "{line}"
        );
    }
}
