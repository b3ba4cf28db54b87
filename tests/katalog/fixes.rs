//! What a diagnostic offers besides its message, and the files that katalog writes from the
//! sources.

use serde_json::json;

use crate::support::Project;

fn exporting() -> Project {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "sources: [claude-code]\nexport: {agent: a, tools: [claude-code]}\nreviewers: {it: '@acme/it'}",
        ),
        (
            "context/style.md",
            "---\nowner: it\ndescription: How zebra code is written here.\n---\nWrite zebra code.",
        ),
        ("context/main.md", "See [the style](style)."),
        ("agents/a.yaml", "owner: it\ncontext: [main, style]"),
    ]);
    project.katalog("export").exits(0);
    project.katalog("codeowners").exits(0);
    project
}

#[test]
fn a_guess_is_offered_with_its_range_and_never_applied() {
    let project = Project::with(&[
        ("context/glossary.md", "Words."),
        ("agents/a.yaml", "context: [glosary]"),
    ]);
    let found = &project.findings()[0];
    assert_eq!(
        (&found["range"], &found["fix"]),
        (
            &json!({"start": 10, "end": 17}),
            &json!({"action": "replace", "text": "glossary", "safe": false})
        )
    );
    project.katalog("check --fix").exits(1).says("did you mean");
    assert_eq!(project.read("agents/a.yaml"), "context: [glosary]");
    assert!(
        project
            .katalog("check --explain unknown-file")
            .exits(0)
            .stdout
            .contains("does not exist")
    );
}

#[test]
fn what_is_out_of_date_is_reported_and_fixed() {
    let project = exporting();
    assert!(
        project
            .read("CLAUDE.md")
            .contains("[the style](context/style.md)"),
        "{:?}",
        project.sources().keys()
    );
    project.replace(
        "context/style.md",
        "owner: it",
        "owner: it\nvisibility: private",
    );
    project.write("context/style.de.md", "Schreib Code.");
    project.write("context/more.md", "---\nowner: it\n---\nMore.");
    project.replace("agents/a.yaml", ", style", "");
    project.write("context/main.md", "Be brief.");
    assert_eq!(
        project.problems(),
        [
            "outdated-codeowners CODEOWNERS",
            "missing-visibility context/style.de.md",
            "outdated-export katalog.export.json"
        ]
    );
    let before = project.sources();
    assert!(
        project
            .katalog("check --fix --dry-run")
            .exits(0)
            .stdout
            .contains("+visibility: private")
            && project.sources() == before
    );
    project
        .katalog("check --fix")
        .exits(0)
        .says("Fixed missing-visibility")
        .says("Fixed outdated-export")
        .says("Fixed outdated-codeowners");
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn an_exported_text_that_was_made_private_is_withheld_until_the_next_export() {
    for mode in ["inject", "link"] {
        let project = exporting();
        project
            .katalog(&format!("bind style a --mode {mode}"))
            .exits(0);
        project.write("context/main.md", "Be brief.");
        project.katalog("export").exits(0);
        project.replace(
            "context/style.md",
            "owner: it",
            "owner: it\nvisibility: private",
        );
        project
            .katalog("build --only site")
            .exits(0)
            .says("outdated-export");
        assert!(
            project
                .read("dist/site/en/agents/claude-code.html")
                .contains("withheld until")
        );
        for (path, bytes) in project.tree("dist") {
            assert!(
                !String::from_utf8_lossy(&bytes).contains("zebra"),
                "{mode} {path}"
            );
        }
    }
}

#[test]
fn review_rules_take_effect_on_their_host() {
    let project = exporting();
    project.remove("CODEOWNERS");
    project.write(".github/CODEOWNERS", "* @old\n");
    project.write(".gitlab/CODEOWNERS", "^[Optional]\n*.txt @x\n");
    project.write("context/hr/.meta.yaml", "owner: it");
    project.write("context/hr/pay.md", "Pay.");
    project.replace(
        "katalog.yaml",
        "sources",
        "environments: {production: {releases: true}}\nsources",
    );
    project.propose("style", "Write well.", &[]).exits(0);
    project.katalog("codeowners").exits(0);
    let rules = project.read(".gitlab/CODEOWNERS");
    for rule in [
        "[katalog]\n",
        "/context/hr/ @acme/it",
        "/releases/*/context/style.md* @acme/it",
        "/releases/*/a/release.json @acme/it",
    ] {
        assert!(rules.contains(rule), "{rule}: {rules}");
    }
    assert!(!rules.contains("proposals") && project.read(".github/CODEOWNERS") == "* @old\n");

    project.write(".gitlab/CODEOWNERS", rules + "* @all\n");
    assert_eq!(
        project.problems(),
        ["outdated-codeowners .gitlab/CODEOWNERS"]
    );
    project.katalog("check --fix").exits(0);
    assert!(
        project
            .read(".gitlab/CODEOWNERS")
            .starts_with("^[Optional]\n*.txt @x\n* @all\n")
    );
}

#[test]
fn links_titles_and_code_are_read_from_the_markdown_tree() {
    let pasted = "Customers may return any unused item within thirty days of delivery, and we refund the whole price.";
    let project = Project::with(&[
        (
            "context/a.md",
            &format!(
                "# Q&amp;A for _new_ staff #\n\n[a](gone.md), formerly `gone.md`\n\n````\n```\n````\n\n{pasted}"
            ),
        ),
        ("context/b.md", &format!("Second title\n===\n\n{pasted}")),
    ]);
    let findings = project.findings();
    let link = findings
        .iter()
        .find(|it| it["code"] == "broken-link")
        .unwrap();
    assert_eq!((&link["line"], &link["column"]), (&json!(3), &json!(5)));
    assert!(findings.iter().any(|it| it["code"] == "pasted-copy"));
    project.build();
    assert!(
        project
            .read("dist/site/en/context/a.html")
            .contains("<title>Q&amp;A for new staff ·")
    );
    assert!(
        project
            .read("dist/site/en/context/b.html")
            .contains("<title>Second title ·")
    );
}

#[test]
fn the_help_lists_every_command_under_what_it_is_for() {
    let project = Project::empty();
    let (help, script) = (
        project.katalog("--help").exits(0).stdout,
        project.katalog("completions fish").stdout,
    );
    let commands = script
        .lines()
        .filter(|line| line.contains("needs_command\" -f -a"))
        .filter_map(|line| line.split('"').nth(3));
    let commands = Vec::from_iter(commands.filter(|name| *name != "help"));
    assert!(commands.len() > 20 && help.contains("\nShip:\n"));
    assert!(
        commands
            .iter()
            .all(|name| help.contains(&format!("\n  {name} "))),
        "{help}"
    );
}

#[test]
fn prettier_is_told_to_skip_what_an_export_or_a_pull_has_written() {
    let company = Project::with(&[("context/x.md", "Text.")]);
    company.commit();
    let project = exporting();
    project.write(
        ".prettierignore",
        project.read(".prettierignore") + "build/\n",
    );
    project.replace(
        "katalog.yaml",
        "sources",
        &format!(
            "packages: {{co: {{git: '{}'}}}}\nsources",
            company.root().display()
        ),
    );
    project.katalog("pull").exits(0);
    let skipped = project.read(".prettierignore");
    assert_eq!(
        Vec::from_iter(skipped.lines().filter(|it| !it.starts_with('#'))),
        ["/katalog-packages/", "/CLAUDE.md", "build/"]
    );
}
