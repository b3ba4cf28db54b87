//! What `katalog diff` reports.

use serde_json::json;

use crate::support::{Project, rows};

const SHOP: &str = "\
owner: support
model: gpt-4o
languages: [en, de]
instructions: Help.
context: {tone: inject, returns: link}
skills: [refund]
environments: [staging]
budget: 400
evals:
  - {name: quick, run: ./quick.sh}
  - {name: slow, run: ./slow.sh, when: promotion}
";

fn committed() -> Project {
    let project = Project::with(&[
        ("context/tone.md", "---\nowner: brand\n---\nBe brief."),
        ("context/tone.de.md", "Fasse dich kurz."),
        (
            "context/returns.md",
            "---\ndescription: Read this when a customer sends an item back.\n---\n30 days.",
        ),
        ("context/spare.md", "Spare."),
        (
            "skills/refund/SKILL.md",
            "---\nname: refund\ndescription: Use this to pay a customer back.\n---\nPay.",
        ),
        ("agents/shop.yaml", SHOP),
        (
            "agents/news.yaml",
            "owner: press\ncontext: [\"sp*\"]\nenvironments: [production]\n",
        ),
    ]);
    project
        .run(&["translations", "accept", "--unpinned"])
        .exits(0);
    project.commit();
    project
}

#[test]
fn one_edit_is_followed_to_all_that_it_reaches() {
    let project = committed();
    project.replace(
        "context/tone.md",
        "Be brief.",
        "Be brief.\nBe kind to everyone.",
    );
    let report = project.diff(&[]);
    assert_eq!(
        rows(&report["agents"], &["agent", "language", "change"]),
        ["shop de modified", "shop en modified"]
    );
    assert_eq!(report["environments"], json!(["staging"]));
    assert_eq!(report["owners"], json!(["brand", "support"]));
    assert_eq!(
        rows(&report["stale_translations"], &["path"]),
        ["context/tone.de.md"]
    );

    let english = &report["agents"][1];
    let bundle = project.run(&["bundle", "shop", "--format", "json"]).json();
    assert_eq!(english["tokens_after"], bundle["tokens"]["prompt"]);
    assert_eq!(
        english["tokens_before"],
        english["tokens_after"].as_u64().unwrap() - 5
    );

    let short = project.git(&["rev-parse", "--short=7", "HEAD"]);
    let comment = project
        .run(&["diff", "--format", "markdown"])
        .exits(0)
        .stdout;
    insta::assert_snapshot!("comment", comment.replace(short.trim(), "0000000"));
    insta::assert_snapshot!("terminal", project.run(&["diff"]).exits(0).stdout);
}

#[test]
fn each_cause_is_named_against_a_revision_and_against_a_build() {
    let manifest = "agents/shop.yaml";
    let cases = [
        (
            manifest,
            "gpt-4o",
            "gpt-4o-mini",
            json!({"cause": "model", "before": "gpt-4o", "after": "gpt-4o-mini"}),
        ),
        (
            manifest,
            "Help.",
            "Help well.",
            json!({"cause": "instructions"}),
        ),
        (
            manifest,
            "link}",
            "link, spare: inject}",
            json!({"cause": "bound", "file": "spare", "mode": "inject"}),
        ),
        (
            manifest,
            "returns: link",
            "returns: off",
            json!({"cause": "unbound", "file": "returns"}),
        ),
        (
            manifest,
            "returns: link",
            "returns: inject",
            json!({"cause": "mode", "file": "returns", "before": "link", "after": "inject"}),
        ),
        (
            manifest,
            "tone: inject, returns: link",
            "returns: link, tone: inject",
            json!({"cause": "order"}),
        ),
        (
            manifest,
            "budget:",
            "knowledge: [tickets]\nbudget:",
            json!({"cause": "knowledge"}),
        ),
        (
            "context/returns.md",
            "30",
            "14",
            json!({"cause": "edited", "file": "returns", "mode": "link"}),
        ),
        (
            "context/returns.md",
            "an item",
            "a bike",
            json!({"cause": "description", "file": "returns"}),
        ),
        (
            "skills/refund/SKILL.md",
            "Pay.",
            "Ask.",
            json!({"cause": "skill", "skill": "refund", "change": "modified"}),
        ),
    ];
    let project = committed();
    project
        .run(&["build", "--only", "bundles", "--out", "../old"])
        .exits(0);
    for (path, old, new, reason) in cases {
        let original = project.read(path);
        project.replace(path, old, new);
        for base in ["HEAD", "../old/bundles"] {
            assert_eq!(
                project.diff(&[base])["agents"][1]["reasons"],
                json!([reason]),
                "{base}"
            );
        }
        project.write(path, original);
    }
}

#[test]
fn deleted_files_and_agents_and_new_ones_count() {
    let project = committed();
    project
        .run(&["build", "--only", "bundles", "--out", "../old"])
        .exits(0);
    project.remove("context/spare.md");
    project.replace("agents/news.yaml", "sp*", "*pare");
    project.replace("agents/shop.yaml", "[en, de]", "[en, pl]");
    project.replace("agents/shop.yaml", "400", "900");
    for base in ["HEAD", "../old"] {
        let report = project.diff(&[base]);
        assert_eq!(
            rows(&report["agents"], &["agent", "language", "change"]),
            ["news en modified", "shop de removed", "shop pl added"]
        );
        assert_eq!(
            report["agents"][0]["reasons"],
            json!([{"cause": "deleted", "file": "spare"}])
        );
        assert_eq!(report["agents"][1]["evals"], json!([]));
        assert!(
            report["agents"][1]["tokens_after"].is_null()
                && report["agents"][2]["tokens_before"].is_null()
        );
        assert_eq!(
            rows(&report["files"], &["name", "change", "diff"])[0],
            "spare removed @@ -1 +0,0 @@\n-Spare.\n"
        );
    }
}

#[test]
fn a_budget_is_reported_when_it_is_broken_and_when_it_is_met_again() {
    let project = committed();
    project.replace("context/tone.de.md", "kurz.", &"sehr ".repeat(400));
    let broken = project
        .run(&["diff", "--format", "json"])
        .exits(1)
        .says("over-budget")
        .json();
    assert_eq!(
        rows(&broken["budgets"], &["agent", "language", "over", "budget"]),
        ["shop de true 400"]
    );

    project.commit();
    project.replace("agents/shop.yaml", "400", "4000");
    let met = project.diff(&[]);
    assert_eq!(
        rows(&met["budgets"], &["language", "over", "budget"]),
        ["de false 4000"]
    );
    assert_eq!(met["agents"], json!([]));
}

#[test]
fn a_promotion_changes_no_bundle_but_adds_some_to_its_environment() {
    let project = committed();
    project.replace("agents/shop.yaml", "[staging]", "[staging, production]");
    let report = project.diff(&[]);
    assert_eq!(report["agents"], json!([]));
    assert_eq!(
        rows(&report["settings"][0]["settings"], &["key", "after"]),
        ["environments staging, production"]
    );
    let production = project.diff(&["--env", "production"]);
    assert_eq!(
        rows(&production["agents"], &["agent", "change"]),
        ["shop added"; 2]
    );
    project
        .run(&["diff", "--env", "prod"])
        .exits(2)
        .says("no agent names");
}

#[test]
fn what_reaches_no_model_changes_no_bundle() {
    let project = committed();
    let saved_on_windows = format!(
        "\u{feff}{}",
        project.read("context/returns.md").replace('\n', "\r\n")
    );
    project.write("context/returns.md", saved_on_windows);
    project.replace(
        "context/tone.md",
        "owner: brand",
        "owner: brand\ntags: [style]",
    );
    project.write("agents/draft.yaml", "status: draft\ncontext: [tone]\n");
    let report = project.diff(&[]);
    assert_eq!(report["agents"], json!([]));
    assert_eq!(
        rows(&report["files"], &["path", "diff"]),
        ["context/tone.md "]
    );
    assert!(project.run(&["diff"]).stdout.contains("No bundle changes"));
}

#[test]
fn a_project_that_cannot_be_read_gets_no_report() {
    let project = committed();
    project.remove("context/returns.md");
    assert_eq!(
        project.run(&["diff"]).exits(1).says("unknown-file").stdout,
        ""
    );
}

#[test]
fn the_files_of_coding_tools_are_compared_too() {
    let project = Project::empty();
    project.write("AGENTS.md", "Run the tests.");
    project.commit();
    project
        .run(&["build", "--only", "bundles", "--out", "../old"])
        .exits(0);
    project.write("AGENTS.md", "Run all the tests.");
    for base in ["HEAD", "../old"] {
        let report = project.diff(&[base]);
        assert!(rows(&report["agents"], &["agent", "change"]).contains(&"codex modified".into()));
        assert_eq!(
            rows(&report["files"], &["path", "lines_added"]),
            ["AGENTS.md 1"]
        );
    }
}
