//! Nothing in a project's folders is dropped in silence, and a failed read is no empty project.

use crate::support::{Project, rows};

#[test]
fn a_file_that_is_not_read_gets_a_finding() {
    let project = Project::with(&[
        ("agents/a.json", "{}"),
        ("agents/run.py", ""),
        ("context/.draft.md", "Text."),
        ("context/.gitkeep", ""),
        ("context/chart.png", "x"),
        ("docs/guide.rst", "Text."),
        ("proposals/idea.txt", "Text."),
        ("skill/s/SKILL.md", "Steps."),
    ]);
    assert_eq!(
        rows(&project.findings().into(), &["level", "code", "file"]),
        [
            "warning ignored-file agents/a.json",
            "note ignored-file agents/run.py",
            "note ignored-file context/.draft.md",
            "note ignored-file context/chart.png",
            "warning ignored-file docs/guide.rst",
            "warning ignored-file proposals/idea.txt",
            "warning ignored-file skill",
        ]
    );
}

#[test]
fn a_limit_does_not_delete_the_last_bundles() {
    let project = Project::with(&[
        ("katalog.yaml", "sources: [codex]"),
        ("AGENTS.md", "Be brief."),
    ]);
    project.build();
    let before = project.tree("dist");
    project.write("AGENTS.md", "Be brief. ".repeat(1 << 20));
    project.run(&["build"]).exits(1).says("error[limit]");
    assert_eq!(project.tree("dist"), before);
}

#[test]
fn one_cause_is_said_once() {
    let project = Project::with(&[]);
    for number in 0..30 {
        project.write(
            &format!("context/policy/{number}.md"),
            "[Terms](/docs/terms.md#gone)",
        );
        project.write(
            &format!("agents/{number}.yaml"),
            format!("context: [policies/{number}, policies/0]"),
        );
    }
    project.write("docs/terms.md", "# Terms");
    let mut findings = project.findings();
    findings.retain(|found| found["level"] != "note");
    assert_eq!(
        rows(&findings.clone().into(), &["code"]),
        ["unknown-file", "broken-link"]
    );
    assert_eq!(findings[0]["related"].as_array().unwrap().len(), 59);
    assert_eq!(findings[0]["hint"], "did you mean `policy/0`?");
    project.run(&["check"]).says("and in 55 more places");
}

#[test]
fn a_committed_file_that_git_is_told_to_ignore_is_pointed_out() {
    let project = Project::with(&[("context/build/a.md", "Text."), ("context/b.md", "Text.")]);
    project.commit();
    project.write("context/mine.md", "Text.");
    project.write(".gitignore", "build/\nmine.md\n");
    assert_eq!(project.problems(), ["ignored-file context/build"]);
    project.write(".katalogignore", "build/\n");
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn rules_are_found_beside_more_files_than_a_project_may_have() {
    let project = Project::with(&[
        ("katalog.yaml", "sources: [codex]"),
        ("AGENTS.md", "Be brief."),
    ]);
    // Git can hold one folder under many names, which spares the disk 200,000 files.
    project.commit();
    let tree = |entries: String| {
        project.write("../entries", entries);
        let mut git = std::process::Command::new("git");
        git.arg("mktree")
            .current_dir(project.root())
            .stdin(std::fs::File::open(project.path("../entries")).unwrap());
        crate::support::Run::of(&mut git)
            .exits(0)
            .stdout
            .trim()
            .to_owned()
    };
    let blob = project.git(&["rev-parse", "HEAD:katalog.yaml"]);
    let files = tree(
        (0..500)
            .map(|number| format!("100644 blob {}\t{number}.c\n", blob.trim()))
            .collect(),
    );
    let folders: String = (0..401)
        .map(|number| format!("040000 tree {files}\t{number}\n"))
        .collect();
    let commit = project.git(&[
        "commit-tree",
        "-m",
        "Large",
        &tree(folders + &project.git(&["ls-tree", "HEAD"])),
    ]);
    let report = project.diff(&[commit.trim()]);
    assert_eq!(
        (&report["base_errors"], &report["agents"]),
        (&0.into(), &serde_json::json!([]))
    );
}

#[test]
fn a_misnamed_template_locale_or_message_gets_a_warning() {
    let project = Project::with(&[
        ("locales/de.ftl", "serach-hint = x\nimprint = y\n"),
        ("locales/german.ftl", ""),
        ("templates/cards.html", "x"),
    ]);
    assert_eq!(
        project.problems(),
        [
            "ignored-setting locales/de.ftl:1",
            "ignored-file locales/german.ftl",
            "ignored-file templates/cards.html"
        ]
    );
}
