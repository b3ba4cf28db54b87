//! What katalog 0.1.0 wrote still opens. `tests/released/0.1.0` is its `init` project, with one proposal, a pin and a build.

use crate::support::{Project, rows, tree};

fn written_by_0_1_0() -> Project {
    let project = Project::empty();
    for (path, bytes) in
        tree(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0"))
    {
        project.write(&path, bytes);
    }
    project
}

#[test]
fn its_project_gives_the_same_prompts_in_its_output_folder() {
    let project = written_by_0_1_0();
    assert_eq!(
        project.problems(),
        ["retired-model agents/assistant.yaml:4"]
    );
    assert_eq!(
        project.diff(&["out/bundles"])["agents"],
        serde_json::json!([])
    );
    let digests = || {
        rows(
            &project.json("out/bundles/index.json")["bundles"],
            &["agent", "language", "version", "digest"],
        )
    };
    let before = digests();
    project.run(&["build", "--out", "out"]).exits(0);
    assert_eq!(digests(), before);
}

#[test]
fn its_bundle_is_served_and_its_proposal_applied() {
    let project = written_by_0_1_0();
    let mut client = crate::mcp_client::Client::start(
        &project,
        &["--bundle", "out/bundles/assistant/en/bundle.json"],
    );
    assert!(
        client
            .call("list_context", serde_json::json!({}))
            .unwrap()
            .starts_with("- returns:")
    );
    let id = project
        .tree("proposals")
        .into_keys()
        .next()
        .unwrap()
        .replace(".md", "");
    project
        .run(&["proposal", "apply", &id, "--revision", "1"])
        .exits(0);
    assert!(
        project
            .read("context/returns.md")
            .ends_with("Anything can be returned.\n")
    );
}
