//! What earlier releases of katalog wrote still opens.
//!
//! `tests/released/0.1.0` is that release's `init` project, with one proposal, a pin and a build.
//! `tests/released/c369630` has releases in version 1 of their format, and in `shipped` the bundles
//! that the same katalog built from them.

use crate::support::{Project, rows};

fn written_by_0_1_0() -> Project {
    Project::copy_of("tests/released/0.1.0")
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

#[test]
fn releases_of_version_1_ship_byte_for_byte_before_and_after_their_migration() {
    for migration in [
        "check --fix",
        "promote desk --to production --at HEAD --without gate",
        "mv agents/gate.yaml agents/door.yaml",
    ] {
        let project = Project::copy_of("tests/released/c369630");
        project.write(".gitignore", "dist*");
        project.commit();
        let shipped = project.tree("shipped");
        assert_eq!(project.shipped("production").unwrap(), shipped);
        assert_eq!(project.problems(), ["mixed-versions context/bags.md"]);
        project.katalog(migration).exits(0);
        assert_eq!(
            project.shipped("production").unwrap(),
            shipped,
            "{migration}"
        );
    }
}

#[test]
fn the_next_promotion_migrates_releases_of_version_1_and_a_rollback_reads_them() {
    let project = Project::copy_of("tests/released/c369630");
    project.write(".gitignore", "dist*");
    project.commit();
    let shipped = project.tree("shipped");
    project
        .katalog("promote --file bags --to production")
        .exits(0);
    assert!(!project.has("releases/production/desk/en"));
    assert_eq!(project.problems(), [""; 0]);
    let after = project.shipped("production").unwrap();
    assert!(
        shipped
            .iter()
            .all(|(path, bytes)| (after[path] == *bytes) || !path.starts_with("desk/"))
    );
    assert!(String::from_utf8_lossy(&after["gate/de/bundle.json"]).contains("23 kg"));
    project.commit();
    project
        .katalog("promote gate --to production --at HEAD^")
        .exits(0);
    assert_eq!(project.shipped("production").unwrap(), shipped);
}
