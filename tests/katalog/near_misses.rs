//! Files that were meant for a coding tool, and that it skips, misreads or sends twice.

use crate::support::Project;

#[test]
fn each_near_miss_has_a_finding_with_its_mend() {
    let skill = "---\nname: a\ndescription: Does a.\n---\nText.";
    for (path, text, code, mend) in [
        ("Claude.md", "Text.", "never-loaded", "`CLAUDE.md`"),
        ("api/agents.md", "Text.", "never-loaded", "`api/AGENTS.md`"),
        ("AGENT.md", "Text.", "never-loaded", "`AGENTS.md`"),
        (".gemini/GEMINI.md", "Text.", "never-loaded", "`GEMINI.md`"),
        (
            "copilot_instructions.md",
            "Text.",
            "never-loaded",
            "`.github/copilot-instructions.md`",
        ),
        (
            ".claude/rule/a.md",
            "Text.",
            "never-loaded",
            "`.claude/rules/a.md`",
        ),
        (
            ".claude/rules/a.mdc",
            "Text.",
            "never-loaded",
            "`.claude/rules/a.md`",
        ),
        (
            ".claude/skills/a/skill.md",
            skill,
            "never-loaded",
            "`.claude/skills/a/SKILL.md`",
        ),
        (
            ".claude/skills/a.md",
            skill,
            "never-loaded",
            "`.claude/skills/a/SKILL.md`",
        ),
        (
            ".claude/skills/group/a/SKILL.md",
            skill,
            "never-loaded",
            "`.claude/skills/a`",
        ),
        (
            ".agents/skills/a/SKILL.md",
            "---\nname: a\ndescription: \"Does a.\n---\nText.",
            "never-loaded",
            "in quotes",
        ),
        (
            ".github/skills/a/SKILL.md",
            "---\nname: a\ndescription: Use when: a\n---\nText.",
            "never-loaded",
            "in quotes",
        ),
        (
            ".claude/agents/a.md",
            "---\ndescription: Does a.\n---\nText.",
            "never-loaded",
            "`name`",
        ),
        (
            ".claude/rules/a.md",
            "---\nglobs: '*.py'\n---\nText.",
            "ignored-setting",
            "`paths`",
        ),
        (
            ".claude/rules/a.md",
            "---\npaths:\n  - **/*.py\n---\nText.",
            "ignored-setting",
            "in quotes",
        ),
        (
            ".claude/rules/a.md",
            "<!-- Made. -->\n---\npaths: '*.py'\n---\nText.",
            "ignored-setting",
            "first line",
        ),
        (
            ".claude/rules/a.md",
            "---\npaths: ['src/**', '!src/gen/**']\n---\nText.",
            "empty-pattern",
            "no folder",
        ),
        (
            ".claude/rules/a.md",
            "---\npaths: ./src/**\n---\nText.",
            "empty-pattern",
            "`./`",
        ),
        (
            ".claude/rules/a.md",
            "---\npaths: src/**\n---\n@../../src/notes.md",
            "broken-import",
            "whether or not",
        ),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: src\n---\nText.",
            "empty-pattern",
            "names a folder",
        ),
        (
            ".cursor/rules/a.mdc",
            "---\nglobs: [\"*.py\"]\n---\nText.",
            "ignored-setting",
            "bare",
        ),
        (
            ".cursor/rules/a.mdc",
            "---\nalways_apply: true\n---\nText.",
            "ignored-setting",
            "`alwaysApply`",
        ),
        (
            "CLAUDE.md",
            "See (@src/notes.md).",
            "broken-import",
            "line of its own",
        ),
        (
            "AGENTS.md",
            "@src/notes.md",
            "broken-import",
            "follows no imports",
        ),
    ] {
        let findings = Project::repository(&[(path, text), ("src/notes.md", "Notes.")]).findings();
        let is_it = |it: &&serde_json::Value| {
            it["code"] == code
                && it["file"] == path
                && format!("{} {}", it["message"], it["hint"]).contains(mend)
        };
        assert_eq!(
            findings.iter().filter(is_it).count(),
            1,
            "{path}: {findings:#?}"
        );
    }
}

#[test]
fn a_page_about_agents_a_guide_in_a_skill_and_a_mirrored_skill_are_no_findings() {
    let skill = format!(
        "---\nname: a\ndescription: Does a.\n---\n{}",
        "Check the order before you pack it, and note each part that is missing. ".repeat(4)
    );
    let project = Project::repository(&[
        ("CLAUDE.md", "Text."),
        ("docs/agents.md", "A page."),
        ("skills/b/SKILL.md", "A skill."),
        ("skills/b/AGENTS.md", "Part of it."),
        (".claude/skills/a/SKILL.md", &skill),
        (".agents/skills/a/SKILL.md", &skill),
    ]);
    assert_eq!(project.problems(), [] as [&str; 0]);
    project.replace(".agents/skills/a/SKILL.md", "missing", "broken");
    assert_eq!(
        project.problems(),
        ["pasted-copy .agents/skills/a/SKILL.md:5"]
    );
}

#[test]
fn text_that_is_sent_twice_is_found_and_the_hint_ends_it() {
    let project = Project::repository(&[
        ("AGENTS.md", "Be brief."),
        ("CLAUDE.md", "@AGENTS.md\n\nPlan first."),
        (".github/copilot-instructions.md", "Test."),
    ]);
    assert_eq!(project.problems(), ["loaded-twice CLAUDE.md:1"]);
    project
        .run(&["check"])
        .says("`.claude/rules/imports.md`, as the line `@../../AGENTS.md`");
    project.write("CLAUDE.md", "Plan first.");
    project.write(".claude/rules/imports.md", "@../../AGENTS.md");
    assert_eq!(project.problems(), [] as [&str; 0]);
    project.write(".claude/rules/again.md", "<!-- A copy. -->\nTest.");
    assert_eq!(project.problems(), ["loaded-twice .claude/rules/again.md"]);
}

#[test]
fn a_guide_that_git_ignores_can_be_taken_back_in() {
    let project = Project::repository(&[("AGENTS.md", "Be brief."), (".gitignore", "/AGENTS.md")]);
    project.commit();
    project.run(&["check"]).exits(1).says("`!AGENTS.md`");
    project.write(".katalogignore", "!AGENTS.md");
    assert!(
        project
            .run(&["bundle", "codex"])
            .exits(0)
            .stdout
            .contains("Be brief.")
    );
}
