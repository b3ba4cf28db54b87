//! Writing proposals, and deciding on them.

use std::process::Stdio;

use crate::support::{Project, Run, rows};

const RETURNS: &str = "context/returns.md";
const SETTINGS: &str = "---\nowner: support # since May\n---\n\n";

fn project() -> Project {
    Project::with(&[
        (RETURNS, &format!("{SETTINGS}30 days.\n")),
        ("context/returns.de.md", "30 Tage."),
        ("agents/shop.yaml", "context: [returns]\nbudget: 200\n"),
    ])
}

fn listed(project: &Project) -> Vec<String> {
    let list = project
        .run(&["proposal", "list", "--format", "json"])
        .exits(0)
        .json();
    rows(
        &list["proposals"],
        &["file", "language", "revision", "outdated"],
    )
}

fn decide(project: &Project, decision: &str, id: &str, revision: &str) -> Run {
    project.run(&["proposal", decision, id, "--revision", revision])
}

#[test]
fn a_proposal_is_one_file_that_changes_nothing_until_it_is_applied() {
    let project = project();
    project
        .run(&["translations", "accept", "--unpinned"])
        .exits(0);
    let id = project
        .propose("returns", "14 days.", &["--run", "4711", "--run", "a: b"])
        .exits(0)
        .stdout;
    insta::assert_snapshot!("file", project.read(&format!("proposals/{id}.md")));
    assert!(project.run(&["bundle", "shop"]).stdout.contains("30 days."));

    let shown = project
        .run(&["proposal", "show", "returns"])
        .says(&format!("apply {id} --revision 1"))
        .stdout;
    for part in [
        "It was wrong.",
        "4711",
        "-30 days.\n+14 days.",
        "shop",
        "context/returns.de.md",
    ] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    decide(&project, "apply", &id, "1")
        .exits(0)
        .says("stale-translation");
    assert_eq!(project.read(RETURNS), format!("{SETTINGS}14 days.\n"));
    assert_eq!(listed(&project), [""; 0]);
}

#[test]
fn a_decision_holds_only_for_the_revision_that_was_read() {
    let project = project();
    let id = project.propose("returns", "14 days.", &[]).stdout;
    for unread in [&[][..], &["--replaces", "2"]] {
        project
            .propose("returns", "60 days.", unread)
            .exits(2)
            .says("--replaces 1");
    }
    assert_eq!(
        project
            .propose("returns", "60 days.", &["--replaces", "1"])
            .stdout,
        id
    );
    assert_eq!(listed(&project), ["returns en 2 false"]);
    for decision in ["apply", "discard"] {
        decide(&project, decision, &id, "1")
            .exits(2)
            .says("is at revision 2");
        project
            .run(&["proposal", decision, &id])
            .exits(2)
            .says("--revision");
    }
    decide(&project, "discard", &id, "2").exits(0);

    // The next proposal for the file is at revision 1 again, but it is not the one that was read.
    project.propose("returns", "No returns.", &[]).exits(0);
    decide(&project, "apply", &id, "1")
        .exits(2)
        .says("no proposal");
    decide(&project, "apply", "returns", "1")
        .exits(2)
        .says("by its id");
    assert!(project.read(RETURNS).contains("30 days."));
}

#[test]
fn of_two_decisions_at_once_one_counts() {
    for rival in ["apply", "discard", "apply", "discard"] {
        let project = project();
        let id = project.propose("returns", "14 days.", &[]).stdout;
        let start = |decision| {
            let mut command = project.command(&["proposal", decision, &id, "--revision", "1"]);
            command.stderr(Stdio::piped()).spawn().unwrap()
        };
        let runs = ["apply", rival]
            .map(start)
            .map(|child| Run::from(child.wait_with_output().unwrap()));
        let (won, mut lost): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| run.code == Some(0));
        assert_eq!(won.len(), 1);
        lost.remove(0).exits(2).says("no proposal");
        let days = if won[0].stderr.contains("Applied") {
            14
        } else {
            30
        };
        assert_eq!(project.read(RETURNS), format!("{SETTINGS}{days} days.\n"));
    }
}

#[test]
fn an_edit_is_never_overwritten() {
    let project = project();
    let id = project.propose("returns", "14 days.", &[]).stdout;
    project.replace(RETURNS, "30", "31");
    decide(&project, "apply", &id, "1")
        .exits(2)
        .says("was edited");
    assert!(project.read(RETURNS).contains("31 days."));
    assert_eq!(listed(&project), ["returns en 1 true"]);
    assert_eq!(
        project.problems(),
        [format!("outdated-proposal proposals/{id}.md:6")]
    );
    project.build();

    project
        .propose("returns", "14 days.", &["--replaces", "1"])
        .exits(0);
    assert_eq!(listed(&project), ["returns en 2 false"]);
}

#[test]
fn applying_keeps_new_settings_the_bom_and_the_line_ends() {
    let project = project();
    let copy = project
        .read(RETURNS)
        .replace("30 days.", "14 days.\nNo fee.");
    let id = project
        .propose(
            "returns",
            &format!("\u{feff}{}", copy.replace('\n', "\r\n")),
            &[],
        )
        .exits(0)
        .stdout;
    project.write(RETURNS, "\u{feff}---\r\ntags: [new]\r\n---\r\n30 days.");
    let proposal = format!("proposals/{id}.md");
    project.write(
        &proposal,
        format!("\u{feff}{}", project.read(&proposal).replace('\n', "\r\n")),
    );
    decide(&project, "apply", &id, "1").exits(0);
    assert_eq!(
        project.read(RETURNS),
        "\u{feff}---\r\ntags: [new]\r\n---\r\n14 days.\r\nNo fee."
    );
}

#[test]
fn translations_and_data_files_take_proposals_of_their_own() {
    let project = project();
    project.write("context/shops.yaml", "a: 1");
    let data = "---\nb: 2\n---\nc: 3";
    let proposals = [
        (
            project.propose("returns", "14 Tage.", &["--lang", "de"]),
            "context/returns.de.md",
            "14 Tage.",
        ),
        (
            project.propose("shops.yaml", data, &[]),
            "context/shops.yaml",
            data,
        ),
    ];
    project
        .propose("context/returns.de.md", "14 Tage.", &[])
        .exits(2)
        .says("proposes just that");
    for (run, path, text) in proposals {
        decide(&project, "apply", &run.exits(0).stdout, "1").exits(0);
        assert_eq!(project.read(path).trim_end(), text);
    }
}

#[test]
fn any_rationale_is_kept_as_it_was_typed() {
    let project = project();
    project.write("../draft", "14 days.");
    for (revision, rationale) in [
        "a\n---\nrevision: 9\n...\n b",
        "null",
        "# \"x\": [",
        &"long  words ".repeat(30)[..359],
    ]
    .into_iter()
    .enumerate()
    {
        let mut new = project.command(&[
            "proposal",
            "new",
            "returns",
            "--from",
            "../draft",
            "--rationale",
            rationale,
        ]);
        new.args((revision > 0).then(|| format!("--replaces={revision}")));
        crate::support::Run::of(&mut new).exits(0);
        let list = project
            .run(&["proposal", "list", "--format", "json"])
            .json();
        assert_eq!(list["proposals"][0]["rationale"], rationale);
    }
}

#[test]
fn what_is_no_change_or_would_stop_the_build_is_not_proposed() {
    let project = project();
    let before = project.tree("");
    let token = ["ghp_", "Zk3Vq8Lm2Xw9Rt5Yb7Nc1Hd4Jf6Gs0PaQeUi"].concat();
    for (text, code, message) in [
        ("\r\n30 days.  \r\n", 2, "changes nothing"),
        (" \n", 2, "is empty"),
        ("---\nvisibility: org\n---\n14 days.", 2, "front matter"),
        ("visibility: private\n\n14 days.", 1, "looks like a setting"),
        ("1\x004\0", 2, "not UTF-8"),
        (&token, 1, "credential"),
        (&"a".repeat(900_000), 1, "run on without a break"),
    ] {
        project
            .propose("returns", text, &[])
            .exits(code)
            .says(message);
    }
    project
        .propose("return", "X.", &[])
        .exits(2)
        .says("did you mean `returns`?");
    project
        .propose("returns", "X.", &["--lang", "pl"])
        .exits(2)
        .says("no text in `pl`");
    assert_eq!(project.tree(""), before);
}

#[test]
fn a_text_that_breaks_a_budget_is_not_applied() {
    let project = project();
    let id = project
        .propose("returns", &"Very long. ".repeat(100), &[])
        .exits(0)
        .stdout;
    assert!(
        project
            .run(&["proposal", "show", &id])
            .stdout
            .contains("over its budget of 200")
    );
    decide(&project, "apply", &id, "1")
        .exits(1)
        .says("over-budget");
    assert_eq!(listed(&project), ["returns en 1 false"]);
}

#[test]
fn a_proposal_for_a_restricted_file_is_on_no_other_site_even_once_the_file_is_gone() {
    let project = project();
    project.write(
        "context/margins.md",
        "---\nowner: sales\nvisibility: team\n---\nOld.",
    );
    let id = project.propose("margins", "SECRET", &[]).exits(0).stdout;
    let on_site = |audience, word: &str| {
        project.run(&["build", "--audience", audience]).exits(0);
        (project.tree("dist/site").values())
            .any(|page| String::from_utf8_lossy(page).contains(word))
    };
    assert!(on_site("sales", "SECRET"));
    assert!(!on_site("support", "SECRET") && !on_site("support", "margins"));

    project.remove("context/margins.md");
    assert_eq!(
        project.problems(),
        [format!("outdated-proposal proposals/{id}.md:3")]
    );
    assert!(!on_site("support", "SECRET") && !on_site("support", "margins"));
    decide(&project, "discard", &id, "1").exits(0);
}

#[test]
fn a_file_that_is_no_proposal_is_an_error_at_its_line() {
    let project = project();
    project.write("proposals/README.md", "How we decide.");
    project.write("proposals/a.md", "Just a thought.");
    project.write("proposals/b.md", "---\nschema: 3\nnew: key\n---\n");
    project.write("proposals/c.md", "---\nschema: 1\nrevison: 1\n---\n");
    assert_eq!(
        project.problems(),
        [
            "invalid-value proposals/a.md",
            "invalid-value proposals/b.md:2",
            "unknown-key proposals/c.md:3"
        ]
    );
}
