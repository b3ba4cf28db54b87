//! `diff` shows every change that lowers a guard, and a failed eval holds a proposal up.

use crate::support::{Project, rows};

const PRIVATE: &str = "---\nowner: hr\nvisibility: private\n---\n";
const PAY: &str =
    "The zebra keepers earn the most of us all.\nThe others earn somewhat less than they do.";

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.commit();
    project
}

fn comment(project: &Project) -> String {
    project.run(&["diff", "--format", "markdown"]).stdout
}

#[test]
fn a_check_that_is_lowered_is_shown_wherever_it_is_set() {
    let project = committed(&[
        ("context/a.md", "Text."),
        ("agents/a.yaml", "context: [a]\n"),
    ]);
    let off = "checks: {credential: off, unused-file: warning}\n";
    project.write(
        "katalog.yaml",
        format!("{off}allow_credentials: [context/*.md]"),
    );
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["path", "guard"]),
        ["katalog.yaml check", "katalog.yaml credentials"]
    );
    project.write("katalog.yaml", "");
    project.write("context/a.md", format!("---\n{off}---\nText."));
    project.write(
        "context/zebra.md",
        format!("---\n{off}visibility: private\n---\nText."),
    );
    project.write("agents/a.yaml", format!("context: [a]\n{off}"));
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["path", "code", "after"]),
        [
            "context/a.md credential off",
            "null credential off",
            "agents/a.yaml credential off"
        ]
    );
    assert!(
        comment(&project)
            .contains("- `context/a.md`: the check `credential` goes from error to off\n")
    );
}

#[test]
fn a_translation_that_is_pinned_again_unchanged_is_shown() {
    let project = Project::with(&[
        ("context/a.md", "30 days."),
        ("context/a.de.md", "30 Tage."),
        ("context/a.pl.md", "30 dni."),
    ]);
    project.run(&["translations", "accept", "a"]).exits(0);
    project.commit();
    project.replace("context/a.md", "30", "14");
    project.replace("context/a.pl.md", "30 dni", "14 dni");
    project.run(&["translations", "accept", "a"]).exits(0);
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["path", "guard"]),
        ["context/a.de.md pinned-again"]
    );
    assert!(comment(&project).contains("pinned again, text unchanged"));
}

#[test]
fn a_restriction_that_is_lifted_or_widened_is_shown_with_a_rename_too() {
    let project = committed(&[("context/hr/pay.md", &format!("{PRIVATE}{PAY}"))]);
    project.replace("context/hr/pay.md", "private", "team\ngrants: [sales]");
    assert_eq!(
        rows(&project.diff(&[])["guards"], &["path", "guard"]),
        ["null access"]
    );
    project.remove("context/hr/pay.md");
    project.write("context/salaries.md", format!("{PAY}\nOne more line."));
    assert_eq!(project.diff(&[])["disclosed"], 1);
    let comment = comment(&project);
    assert!(comment.contains("No longer restricted") && !comment.contains("zebra"));
}

#[test]
fn text_that_moves_into_a_restricted_file_is_withheld() {
    let moves = [
        ("context/hr/pay.md", PAY, None),
        ("context/hr/wages.md", "Rewritten.", None),
        ("context/hr/x.md", PAY, Some("See HR.")),
    ];
    for (path, text, left) in moves {
        let project = committed(&[
            ("context/pay.md", PAY),
            ("agents/a.yaml", "owner: hr\ncontext: ['**']"),
        ]);
        project.run(&["build", "--out", "../old"]).exits(0);
        project.write(path, format!("{PRIVATE}{text}"));
        match left {
            Some(rest) => project.write("context/pay.md", rest),
            None => project.remove("context/pay.md"),
        }
        for base in ["HEAD", "../old"] {
            let comment = project
                .run(&["diff", base, "--format", "markdown"])
                .exits(0)
                .stdout;
            assert!(
                comment.contains("Withheld") && !comment.contains("zebra"),
                "{comment}"
            );
        }
    }
}

#[test]
fn a_project_with_errors_gets_a_comment_that_gives_them() {
    let project = committed(&[("context/a.md", "Text.")]);
    project.write("context/a.md", "---\nmode: lnk\n---\nText.");
    project.write("context/zebra.md", "---\nvisibility: privat\n---\nText.");
    let comment = project
        .run(&["diff", "--format", "markdown"])
        .exits(1)
        .stdout;
    assert!(comment.starts_with("<!-- katalog diff -->\n") && !comment.contains("zebra"));
    assert!(
        comment.contains("- `invalid-value` at `context/a.md:2:7`")
            && comment.contains("- 1 error in something")
    );

    project.remove("context/zebra.md");
    project.write("context/a.md", "<<<<<<< HEAD\nText.");
    let comment = project
        .run(&["diff", "--format", "markdown"])
        .exits(1)
        .stdout;
    assert!(comment.contains("`merge-conflict`") && comment.contains("Changed texts"));
}

#[test]
fn an_environment_that_only_a_restricted_agent_names_is_not_named() {
    let project = committed(&[
        ("agents/a.yaml", "instructions: Help."),
        (
            "agents/b.yaml",
            "visibility: private\nenvironments: [zebra]",
        ),
    ]);
    project.write("agents/a.yaml", "instructions: Assist.");
    assert!(!comment(&project).contains("zebra"));
}

#[test]
fn a_build_is_compared_by_its_parts_and_formats() {
    let manifest = "instructions: |\n  Write:\n  <skill name=\"x\">\n  Done.\ncontext: [a]";
    let project = Project::with(&[("context/a.md", "One."), ("agents/a.yaml", manifest)]);
    project.build();
    project.write("context/a.md", "Two.");
    project.write("katalog.yaml", "formats: [gemini]");
    let report = project.diff(&["dist"]);
    assert_eq!(
        rows(&report["agents"][0]["reasons"], &["cause"]),
        ["edited"]
    );
    assert_eq!(rows(&report["files"], &["path"]), ["context/a.md"]);
    assert_eq!(report["project_settings"], serde_json::json!(["formats"]));
}

#[cfg(unix)]
#[test]
fn a_proposal_whose_evals_failed_is_applied_only_by_force() {
    let manifest = "context: [a]\nevals: [{name: days, run: 'grep -q 30 \"$KATALOG_BUNDLE\" && ! grep -q Never \"$KATALOG_BUNDLE\"'}]";
    let project = Project::with(&[("context/a.md", "30 days."), ("agents/a.yaml", manifest)]);
    let id = project.propose("a", "Never.", &[]).exits(0).stdout;
    project.run(&["proposal", "check", &id]).exits(1);
    project
        .run(&["proposal", "apply", &id, "--revision", "1"])
        .exits(2)
        .says("--force");
    project.build();
    assert!(
        project
            .read("dist/site/en/index.html")
            .contains("evals failed")
    );

    project
        .propose("a", "Within 30 days.", &["--replaces", "1"])
        .exits(0);
    project.run(&["proposal", "check", &id]).exits(0);
    project.build();
    assert!(
        project
            .read("dist/site/en/index.html")
            .contains("evals passed")
    );

    project
        .propose("a", "Never.", &["--replaces", "2"])
        .exits(0);
    project.run(&["proposal", "check", &id]).exits(1);
    project
        .run(&["proposal", "apply", &id, "--revision", "3", "--force"])
        .exits(0);
    assert_eq!(project.read("context/a.md"), "Never.");
}

#[test]
fn a_sentence_that_moves_into_a_restricted_file_is_withheld() {
    let sentence = "A zebra keeper may waive up to 200 EUR.";
    let project = committed(&[("context/a.md", &format!("Refunds take a month. {sentence}"))]);
    project.write("context/a.md", "Refunds take a month.");
    project.write("context/hr.md", format!("{PRIVATE}- {sentence}"));
    let comment = comment(&project);
    assert!(
        comment.contains("is withheld") && !comment.contains("zebra"),
        "{comment}"
    );
}

#[test]
fn a_translation_that_is_pinned_again_is_shown_after_a_rename_too() {
    let project = Project::with(&[
        ("context/x.md", "30 days."),
        ("context/x.de.md", "30 Tage."),
    ]);
    project.run(&["translations", "accept", "x"]).exits(0);
    project.commit();
    project.git(&["mv", "context/x.de.md", "context/y.de.md"]);
    project.remove("context/x.md");
    project.write("context/y.md", "14 days.");
    project.run(&["translations", "accept", "y"]).exits(0);
    assert!(comment(&project).contains("pinned again"));
}

#[test]
fn a_translation_does_not_rely_on_the_folder_of_another_language() {
    let project = Project::with(&[
        ("katalog.yaml", "translation_layout: folders"),
        ("context/en/hr/.meta.yaml", "owner: hr\nvisibility: private"),
        ("context/en/hr/pay.md", PAY),
        ("context/de/hr/pay.md", "Zebra."),
    ]);
    project.run(&["check"]).exits(1).says("missing-visibility");
    project
        .run(&["translations", "accept", "--visibility"])
        .exits(0);
    project.run(&["check"]).exits(0);
}

#[test]
fn a_label_of_two_words_restricts_unless_it_says_the_opposite() {
    for (label, status) in [
        ("sensitivity: highly confidential", 1),
        ("einstufung: streng-vertraulich", 1),
        ("access: hr-only", 1),
        ("access: read-only", 0),
        ("sensitivity: not confidential", 0),
        ("topic: secret rotation", 0),
    ] {
        let project = Project::with(&[("context/a.md", &format!("---\n{label}\n---\nText."))]);
        let run = project.run(&["check"]).exits(status);
        assert_eq!(run.stderr.contains("unclear-visibility"), status == 1);
    }
}
