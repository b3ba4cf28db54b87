//! Coding tools' files in a project, in a build and on the site.

use crate::coding_tools::loaded;
use crate::support::Project;

#[test]
fn sources_adds_tools_to_a_project() {
    let project = Project::with(&[("CLAUDE.md", "@context/tone.md")]);
    project.run(&["check"]).says("add `sources: [claude-code]`");

    project.write("katalog.yaml", "sources: [claude-code]");
    project.write("context/tone.md", "Be brief.");
    project.write("agents/all.yaml", "context: ['**']");
    project.write("agents/one.yaml", "context: [CLAUDE.md]");
    project.build().says("2 files, 3 agents");
    assert_eq!(loaded(&project, "claude-code", "."), ["CLAUDE.md", "tone"]);
    assert_eq!(loaded(&project, "all", "."), ["tone"]);
    assert_eq!(loaded(&project, "one", "."), ["CLAUDE.md"]);
}

#[test]
fn init_keeps_the_tools_that_it_finds() {
    let project = Project::repository(&[("GEMINI.md", "Ours.")]);
    project.run(&["init"]).exits(0);
    assert_eq!(loaded(&project, "gemini-cli", "."), ["GEMINI.md"]);
}

#[test]
fn a_build_changes_only_its_output_and_never_reads_it() {
    let project = Project::repository(&[("AGENTS.md", "Root."), ("dist/app.js", "")]);
    let before = project.tree("");
    project.run(&["build"]).exits(2).says("--out katalog-dist");
    project.run(&["build", "--out", ".github/pages"]).exits(2);

    project.run(&["build", "--out", "out"]).exits(0);
    project.write("out/AGENTS.md", "Planted.");
    project
        .run(&["build", "--out", "out"])
        .exits(0)
        .says("from 1 file,");
    let mut after = project.tree("");
    after.retain(|path, _| !path.starts_with("out/"));
    assert_eq!(after, before);
}

#[test]
fn the_site_and_tokens_show_globs_and_both_costs() {
    let rule = "---\nglobs: src/**/*.rs\n---\nNo unsafe code.";
    let project = Project::repository(&[(".cursor/rules/rust.mdc", rule)]);
    project.build();
    let page = project.read("dist/site/en/agents/cursor.html");
    let table = project.run(&["tokens", "cursor"]).exits(0).stdout;
    assert!(page.contains("*.rs</code>") && table.contains("src/**/*.rs"));
    for page in [page, project.read("dist/site/en/index.html")] {
        assert!(page.contains("Tokens at the start") && page.contains("Tokens at worst"));
    }
    let cost = &project
        .run(&["tokens", "cursor", "--format", "json"])
        .json()["agents"][0];
    assert_eq!(
        cost["worst"]["tokens"],
        cost["turn"]["tokens"].as_u64().unwrap() + 4
    );
    project
        .run(&["tokens", "cursor", "--path", "../x.rs"])
        .exits(2)
        .says("outside the project");
}
