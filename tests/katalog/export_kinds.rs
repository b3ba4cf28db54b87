//! What an export writes besides rules: nested guides, imports, subagents, commands and whole skills.

use crate::support::Project;

fn project(tools: &str, manifest: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::repository(files);
    project.write(
        "katalog.yaml",
        format!("languages: [en]\nexport: {{agent: coding, tools: [{tools}]}}"),
    );
    project.write("agents/coding.yaml", manifest);
    project
}

#[test]
fn a_folder_gets_a_nested_guide_from_the_manifest_or_the_file() {
    let files = [
        ("context/a.md", "Web text."),
        ("context/b.md", "---\nfolder: ./api/\n---\nApi text."),
    ];
    let project = project(
        "claude-code, codex, gemini-cli",
        "context: {a: {folder: apps/web}, b: }",
        &files,
    );
    project.katalog("export").exits(0);
    assert!(
        project.read("apps/web/AGENTS.md").contains("Web text.")
            && project.read("api/AGENTS.md").contains("Api text.")
    );
    assert!(
        project.has("api/.claude/rules/katalog.md")
            && project.has("api/GEMINI.md")
            && !project.has("AGENTS.md")
    );
    assert_eq!(project.problems(), [""; 0]);
    for (folder, why) in [
        ("../x", "inside the project"),
        (".git/hooks", "inside the project"),
        ("context", "its own sources"),
        ("a, paths: x", "`paths` too"),
    ] {
        project.write(
            "agents/coding.yaml",
            format!("context: {{a: {{folder: {folder}}}}}"),
        );
        project.katalog("export").exits(1).says(why);
    }
}

#[test]
fn a_file_that_was_moved_by_hand_keeps_its_globs_and_imports_only_what_is_open() {
    let project = project(
        "claude-code, codex",
        "context: [guide, py]",
        &[
            (
                "context/guide.md",
                "Be kind.\n\n@style.md\n\n@../hr.md\n\n@../a.local.md\n\n@../out.md\n\n@pay.md",
            ),
            (
                "context/py.md",
                "---\nglobs: \"*.py\"\nalwaysApply: false\n---\nUse types, and see @../style.md.",
            ),
            ("style.md", "Short lines."),
            ("hr.md", "---\nvisibility: private\n---\nzz"),
            (
                "context/pay.md",
                "---\nowner: hr\nvisibility: private\n---\nzz",
            ),
            ("a.local.md", "zz"),
            ("out.md", "zz"),
            (".gitignore", "out.md"),
        ],
    );
    project.katalog("export").exits(0).says("broken-import");
    let (guide, rule) = (
        project.read("AGENTS.md"),
        project.read(".claude/rules/katalog/py.md"),
    );
    assert!(
        guide.contains("Short lines.") && !guide.contains("Use types") && !guide.contains("zz"),
        "{guide}"
    );
    assert!(rule.contains("\"**/*.py\"") && !rule.contains("Short lines."));
    assert_eq!(project.problems(), ["broken-import context/guide.md"; 4]);
}

#[test]
fn no_new_guide_hides_the_users_nested_one() {
    let project = project(
        "claude-code",
        "instructions: Be kind.",
        &[("api/AGENTS.md", "Ours.")],
    );
    project.katalog("export").exits(0);
    assert!(!project.has("CLAUDE.md") && project.read("AGENTS.md").contains("Be kind."));
}

#[test]
fn subagents_and_commands_are_written_for_each_tool() {
    let project = project(
        "claude-code, codex, copilot, gemini-cli",
        "context: [kind]\nsubagents: [reviewer]\nskills: ['*']",
        &[
            ("context/kind.md", "Be kind."),
            ("context/bugs.md", "Look for bugs."),
            (
                "agents/reviewer.yaml",
                "description: Reviews.\ninstructions: Review.\ncontext: [kind, bugs]",
            ),
            (
                "skills/ship/SKILL.md",
                "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.",
            ),
        ],
    );
    project.katalog("export").exits(0);
    for path in [
        ".claude/agents/reviewer.md",
        ".codex/agents/reviewer.toml",
        ".gemini/agents/reviewer.md",
    ] {
        assert!(
            project.read(path).contains("Review.\n\nLook for bugs.\n"),
            "{path}"
        );
    }
    assert!(
        !project.has(".github/agents")
            && !project.has(".agents/skills")
            && project.has(".codex/skills/ship/agents/openai.yaml")
    );
    assert!(
        project
            .read(".gemini/commands/ship.toml")
            .contains("Ship {{args}}.")
    );
    assert_eq!(project.problems(), [""; 0]);
    project
        .katalog("mv agents/reviewer.yaml agents/critic.yaml")
        .exits(0);
    assert!(project.has(".claude/agents/critic.md") && !project.has(".claude/agents/reviewer.md"));
    for (manifest, why) in [
        ("instructions: Hi.", "needs a `description`"),
        (
            "description: A.\ncoding_tools: {claude-code: {hooks: x}}",
            "does not write `hooks`",
        ),
    ] {
        project.write("agents/critic.yaml", manifest);
        project.katalog("export").exits(1).says(why);
    }
    project.remove("agents/critic.yaml");
    project.katalog("export").exits(1).says("no agent `critic`");
}

#[test]
fn a_skill_arrives_whole_or_the_export_says_what_it_lacks() {
    let description = "It does one thing. ".repeat(56) + "End.";
    let project = project(
        "claude-code, codex",
        "skills: [a]",
        &[
            (
                "skills/a/SKILL.md",
                &format!("---\ndescription: {description}\n---\nText."),
            ),
            ("docs/page.md", "---\nmode: wide\n---\nPage."),
        ],
    );
    let parts = [
        "font.ttf",
        ".gitignore",
        ".env.example",
        "in/.eslintrc",
        "in/SKILL.md",
        "in/x.sh",
    ];
    parts.iter().for_each(|name| {
        project.write(
            &format!("skills/a/{name}"),
            "---\ndescription: Inner.\n---\nx",
        )
    });
    project.write("skills/a/font.ttf", [0, 1, 0xff]);
    project.write("skills/a/n.local.md", "Mine.");
    project
        .katalog("export")
        .exits(0)
        .says("without `n.local.md`");
    assert!(
        parts
            .iter()
            .all(|name| project.has(&format!(".claude/skills/a/{name}")))
    );
    assert!(project.read(".claude/skills/a/SKILL.md").contains("End."));
    assert!(
        project
            .findings()
            .iter()
            .all(|it| it["code"] != "ignored-file")
    );
    project.replace("katalog.yaml", "codex", "copilot");
    project.katalog("export").exits(0).says("drops the end");
    assert!(
        project
            .read(".claude/skills/a/SKILL.md")
            .contains("one thing.\"\n")
    );
}

#[test]
fn what_git_would_ignore_is_found_at_once() {
    let project = project(
        "claude-code",
        "context: {a: {paths: '*.c'}}",
        &[("context/a.md", "A."), (".gitignore", ".claude/")],
    );
    project.commit();
    project.katalog("export").exits(0).says("a clone will lack");
    assert_eq!(
        project.problems(),
        ["ignored-file .claude/rules/katalog/a.md"]
    );
}

#[test]
fn two_branches_that_edit_different_texts_merge() {
    let project = project(
        "codex",
        "context: [a, b]",
        &[("context/a.md", "One."), ("context/b.md", "Two.")],
    );
    let save = |path: &str, text: &str| {
        project.write(path, text);
        project.katalog("export").exits(0);
        project.commit();
    };
    save("context/a.md", "One.");
    project.git(&["branch", "other"]);
    save("context/a.md", "One.\nMore.");
    project.git(&["checkout", "-q", "other"]);
    save("context/b.md", "Second.");
    project.git(&["merge", "-q", "--no-edit", "-"]);
    project.katalog("export --check").exits(0);
    save("context/b.md", "Third.");
}

#[test]
fn a_record_of_version_1_still_guards_its_block() {
    let project = project("codex", "context: [a]", &[("context/a.md", "One.")]);
    let block = "<!-- katalog:begin (written by `katalog export`; edit its sources) -->\n\nOne.\n\n<!-- katalog:end -->\n";
    let hash = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(block));
    let record = serde_json::json!({"schema": 1, "tools": ["codex"], "files": {}, "blocks": {"AGENTS.md": {"source": "context/a.md", "sha256": hash}}});
    project.write("katalog.export.json", record.to_string());
    project.write("AGENTS.md", block.replace("One", "Mine"));
    project.katalog("export").exits(1).says("edited by hand");
    project.write("AGENTS.md", block);
    project.katalog("export --check").exits(0);
    project.write("context/a.md", "Two.");
    project.katalog("export").exits(0);
    assert_eq!(project.json("katalog.export.json")["schema"], 2);
}

#[test]
fn slips_that_a_tool_takes_in_silence_are_found() {
    let project = Project::repository(&[
        (
            "CLAUDE.md",
            "@team docs/style.md\n\nSee `src/db/pool.rs`, and name yours like `app/page.rs`.",
        ),
        ("team docs/style.md", "Style."),
        ("src/storage/pool.rs", ""),
        ("src/page.rs", ""),
        (
            ".cursor/rules/a.mdc",
            "---\ndescription: >-\n  Folded.\n---\nText.",
        ),
        (
            ".claude/rules/py.md",
            "---\npaths: '**/*.py'\n---\nOne.\nTwo.\nThree.",
        ),
        (
            ".github/instructions/py.instructions.md",
            "---\napplyTo: '**/*.py'\n---\nOne.\n2.\nThree.",
        ),
    ]);
    assert_eq!(
        project.problems(),
        [
            "loaded-twice .claude/rules/py.md",
            "ignored-setting .cursor/rules/a.mdc:2",
            "broken-import CLAUDE.md:1",
            "broken-link CLAUDE.md:3"
        ]
    );
}
