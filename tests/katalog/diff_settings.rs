//! What `katalog diff` says of changes that are in no bundle.

use serde_json::json;

use crate::support::{Project, rows};

const AGENT: &str = "model: gpt-4o\nenvironments: [staging]\nevals: [{name: slow, run: ./slow.sh, when: promotion}]\n";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.commit();
    project
}

#[track_caller]
fn assert_prints(project: &Project, expected: &str) {
    let printed = project.run(&["diff"]).exits(0).stdout;
    assert!(printed.contains(expected), "{printed}");
}

#[test]
fn a_promotion_reaches_its_environment_and_calls_for_the_evals() {
    let project = committed(&[("agents/shop.yaml", AGENT)]);
    project.replace("agents/shop.yaml", "[staging]", "[staging, production]");
    let report = project.diff(&[]);
    assert_eq!(report["agents"], json!([]));
    assert_eq!(report["environments"], json!(["production"]));
    assert_eq!(rows(&report["settings"][0]["evals"], &["name"]), ["slow"]);
    assert_prints(
        &project,
        "Evals to run now\n  shop (promoted), slow: ./slow.sh",
    );
}

#[test]
fn an_eval_does_not_wait_for_a_promotion_to_all_that_comes_with_the_edit() {
    let project = committed(&[("agents/shop.yaml", AGENT)]);
    project.replace(
        "agents/shop.yaml",
        "environments: [staging]",
        "instructions: New.",
    );
    assert_prints(&project, "environments: staging → all");
    let printed = project.run(&["diff"]).stdout;
    assert!(
        printed.contains("(promoted), slow") && !printed.contains("wait for"),
        "{printed}"
    );
}

#[test]
fn lifting_a_restriction_is_counted() {
    let project = committed(&[("agents/zebra.yaml", "owner: hr\nvisibility: private\n")]);
    project.write("agents/zebra.yaml", "owner: hr\n");
    let report = project.diff(&[]);
    assert_eq!([&report["disclosed"], &report["restricted_agents"]], [1, 1]);
    assert!(!report.to_string().contains("zebra"));
    assert_prints(&project, "No longer restricted\n  1 text");
    assert_eq!(project.diff(&["--audience", "hr"])["disclosed"], 0);
}

#[test]
fn changed_keys_of_the_project_are_named() {
    let project = committed(&[
        ("katalog.yaml", "title: A\nbudget: 900\n"),
        ("agents/shop.yaml", AGENT),
    ]);
    project.write(
        "katalog.yaml",
        "# Dearer.\nmodels: {gpt-4o: {price: {input: 20}}}\ntitle: 'A'\n",
    );
    assert_eq!(
        project.diff(&[])["project_settings"],
        json!(["budget", "models"])
    );
}

#[test]
fn a_price_is_rounded_as_everywhere_else() {
    let project = committed(&[("agents/shop.yaml", "model: gpt-6-luna\ninstructions: A\n")]);
    project.replace("agents/shop.yaml", ": A", ": B");
    assert_prints(&project, "<$0.01");
}
