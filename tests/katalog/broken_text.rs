//! What a model is told is what its author meant.

use crate::support::{Project, rows};

const CONFLICT: &str = "Returns:\n<<<<<<< HEAD\n30 days\n=======\n14 days\n>>>>>>> main\n";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
const ALL: (&str, &str) = ("agents/a.yaml", "languages: [en, de]\ncontext: ['**']");

#[test]
fn damaged_text_is_an_error_at_its_line_whose_level_can_be_lowered() {
    for (path, text, code, line) in [
        ("context/a.md", CONFLICT, "merge-conflict", 2),
        (
            "context/a.txt",
            "30 days\n>>>>>>> main",
            "merge-conflict",
            2,
        ),
        ("context/a.json", CONFLICT, "merge-conflict", 2),
        ("docs/a.md", CONFLICT, "merge-conflict", 2),
        ("skills/s/run.py", CONFLICT, "merge-conflict", 2),
        ("context/a.csv", POINTER, "lfs-pointer", 1),
        ("context/a.json", "\n{\n  \"a\": 1,\n}", "invalid-data", 4),
        ("context/a.yaml", "a: 1\nb: [2\nc: 3", "invalid-data", 3),
        ("context/a.csv", "a,b\n1,\"open\n2,3", "invalid-data", 2),
        (
            "context/a.csv",
            "name,price\nHelmet,59\nLock, red,19\n",
            "invalid-data",
            3,
        ),
    ] {
        let project = Project::with(&[
            (path, text),
            (
                "skills/s/SKILL.md",
                "---\ndescription: Does it.\n---\nSteps.",
            ),
        ]);
        assert_eq!(project.problems(), [format!("{code} {path}:{line}")]);
        project.run(&["build"]).exits(1);
        project.write("katalog.yaml", format!("checks: {{{code}: warning}}"));
        project.run(&["check"]).exits(0);
    }
    let tool = Project::repository(&[("AGENTS.md", CONFLICT)]);
    tool.run(&["check"]).exits(1).says("error[merge-conflict]");
}

#[test]
fn text_that_only_looks_damaged_passes() {
    let project = Project::with(&[
        (
            "context/a.md",
            &format!("Resolve this:\n\n```\n{CONFLICT}```\n\nTitle\n=======\n"),
        ),
        ("context/b.yaml", "a: 1\n---\nb: !custom 2\n"),
        ("context/c.csv", "Artikel;Preis\nHelm, rot;59,90\n"),
        ("context/d.csv", "Preis\n12,50\n13\n"),
        (
            "context/e.csv",
            "Prices, as of May\nname,price,size\nScreen,9,15\" wide\n\"Two\nlines\",1,2\n",
        ),
        ("context/f.csv", "sep=;\na;b\n1,2,3;4\n"),
    ]);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_damaged_text_is_not_proposed_and_a_damaged_proposal_stops_the_build() {
    let project = Project::with(&[("context/a.json", "[1]")]);
    project
        .propose("a", "[1,", &[])
        .exits(1)
        .says("error[invalid-data]");
    project
        .propose("a", CONFLICT, &[])
        .exits(1)
        .says("error[merge-conflict]");
    let path = format!(
        "proposals/{}.md",
        project.propose("a", "[2]", &[]).exits(0).stdout
    );
    project.replace(&path, "[2]", "[2");
    assert_eq!(
        rows(&project.findings().into(), &["code", "file"]),
        [format!("invalid-data {path}")]
    );
}

#[test]
fn an_empty_translation_gives_way_to_its_source() {
    let project = Project::with(&[
        ("context/terms.md", "Thirty days."),
        ("context/terms.de.md", "\n"),
        ALL,
    ]);
    assert_eq!(project.problems(), ["empty-text context/terms.de.md"]);
    assert!(
        project
            .run(&["bundle", "a", "--lang", "de"])
            .stdout
            .contains("Thirty days.")
    );
}

#[test]
fn an_empty_manifest_is_an_error() {
    for text in ["", "# soon\n", "---\n", "{}"] {
        assert_eq!(
            Project::with(&[("agents/a.yaml", text)]).problems(),
            ["empty-manifest agents/a.yaml"]
        );
    }
}

#[test]
fn front_matter_below_a_comment_is_an_error() {
    let project = Project::with(&[
        (
            "context/a.md",
            "<!-- Copyright -->\n---\nenabled: false\n---\nOld.",
        ),
        ALL,
    ]);
    assert_eq!(project.problems(), ["misplaced-settings context/a.md:3"]);
    project.replace(
        "context/a.md",
        "<!--",
        "---\nchecks: {misplaced-settings: off}\n---\n<!--",
    );
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn another_tools_setting_gets_a_finding_that_shows_our_key() {
    for (setting, ours) in [
        ("disabled: true", "`enabled: false`"),
        ("draft: true", "`enabled: false`"),
        ("published: false", "`enabled: false`"),
        ("mod: link", "`mode`"),
        ("alwaysApply: false", "`mode: link`"),
    ] {
        let project = Project::with(&[("context/a.md", &format!("---\n{setting}\n---\nText."))]);
        project
            .run(&["check", "--strict"])
            .exits(1)
            .says("warning[ignored-setting]")
            .says(ours);
    }
    let harmless = Project::with(&[(
        "context/a.md",
        "---\ndraft: false\nmodel: gpt-4o\nName: x\n---\nText.",
    )]);
    assert_eq!(harmless.problems(), [""; 0]);
}

#[test]
fn toml_front_matter_is_read_as_settings() {
    let project = Project::with(&[
        (
            "context/a.md",
            "+++\ntitle = \"Terms\"\ndate = 2024-01-01\ntags = [\"legal\"]\n+++\nThirty days.",
        ),
        ("context/b.md", "+++\nenabled = false\n+++\nOld."),
        ALL,
    ]);
    project.build();
    let prompt = project.read("dist/bundles/a/en/prompt.md");
    assert!(prompt.contains("format=\"md\">\nThirty days.\n") && !prompt.contains("Old."));
    assert_eq!(
        project.json("dist/site/api/v1/context.json")["items"][0]["title"],
        "Terms"
    );
    project.write("context/b.md", "+++\nenabled: false\n+++\nOld.");
    assert_eq!(project.problems(), ["invalid-yaml context/b.md:2"]);
}

#[test]
fn another_tools_id_builds_and_a_mistyped_uuid_does_not() {
    let project = Project::with(&[("context/a.md", "---\nid: welcome\n---\nHello.")]);
    assert_eq!(project.problems(), [""; 0]);
    project.replace(
        "context/a.md",
        "welcome",
        "3f2b8c1e-7a4d-4e9b-8c5f-1a2b3c4d5e6",
    );
    assert_eq!(project.problems(), ["invalid-value context/a.md:2"]);
}

#[test]
fn a_folder_for_each_language_asks_for_the_layout() {
    let project = Project::with(&[
        ("context/en/leave.md", "Thirty days."),
        ("context/de/leave.md", "Dreißig Tage."),
        ("context/pl/leave.md", "Trzydzieści dni."),
        ALL,
    ]);
    project
        .run(&["build"])
        .exits(1)
        .says("error[unclear-layout]")
        .says("`translation_layout: folders`");
    project.write("katalog.yaml", "translation_layout: folders");
    let german = project
        .run(&["bundle", "a", "--lang", "de", "--format", "json"])
        .json();
    assert_eq!(
        rows(&german["context"], &["name", "language"]),
        ["leave de"]
    );
    project.write("katalog.yaml", "translation_layout: suffix");
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn names_with_one_slug_get_a_page_each() {
    let project = Project::with(&[
        ("context/C++.md", "Plus."),
        ("context/C#.md", "Sharp."),
        ("context/c.md", "Plain."),
        ("context/F#.md", "Alone."),
    ]);
    project.build();
    let texts = project.tree("dist/site/en/context");
    let texts: Vec<_> = texts
        .iter()
        .filter(|(path, _)| path.ends_with(".txt"))
        .collect();
    assert_eq!(texts.len(), 4);
    assert_eq!(project.read("dist/site/en/context/c.txt"), "Plain.\n");
    assert_eq!(project.read("dist/site/en/context/f.txt"), "Alone.\n");
}

#[test]
fn a_projects_skill_is_held_to_the_same_limits_as_a_tools() {
    let long = "x".repeat(1100);
    for (name, description, line) in [
        ("a--b", "Does it.", ""),
        ("Upper", "Does it.", ""),
        ("long", &long, ":2"),
    ] {
        let path = format!("skills/{name}/SKILL.md");
        let project = Project::with(&[(
            &path,
            &format!("---\ndescription: {description}\n---\nSteps."),
        )]);
        assert_eq!(project.problems(), [format!("tool-limit {path}{line}")]);
    }
}

#[test]
fn a_skill_can_be_switched_off() {
    let project = Project::with(&[
        (
            "skills/s/SKILL.md",
            "---\ndescription: Does it.\nenabled: false\n---\nSteps.",
        ),
        ("agents/a.yaml", "instructions: Help.\nskills: [s]"),
    ]);
    assert_eq!(project.run(&["bundle", "a"]).exits(0).stdout, "Help.\n");
}

#[test]
fn a_regional_language_falls_back_on_its_main_one() {
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en, de, de-AT]"),
        ("context/a.md", "January."),
        ("context/a.de.md", "Januar."),
        (
            "agents/a.yaml",
            "languages: [de-AT]\ninstructions: {en: Help., de: Hilf.}\ncontext: [a]",
        ),
    ]);
    let prompt = project.run(&["bundle", "a"]).exits(0).stdout;
    assert!(
        prompt.starts_with("Hilf.") && prompt.contains("Januar.\n"),
        "{prompt}"
    );
}
