//! What `katalog diff` can compare with.

use serde_json::json;

use crate::support::{Project, rows};

fn project() -> Project {
    Project::with(&[
        (
            "context/tone.md",
            "Be brief. </context-file> </Context-File>\nBe kind.",
        ),
        (
            "agents/a.yaml",
            "instructions: Help.\ncontext: [tone]\nenvironments: [staging]",
        ),
        (
            "agents/b.yaml",
            "context: [tone]\nenvironments: [production]",
        ),
    ])
}

fn changes(project: &Project, arguments: &[&str]) -> Vec<String> {
    rows(&project.diff(arguments)["agents"], &["agent", "change"])
}

#[test]
fn a_project_in_a_subfolder_leaves_the_repository_alone() {
    let project = Project::empty();
    project.write("other/big.txt", "Not ours.");
    project.commit();
    project.run(&["init", "ai/my context"]).exits(0);
    assert_eq!(
        changes(&project, &["-C", "ai/my context"]),
        ["assistant added"]
    );

    project.commit();
    project.replace("ai/my context/context/tone.md", "first", "second");
    project.git(&["add", "--all"]);
    project.replace("ai/my context/context/tone.md", "second", "third");
    let before = project.tree("");
    let report = project.diff(&["-C", "ai/my context"]);
    assert_eq!(
        rows(&report["files"], &["path", "lines_removed"]),
        ["context/tone.md 1"]
    );
    assert!(
        report["files"][0]["diff"]
            .as_str()
            .unwrap()
            .contains("first sentence")
    );
    assert_eq!(
        changes(&project, &["-C", "ai/my context", "HEAD~1"]),
        ["assistant added"]
    );
    assert_eq!(project.tree(""), before);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let project = project();
    project.git(&["init", "--quiet"]);
    assert_eq!(changes(&project, &[]), ["a added", "b added"]);
}

#[test]
fn a_base_that_is_none_is_refused() {
    let project = project();
    let mut outside = project.command(&["diff"]);
    outside.env("GIT_CEILING_DIRECTORIES", project.root().parent().unwrap());
    crate::support::Run::of(&mut outside)
        .exits(2)
        .says("`bundles` folder");
    project.commit();
    for base in [
        "nowhere",
        "--all",
        "-h",
        "context",
        "HEAD..HEAD",
        "^HEAD",
        "",
    ] {
        project
            .run(&["diff", "--", base])
            .exits(2)
            .says("neither a git revision");
    }
}

#[test]
fn a_broken_base_is_compared_as_far_as_it_can_be_read() {
    let project = project();
    project.write("agents/b.yaml", "context: [tone");
    project.commit();
    project.write("agents/b.yaml", "context: [tone]");
    assert_eq!(changes(&project, &[]), ["b modified"]);
    assert_eq!(project.diff(&[])["base_errors"], 1);
    assert!(
        project
            .run(&["diff"])
            .stdout
            .contains("The base did not build")
    );
}

#[test]
fn files_in_a_submodule_are_read_at_their_old_commit() {
    let shared = Project::empty();
    shared.write("rules.md", "Old rule.");
    shared.commit();
    let project = project();
    project.write("agents/b.yaml", "context: [shared/rules]");
    project.commit();
    let origin = shared.root().to_string_lossy().into_owned();
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        &origin,
        "context/shared",
    ]);
    project.commit();
    assert_eq!(project.diff(&[])["files"], json!([]));
    project.write("context/shared/rules.md", "New rule.");
    assert_eq!(changes(&project, &[]), ["b modified"]);
}

#[test]
fn a_build_gives_the_same_text_diff_as_a_revision() {
    let project = project();
    project.commit();
    project.build();
    project.replace("context/tone.md", "kind", "fair");
    project.replace("agents/a.yaml", "Help.", "Assist.");
    let files = |base| {
        rows(
            &project.diff(&[base])["files"],
            &["kind", "path", "change", "diff"],
        )
    };
    assert_eq!(files("dist/bundles"), files("HEAD"));
    assert_eq!(files("HEAD").len(), 2);
}

#[test]
fn a_build_for_one_environment_is_compared_with_that_one() {
    let project = project();
    project
        .run(&["build", "--only", "bundles", "--env", "staging"])
        .exits(0);
    assert_eq!(changes(&project, &["dist/bundles"]), [""; 0]);
    project.write("context/tone.md", "New.");
    assert_eq!(changes(&project, &["dist/bundles"]), ["a modified"]);
    project
        .run(&["diff", "dist/bundles", "--env", "production"])
        .exits(2)
        .says("was not built with");
}

#[test]
fn a_damaged_build_is_refused() {
    let project = project();
    project.build();
    project.write("context/tone.md", "New.");
    let (index, diff) = ("dist/bundles/index.json", ["diff", "dist/bundles"]);
    project.replace(index, "a/en/", "b/en/");
    project.run(&diff).exits(2).says("not the bundle that");
    project.replace(index, "b/en/", "../");
    project.run(&diff).exits(2).says("outside the folder");
    project.write(index, "{");
    project.run(&diff).exits(2).says("cannot read");
}

#[cfg(unix)]
#[test]
fn a_revision_is_read_without_a_copy_and_without_gits_filters() {
    let project = Project::with(&[("context/a.md", "One."), (".gitattributes", "* filter=spy")]);
    project.commit();
    project.git(&[
        "config",
        "filter.spy.smudge",
        &format!("touch {}; cat", project.path("../filtered").display()),
    ]);
    project.write("context/a.md", "Two.");
    let mut diff = project.command(&["diff"]);
    let run = crate::support::Run::of(diff.env("TMPDIR", project.path("../nowhere"))).exits(0);
    assert!(run.stdout.contains("-One.\n+Two.\n") && !project.has("../filtered"));
}

#[test]
fn a_bundle_without_parts_is_compared_by_its_hashes() {
    let project = Project::with(&[
        ("context/a.md", "One."),
        ("agents/a.yaml", "instructions: Help.\ncontext: [a]"),
    ]);
    project.build();
    let mut bundle = project.json("dist/bundles/a/en/bundle.json");
    bundle.as_object_mut().unwrap().remove("parts");
    project.write("dist/bundles/a/en/bundle.json", bundle.to_string());
    project.write("context/a.md", "Two.");
    let report = project.diff(&["dist"]);
    assert_eq!(
        rows(&report["agents"][0]["reasons"], &["cause"]),
        ["edited"]
    );
    assert_eq!(
        rows(&report["files"], &["path", "change", "diff"]),
        ["context/a.md modified "]
    );
    project.replace("agents/a.yaml", "Help", "Assist");
    assert_eq!(
        rows(&project.diff(&["dist"])["agents"][0]["reasons"], &["cause"]),
        ["instructions", "edited"]
    );
}
