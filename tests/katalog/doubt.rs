//! Attempts at restricting a text that would have no effect, and so stop the build.

use crate::support::Project;

const PRIVATE: &str = "owner: hr\nvisibility: private\n";
const PINNED: &str = "---\nsource_sha: \"012345678901\"\n---\nText.";
const SKILL: &str = "---\ndescription: Does it.\n---\nSteps.";

#[test]
fn deleting_the_last_restricted_file_does_not_publish_its_translations() {
    let project = Project::example();
    project.remove("context/sales/discount-limits.md");
    let run = project.run(&["build"]).exits(1);
    run.says("error[unclear-visibility]")
        .says("discount-limits.de.md");

    let alone = Project::with(&[("context/a.de.md", PINNED)]);
    assert_eq!(alone.problems(), [""; 0]);
}

#[test]
fn a_file_managers_copy_of_a_translation_has_no_source() {
    let project = Project::with(&[
        ("context/pay.md", &format!("---\n{PRIVATE}---\nText.")),
        ("context/pay.de copy.md", PINNED),
    ]);
    assert_eq!(
        project.problems(),
        ["unclear-visibility context/pay.de copy.md"]
    );
}

#[test]
fn settings_under_a_wrong_name_are_an_error() {
    for (name, text, found) in [
        ("pay.csv.yaml", PRIVATE, "unclear-visibility"),
        (
            "pay.metadata.yaml",
            "visibility: team",
            "unclear-visibility",
        ),
        (
            "pay.csv.meta.json",
            r#"{"title": "Pay", "visibility": "private"}"#,
            "unclear-visibility",
        ),
        ("pay.csv.meta", PRIVATE, "stray-settings"),
    ] {
        let path = format!("context/{name}");
        let problems = Project::with(&[("context/pay.csv", "a,b"), (&path, text)]).problems();
        assert!(
            problems[0].starts_with(&format!("{found} {path}")),
            "{problems:?}"
        );
    }
}

#[test]
fn a_restriction_in_other_words_or_places_is_an_error() {
    let fenced = format!("---\n{PRIVATE}---\nText.");
    for (path, text, line) in [
        (
            "context/a.md",
            "---\ntitle: A\nprivate: true\n---\nText.",
            ":3",
        ),
        ("context/a.yaml", PRIVATE, ":2"),
        ("skills/s/more.md", &fenced, ""),
        (
            "skills/s/more.md",
            "---\nPrivate: true\ntitle: A\n---\nText.",
            "",
        ),
        ("skills/s/pay.csv.meta.yaml", PRIVATE, ""),
    ] {
        let project = Project::with(&[("skills/s/SKILL.md", SKILL), (path, text)]);
        assert_eq!(
            project.problems(),
            [format!("unclear-visibility {path}{line}")]
        );
    }
    let settled = Project::with(&[
        (
            "context/a.md",
            "---\nprivate: true\nvisibility: org\n---\nText.",
        ),
        ("context/b.yaml", PRIVATE),
        (
            "context/c.md",
            "---\ndescription: |\n  Write\n  visibility: private\n---\nText.",
        ),
        ("skills/s/SKILL.md", SKILL),
        (
            "skills/s/repository.yaml",
            "---\nname: mine\nvisibility: private\n",
        ),
        ("context/b.yaml.meta.yaml", "visibility: org"),
    ]);
    assert_eq!(settled.problems(), [""; 0]);
}

#[test]
fn a_team_that_nothing_names_is_pointed_out() {
    let run = Project::example().run(&["build", "--audience", "salse"]);
    run.exits(0).says("did you mean `sales`?");
}
