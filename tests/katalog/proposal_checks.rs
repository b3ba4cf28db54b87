//! `katalog proposal check`. The evals here are for a Unix shell.
#![cfg(unix)]

use crate::support::Project;

const SHOP: &str = r#"
languages: [en, de, pl]
context: [returns]
evals:
  - name: deadline
    run: echo "$KATALOG_AGENT $KATALOG_LANG" >> ran; grep -q "14 days" "$KATALOG_BUNDLE"
  - {name: slow, run: echo slow >> ran, when: promotion}
"#;

fn project() -> Project {
    Project::with(&[
        ("context/returns.md", "30 days."),
        ("context/returns.de.md", "30 Tage."),
        ("agents/shop.yaml", SHOP),
        (
            "agents/other.yaml",
            "evals: [{name: other, run: echo other >> ran}]",
        ),
    ])
}

#[test]
fn the_evals_of_changed_bundles_see_the_proposed_text() {
    let project = project();
    let id = project.propose("returns", "14 days.", &[]).stdout;
    let mut from_elsewhere = project.command(&["proposal", "check", &id]);
    crate::support::Run::of(from_elsewhere.current_dir(project.path("agents")))
        .exits(0)
        .says("Running shop (en), deadline: echo")
        .says("Passed 2 eval runs on 2 changed bundles");
    assert_eq!(project.read("ran"), "shop en\nshop pl\n");
    assert_eq!(project.read("context/returns.md"), "30 days.");
    assert!(!project.has("dist"));

    project
        .run(&["proposal", "check", &id, "--promotion"])
        .exits(0);
    assert_eq!(project.read("ran").matches("slow").count(), 2);
}

#[test]
fn a_failing_eval_fails_the_check_and_the_others_still_run() {
    let project = project();
    let id = project.propose("returns", "15 days.", &[]).stdout;
    project
        .run(&["proposal", "check", &id])
        .exits(1)
        .says("2 of 2 eval runs failed");
    assert_eq!(project.read("ran"), "shop en\nshop pl\n");
}

#[test]
fn no_other_command_runs_an_eval() {
    let project = project();
    project.commit();
    let id = project.propose("returns", "14 days.", &[]).stdout;
    let commands: [&[&str]; 7] = [
        &["build"],
        &["check"],
        &["bundle", "shop"],
        &["proposal", "list"],
        &["proposal", "show", &id],
        &["proposal", "apply", &id, "--revision", "1"],
        &["diff"],
    ];
    for command in commands {
        project.run(command).exits(0);
    }
    assert!(!project.has("ran"));
}
