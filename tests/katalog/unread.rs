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
