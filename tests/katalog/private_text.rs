//! Text that was meant to be restricted is restricted, or stops the build.

use crate::support::Project;

const PRIVATE: &str = "owner: hr\nvisibility: private\n";
const PINNED: &str = "---\nsource_sha: \"012345678901\"\n---\nText.";
const SKILL: &str = "---\ndescription: Does it.\n---\nSteps.";

#[test]
fn deleting_the_last_restricted_file_does_not_publish_its_translations() {
    let project = Project::example();
    project.remove("context/sales/discount-limits.md");
    let run = project.run(&["build"]).exits(1);
    run.says("error[missing-source]")
        .says("discount-limits.de.md");
}

/// Whether the site in `dist` holds `marker`, in a file or in its name.
pub fn site_holds(project: &Project, marker: &str) -> bool {
    let holds = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes)
            .to_lowercase()
            .contains(&marker.to_lowercase())
    };
    project
        .tree("dist/site")
        .iter()
        .any(|(path, bytes)| holds(path.as_bytes()) || holds(bytes))
}

#[test]
fn a_translation_states_its_visibility_and_keeps_it_without_its_source() {
    let project = Project::with(&[
        ("context/pay.md", &format!("---\n{PRIVATE}---\nzebra")),
        ("context/pay.de.md", "zebra"),
        ("context/pay.pl.md", "+++\nsource_sha = \"0\"\n+++\nzebra"),
        ("context/rates.csv", "zebra"),
        ("context/rates.csv.meta.yaml", PRIVATE),
        ("context/rates.de.csv", "zebra"),
        ("context/pay.fr.md", "zebra"),
    ]);
    let missing = ["pay.de.md", "pay.fr.md", "pay.pl.md", "rates.de.csv"];
    let mut problems = project.problems();
    problems.retain(|it| !it.starts_with("stale-translation"));
    assert_eq!(
        problems,
        missing.map(|name| format!("missing-visibility context/{name}"))
    );
    project
        .run(&["build"])
        .exits(1)
        .says("katalog translations accept --visibility");

    project.remove("context/pay.fr.md");
    project
        .run(&["translations", "accept", "--visibility"])
        .exits(0);
    assert_eq!(
        project.read("context/pay.de.md"),
        "---\nvisibility: private\n---\n\nzebra"
    );
    assert_eq!(
        project.problems(),
        ["stale-translation context/pay.pl.md:3"]
    );
    for path in ["pay.md", "pay.pl.md", "rates.csv", "rates.csv.meta.yaml"] {
        project.remove(&format!("context/{path}"));
    }
    project.build();
    assert!(!site_holds(&project, "zebra"));
}

#[test]
fn pinning_writes_the_visibility_too() {
    let project = Project::with(&[
        ("context/pay.md", &format!("---\n{PRIVATE}---\nPay.")),
        ("context/pay.de.md", "Lohn."),
    ]);
    project.run(&["translations", "accept", "pay"]).exits(0);
    assert!(
        project
            .read("context/pay.de.md")
            .contains("\nvisibility: private\n")
    );
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_pin_without_a_source_is_an_error() {
    let project = Project::with(&[
        ("context/a.de.md", PINNED),
        ("agents/a.yaml", "context: ['*']"),
    ]);
    assert_eq!(project.problems(), ["missing-source context/a.de.md:2"]);
}

#[test]
fn settings_below_a_comment_or_inside_a_fence_are_an_error() {
    let licence = format!(
        "<!--\n{}-->\n",
        "Licensed to whom it may concern.\n".repeat(12)
    );
    let file = format!(
        "---\n{PRIVATE}---\nWhat each of us earns, and what each of us would like to earn next year.\n"
    );
    for (text, line) in [
        (format!("{licence}{file}"), 17),
        (format!("```markdown\n{file}```\n"), 4),
        (format!("Here it is:\n\n````md\n{file}````\n"), 6),
        (format!("{}\n{file}", "Prose.\n".repeat(40)), 44),
        (format!("{licence}+++\naccess = \"private\"\n+++\n"), 16),
        (format!("{licence}visibility: private\n"), 15),
        ("<!-- visibility: private -->\nText.".to_owned(), 1),
    ] {
        let project = Project::with(&[("context/a.md", &text)]);
        assert_eq!(
            project.problems(),
            [format!("unclear-visibility context/a.md:{line}")],
            "{text}"
        );
        project.write("context/a.md", format!("---\nvisibility: org\n---\n{text}"));
        assert_eq!(project.problems(), [""; 0], "{text}");
    }
    let example = format!(
        "# Restricting\n\n{}\n```markdown\n{file}```\n",
        "A file is restricted like this.\n".repeat(3)
    );
    assert_eq!(
        Project::with(&[("docs/how.md", &example)]).problems(),
        [""; 0]
    );
}

#[test]
fn an_unknown_key_with_a_restricting_value_is_an_error_that_shows_our_key() {
    let with =
        |setting: &str| Project::with(&[("context/a.md", &format!("---\n{setting}\n---\nText."))]);
    for setting in [
        "access: private",
        "restricted: true",
        "public: false",
        "sichtbarkeit: private",
        "dostęp: prywatny",
        "isPrivate: yes",
        "scope: [Team]",
        "meta: {level: confidential}",
    ] {
        let run = with(setting).run(&["check"]).exits(1);
        run.says("error[unclear-visibility]")
            .says("`visibility: private`");
        assert_eq!(
            with(&format!("{setting}\nvisibility: org")).problems(),
            [""; 0]
        );
    }
    for setting in [
        "sidebar_label: Team",
        "role: secretary",
        "public: true",
        "private: false",
        "tags: [private]",
    ] {
        assert_eq!(with(setting).problems(), [""; 0], "{setting}");
    }
}

#[test]
fn a_folders_settings_hold_for_all_below_it() {
    let project = Project::with(&[
        (".gitignore", ".*\n"),
        (
            "context/hr/.meta.yaml",
            "owner: hr\nvisibility: team\ngrants: [payroll]\ntags: [people]\nmode: link",
        ),
        (
            "context/hr/deep/pay.md",
            "---\ndescription: What each of us earns.\ntags: [money]\n---\nzebra",
        ),
        ("context/hr/deep/pay.de.md", "zebra"),
        ("context/hr/own.md", "---\nvisibility: private\n---\nokapi"),
        ("docs/hr/.meta.yml", "visibility: private"),
        ("docs/hr/page.md", "---\nowner: hr\n---\nzebra"),
        ("skills/hr/.meta.yaml", PRIVATE),
        (
            "skills/hr/hire/SKILL.md",
            "---\ndescription: Hires.\n---\nzebra",
        ),
        ("agents/hr/.meta.yaml", PRIVATE),
        ("agents/hr/zebra.yaml", "context: [hr/deep/pay]"),
    ]);
    assert_eq!(project.problems(), [""; 0]);
    project.build();
    assert!(!site_holds(&project, "zebra"));
    assert_eq!(
        project.json("dist/bundles/zebra/en/bundle.json")["context"][0]["mode"],
        "link"
    );
    project.run(&["build", "--audience", "payroll"]).exits(0);
    assert!(site_holds(&project, "zebra") && !site_holds(&project, "okapi"));
    let file = &project.json("dist/site/api/v1/context.json")["items"][0];
    assert_eq!(file["tags"], serde_json::json!(["people", "money"]));

    for widening in ["visibility: org", "grants: [sales]", "owner: sales"] {
        project.write("context/hr/own.md", format!("---\n{widening}\n---\nokapi"));
        assert_eq!(
            project.problems(),
            ["unclear-visibility context/hr/own.md:2"]
        );
    }
}

#[test]
fn a_folders_settings_fail_closed() {
    for (name, text, found) in [
        (
            ".meta.yaml",
            "access: private",
            "unclear-visibility context/hr/.meta.yaml:1",
        ),
        (
            ".meta.yaml",
            "enabled: false",
            "unknown-key context/hr/.meta.yaml:1",
        ),
        (".meta.json", "{}", "stray-settings context/hr/.meta.json"),
    ] {
        let project = Project::with(&[
            ("context/hr/a.md", "Text."),
            (&format!("context/hr/{name}"), text),
        ]);
        assert_eq!(project.problems(), [found]);
    }
}

#[test]
fn a_tools_file_is_restricted_by_its_folder_or_by_misplaced_settings() {
    let project = Project::repository(&[
        ("AGENTS.md", "Open."),
        ("hr/.meta.yaml", PRIVATE),
        ("hr/AGENTS.md", "zebra"),
        (
            "pay/AGENTS.md",
            &format!("<!-- Copyright -->\n---\n{PRIVATE}---\nzebra"),
        ),
    ]);
    assert_eq!(project.problems(), ["ignored-setting pay/AGENTS.md:4"]);
    project.build();
    assert!(!site_holds(&project, "zebra"));
}

#[test]
fn an_image_in_a_restricted_skill_or_folder_is_withheld() {
    let project = Project::with(&[
        (
            "skills/s/SKILL.md",
            &format!("---\ndescription: Does it.\n{PRIVATE}---\n![](a.png)"),
        ),
        ("skills/s/a.png", "zebra"),
        ("context/hr/.meta.yaml", PRIVATE),
        ("context/hr/b.png", "zebra"),
        (
            "docs/open.md",
            "![](../skills/s/a.png)\n![](../context/hr/b.png)",
        ),
    ]);
    assert_eq!(
        project.problems(),
        [
            "restricted-link docs/open.md:1",
            "restricted-link docs/open.md:2"
        ]
    );
    project.build();
    assert!(!site_holds(&project, "zebra"));
    project.run(&["build", "--audience", "hr"]).exits(0);
    assert!(site_holds(&project, "zebra"));
}

#[test]
fn output_that_came_with_a_pull_stops_the_build() {
    let project = Project::with(&[("context/a.md", "Open.")]);
    project.build();
    project.write("context/pay.md", "zebra");
    project.run(&["build", "--out", "../theirs"]).exits(0);
    for (path, bytes) in project
        .tree("../theirs/site")
        .iter()
        .filter(|(path, _)| path.contains("/pay."))
    {
        project.write(&format!("dist/site/{path}"), bytes);
    }
    project.write("context/pay.md", format!("---\n{PRIVATE}---\nzebra"));
    project
        .run(&["build"])
        .exits(2)
        .says("pay.html` looks like output of another build");
}

#[test]
fn a_restricted_name_does_not_hide_an_unrelated_finding() {
    let project = Project::with(&[
        ("context/hr/file.md", &format!("---\n{PRIVATE}---\nText.")),
        ("docs/a.md", "[b](b.md)"),
    ]);
    project.build();
    assert!(
        project
            .read("dist/site/en/health.html")
            .contains("there is no file <code>docs/b.md</code>")
    );
}

#[test]
fn a_file_managers_copy_of_a_translation_has_no_source() {
    let project = Project::with(&[
        ("context/pay.md", &format!("---\n{PRIVATE}---\nText.")),
        ("context/pay.de copy.md", PINNED),
    ]);
    assert_eq!(
        project.problems(),
        ["missing-source context/pay.de copy.md:2"]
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
