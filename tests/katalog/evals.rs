//! Which bundles evals get, and how they are run and stopped.

use std::time::{Duration, Instant};

use crate::support::{Project, rows};

fn runs(project: &Project, words: &str) -> Vec<String> {
    rows(
        &project
            .katalog(&format!("eval --format json {words}"))
            .json()["runs"],
        &["agent", "environment", "outcome"],
    )
}

#[test]
fn an_eval_gets_the_bundles_that_its_agent_hands_off_to_and_runs_when_they_change() {
    let project = Project::with(&[
        (
            "agents/a.yaml",
            "instructions: Hi\nhandoffs: [b]\nevals: [{name: deep, run: 'grep -q Old \"$KATALOG_BUNDLES/c/en/prompt.md\"'}]",
        ),
        ("agents/b.yaml", "instructions: Hi\nhandoffs: [c]"),
        ("agents/c.yaml", "instructions: Old"),
        ("agents/d.yaml", "instructions: Apart"),
    ]);
    project.commit();
    assert_eq!(runs(&project, ""), ["a null passed"]);
    project.write("agents/d.yaml", "instructions: Still apart");
    assert_eq!(runs(&project, "--changed HEAD"), [""; 0]);
    project.write("agents/c.yaml", "instructions: New");
    assert_eq!(runs(&project, "--changed HEAD"), ["a null failed"]);
}

#[test]
fn what_is_live_can_be_tested_and_stops_the_promotion_of_its_hand_off() {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "environments: {production: {releases: true}}",
        ),
        (
            "agents/a.yaml",
            "instructions: Hi\nhandoffs: [b]\nevals: [{name: old, run: 'grep -q Old \"$KATALOG_BUNDLES/b/en/prompt.md\"'}]",
        ),
        ("agents/b.yaml", "instructions: Old"),
    ]);
    project.katalog("promote --all --to production").exits(0);
    project.write("agents/b.yaml", "instructions: New");
    assert_eq!(runs(&project, "--env production"), ["a production failed"]);
    assert_eq!(
        runs(&project, "--env production --released"),
        ["a production passed"]
    );
    project
        .katalog("promote b --to production")
        .exits(1)
        .says("Nothing was promoted");
}

#[test]
fn a_name_that_is_a_branch_and_an_environment_is_asked_about() {
    let project = Project::with(&[(
        "agents/a.yaml",
        "instructions: Hi\nenvironments: [staging]\nevals: [{name: ok, run: 'true'}]",
    )]);
    project.commit();
    project.git(&["branch", "staging"]);
    project.replace("agents/a.yaml", "Hi", "Ho");
    project
        .katalog("eval --changed staging")
        .exits(2)
        .says("`env:staging` for the environment, or `staging~0` for the revision");
    assert_eq!(runs(&project, "--changed staging~0"), ["a null passed"]);
    assert_eq!(runs(&project, "--changed env:staging"), [""; 0]);
}

#[test]
fn evals_run_side_by_side() {
    // Each of the two ends only once the other has started.
    let meeting = |own, other| {
        format!(
            "instructions: Hi\nevals: [{{name: meet, timeout: 20, run: 'touch {own}; until [ -e {other} ]; do sleep 0.05; done; echo met {other}'}}]"
        )
    };
    let project = Project::with(&[
        ("agents/a.yaml", &meeting("a", "b")),
        ("agents/b.yaml", &meeting("b", "a")),
    ]);
    project
        .katalog("eval --jobs 2")
        .exits(0)
        .says("met a\n")
        .says("met b\n");
}

#[test]
fn ctrl_c_ends_the_eval_and_deletes_its_bundles() {
    let run = "(trap \"\" INT; while :; do echo >> alive; sleep 0.05; done) & echo $KATALOG_BUNDLE > where; wait";
    let project = Project::with(&[(
        "agents/a.yaml",
        &format!("instructions: Hi\nevals: [{{name: long, run: '{run}'}}]"),
    )]);
    let mut child = project
        .command(&["eval"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while !(project.has("alive") && project.has("where") && project.read("where").ends_with('\n')) {
        assert!(started.elapsed() < Duration::from_secs(60));
    }
    let bundle = std::path::PathBuf::from(project.read("where").trim());
    assert!(bundle.exists());
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!bundle.exists());
    let beats = project.read("alive");
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(project.read("alive"), beats);
}
