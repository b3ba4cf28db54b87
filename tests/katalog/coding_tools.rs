//! What each coding tool loads, and in which order.

use serde_json::{Value, json};

use crate::support::Project;

const SKILL: &str = "---\nname: deploy\ndescription: Ships a release.\n---\nRun the pipeline.";

/// The files that `agent` has loaded for work on `path`, in order.
#[track_caller]
pub fn loaded(project: &Project, agent: &str, path: &str) -> Vec<String> {
    let arguments = ["tokens", agent, "--path", path, "--format", "json"];
    let report = project.run(&arguments).exits(0).json();
    let parts = report["agents"][0]["every_turn"].as_array().unwrap().iter();
    let files = parts.filter(|part| part["kind"] == "file");
    files
        .map(|part| part["name"].as_str().unwrap().to_owned())
        .collect()
}

pub fn bundle(project: &Project, agent: &str) -> Value {
    project
        .run(&["bundle", agent, "--format", "json"])
        .exits(0)
        .json()
}

pub fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn codex_takes_one_file_a_folder_from_the_root_down() {
    let project = Project::repository(&[
        ("AGENTS.md", "Root. @extra.md"),
        ("extra.md", "Not an import here."),
        ("api/AGENTS.md", "Hidden."),
        ("api/AGENTS.override.md", "API."),
        ("api/[id]/AGENTS.md", "One item."),
        ("api-docs/AGENTS.md", "A neighbour."),
        (".agents/skills/deploy/SKILL.md", SKILL),
    ]);
    assert_eq!(loaded(&project, "codex", "."), ["AGENTS.md"]);
    assert_eq!(
        loaded(&project, "codex", "api"),
        ["AGENTS.md", "api/AGENTS.override.md"]
    );
    assert_eq!(
        loaded(&project, "codex", "api/[id]/page.ts"),
        ["AGENTS.md", "api/AGENTS.override.md", "api/[id]/AGENTS.md"]
    );
    let bundle = bundle(&project, "codex");
    let prompt = bundle["prompt"].as_str().unwrap();
    assert!(
        prompt.ends_with("- deploy: (file: r1/deploy/SKILL.md)\n"),
        "{prompt}"
    );
    assert_eq!(bundle["skills"][0]["content"], "Run the pipeline.");
    let exact = tiktoken_rs::o200k_base_singleton()
        .encode_ordinary(prompt)
        .len();
    assert_eq!(bundle["tokens"]["prompt"], exact);
    project.run(&["check"]).exits(0).says("(found: Codex)");
    assert_eq!(project.problems(), ["broken-import AGENTS.md:1"]);
}

#[test]
fn claude_code_follows_imports_and_scopes_rules() {
    let project = Project::repository(&[
        (
            "CLAUDE.md",
            "See @docs/style.md, and ask me@example.md about `@x.md` or @param.\n\n<!-- Note to self -->\n\nEnd.",
        ),
        ("CLAUDE.local.md", "Mine."),
        ("docs/style.md", "@words.md"),
        ("docs/words.md", "@../CLAUDE.md @style.md"),
        (
            ".claude/rules/a.md",
            "---\npaths:\n  - src/**/*.{ts,tsx}\n---\nTyped.",
        ),
        (".claude/rules/deep/b.md", "Always."),
        (".claude/rules/c.md", "---\npaths: *.py\n---\nPython."),
        ("src/CLAUDE.md", "@notes.txt"),
        ("src/notes.txt", "Notes."),
    ]);
    let start = [
        "CLAUDE.md",
        "docs/style.md",
        "docs/words.md",
        ".claude/rules/deep/b.md",
    ];
    let with = |more: &[&'static str]| [&start, more].concat();
    assert_eq!(loaded(&project, "claude-code", "README.md"), start);
    assert_eq!(
        loaded(&project, "claude-code", "a/b.py"),
        with(&[".claude/rules/c.md"])
    );
    assert_eq!(
        loaded(&project, "claude-code", "src/ui/x.tsx"),
        with(&["src/CLAUDE.md", "src/notes.txt", ".claude/rules/a.md"])
    );
    let prompt = project.run(&["bundle", "claude-code"]).stdout;
    assert!(prompt.contains("End.") && !prompt.contains("Note to self"));
    assert_eq!(project.findings(), [] as [Value; 0]);
}

#[test]
fn claude_code_reads_agents_md_only_without_a_claude_md() {
    let project = Project::repository(&[("AGENTS.md", "Shared."), (".claude/settings.json", "{}")]);
    assert_eq!(loaded(&project, "claude-code", "."), ["AGENTS.md"]);
    project.write(".claude/CLAUDE.md", "Own.");
    assert_eq!(loaded(&project, "claude-code", "."), [".claude/CLAUDE.md"]);
    assert_eq!(project.problems(), ["never-loaded AGENTS.md"]);
    project.write(".claude/CLAUDE.md", "@../AGENTS.md");
    assert_eq!(
        loaded(&project, "claude-code", "."),
        [".claude/CLAUDE.md", "AGENTS.md"]
    );
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn copilot_goes_by_apply_to() {
    let rule = |name| format!(".github/instructions/{name}.instructions.md");
    let project = Project::repository(&[
        (".github/copilot-instructions.md", "Own."),
        ("AGENTS.md", "Shared."),
        ("app/AGENTS.md", "App."),
        (&rule("all"), "---\napplyTo: '**'\n---\nAll."),
        (
            &rule("asked"),
            "---\ndescription: Use when: asked\n---\nAsked.",
        ),
        (
            &rule("jvm/style"),
            "---\napplyTo: '**/*.{java,kt}, pom.xml'\n---\nJVM.",
        ),
    ]);
    let start = [
        ".github/copilot-instructions.md",
        "AGENTS.md",
        &rule("all"),
        &rule("asked"),
    ];
    assert_eq!(loaded(&project, "copilot", "."), start);
    assert_eq!(
        loaded(&project, "copilot", "app/Main.kt"),
        [&start[..], &["app/AGENTS.md", &rule("jvm/style")]].concat()
    );
    let context = &bundle(&project, "copilot")["context"];
    assert_eq!(context[4]["description"], "Use when: asked");
    assert_eq!(context[5]["paths"], json!(["**/*.{java,kt}", "pom.xml"]));
}

#[test]
fn cursor_has_four_kinds_of_rule() {
    let project = Project::repository(&[
        ("AGENTS.md", "Shared."),
        (".cursorrules", "Old."),
        (
            ".cursor/rules/always.mdc",
            "---\nglobs: *.go\nalwaysApply: true\n---\nAlways.",
        ),
        (
            ".cursor/rules/asked.mdc",
            "---\ndescription: On request\nglobs:\n---\nAsked.",
        ),
        (
            ".cursor/rules/manual.mdc",
            "---\nalwaysApply: false\n---\nManual.",
        ),
        (
            ".cursor/rules/typed.mdc",
            "\u{feff}---\r\nglobs: **/*.ts,*.tsx\r\n---\r\nTyped.",
        ),
        (".cursor/rules/wrong.md", "Never."),
        (
            "web/.cursor/rules/local.mdc",
            "---\nglobs: *.ts\n---\nLocal.",
        ),
    ]);
    let start = ["AGENTS.md", ".cursorrules", ".cursor/rules/always.mdc"];
    let with = |more: &[&'static str]| [&start, more].concat();
    assert_eq!(loaded(&project, "cursor", "."), start);
    assert_eq!(
        loaded(&project, "cursor", "a.ts"),
        with(&[".cursor/rules/typed.mdc"])
    );
    assert_eq!(
        loaded(&project, "cursor", "web/ui/a.ts"),
        with(&[".cursor/rules/typed.mdc", "web/.cursor/rules/local.mdc"])
    );
    assert_eq!(
        column(&bundle(&project, "cursor")["context"], "mode")[3..],
        ["link"; 4]
    );
    assert_eq!(project.problems(), ["never-loaded .cursor/rules/wrong.md"]);
}

#[test]
fn gemini_cli_follows_five_hops_and_its_settings() {
    let project = Project::repository(&[("GEMINI.md", "@./1.md"), ("lib/GEMINI.md", "Lib.")]);
    for hop in 1..=6 {
        project.write(&format!("{hop}.md"), format!("@./{}.md", hop + 1));
    }
    let start = ["GEMINI.md", "1.md", "2.md", "3.md", "4.md", "5.md"];
    assert_eq!(loaded(&project, "gemini-cli", "."), start);
    assert_eq!(
        loaded(&project, "gemini-cli", "lib/a.rs"),
        [&start[..], &["lib/GEMINI.md"]].concat()
    );
    assert_eq!(project.problems(), ["tool-limit 5.md:1"]);

    project.write("AGENTS.md", "Shared.");
    let settings = "{\n// ours\n\"context\": {\"fileName\": [\"AGENTS.md\"]}}";
    project.write(".gemini/settings.json", settings);
    assert_eq!(
        loaded(&project, "gemini-cli", "lib/a.rs"),
        [&start[..], &["AGENTS.md", "lib/GEMINI.md"]].concat()
    );
}

#[test]
fn careti_loads_everything_everywhere() {
    let project = Project::repository(&[
        (".agents/context/rules.json", "{}"),
        (".agents/context/team/style.md", "Style."),
        (".agents/workflows/release.md", "Release."),
        ("AGENTS.md", "Root."),
        ("api/agents.md", "API."),
        ("caret-docs/guide.md", "# Guide"),
        ("work-logs/2026/may.md", "# May"),
    ]);
    let all = [
        ".agents/context/rules.json",
        ".agents/context/team/style.md",
        "AGENTS.md",
        "api/agents.md",
    ];
    assert_eq!(loaded(&project, "careti", "."), all);
    assert_eq!(loaded(&project, "careti", "web/a.ts"), all);
    assert_eq!(
        bundle(&project, "careti")["context"][4]["content"],
        "Release."
    );
    project.build();
    assert!(project.has("dist/site/en/docs/caret-docs/guide.md.html"));
    assert!(project.has("dist/site/en/docs/work-logs/2026/may.md.html"));
}

#[test]
fn markdown_agents_and_skills_may_share_names() {
    let project = Project::repository(&[
        (
            ".claude/agents/review.md",
            "---\nname: review\nmodel: inherit\nskills: deploy\n---\nYou review.",
        ),
        (".claude/skills/deploy/SKILL.md", SKILL),
        (
            ".github/agents/review.agent.md",
            "---\nmodel: [GPT-4.1 (copilot), o3]\n---\nSo do you.",
        ),
        (".github/agents/copilot.agent.md", "A namesake."),
        (".github/skills/deploy/SKILL.md", SKILL),
        (".github/skills/deploy/staging/SKILL.md", "Part of it."),
    ]);
    project
        .build()
        .says("2 skills (found: Claude Code, Copilot)");
    assert_eq!(
        column(&project.json("dist/bundles/index.json")["bundles"], "agent"),
        [
            "claude-code",
            "copilot",
            "copilot-copilot",
            "review",
            "review-copilot"
        ]
    );
    assert_eq!(
        project.read("dist/bundles/review/en/prompt.md"),
        "You review.\n\n<skill name=\"deploy\">\nRun the pipeline.\n</skill>\n"
    );
    assert_eq!(
        bundle(&project, "review-copilot")["model"],
        "GPT-4.1 (copilot)"
    );
    assert_eq!(
        bundle(&project, "copilot")["skills"][0]["files"][0]["path"],
        "staging/SKILL.md"
    );
}

#[cfg(unix)]
#[test]
fn a_linked_file_appears_once_with_all_its_carriers() {
    let project = Project::repository(&[
        ("AGENTS.md", "Shared."),
        (".agents/skills/deploy/SKILL.md", SKILL),
    ]);
    project.write(".claude/settings.json", "{}");
    std::os::unix::fs::symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
    std::os::unix::fs::symlink("../.agents/skills", project.path(".claude/skills")).unwrap();
    project.build().says("1 file, 2 agents, 1 skill");
    let file = &project.json("dist/site/api/v1/context.json")["items"][0];
    assert_eq!(file["name"], "AGENTS.md");
    assert_eq!(column(&file["used_by"], "id"), ["claude-code", "codex"]);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn a_negated_glob_takes_paths_out_and_no_path_costs_less_than_the_start() {
    let rule = "---\npaths: [\"**/*.rs\", \"!**/*.gen.rs\"]\n---\nA.";
    let project = Project::repository(&[(".claude/rules/a.md", rule)]);
    assert_eq!(
        loaded(&project, "claude-code", "src/a.rs"),
        [".claude/rules/a.md"]
    );
    assert_eq!(loaded(&project, "claude-code", "src/a.gen.rs"), [""; 0]);

    let turn = |more: &[&str]| {
        let arguments = [&["tokens", "claude-code", "--format", "json"], more].concat();
        let report = project.run(&arguments).exits(0).json();
        report["agents"][0]["turn"]["tokens"].as_u64().unwrap()
    };
    assert_eq!(turn(&["--path", "README.md"]), turn(&[]));
    assert!(turn(&["--path", "src/a.rs"]) > turn(&[]));
}

#[test]
fn agents_with_one_stem_are_told_apart_by_their_folders() {
    let project = Project::repository(&[
        (".cursor/agents/api/review.md", "A."),
        (".cursor/agents/web/review.md", "B."),
        (".cursor/agents/web/plan.md", "C."),
    ]);
    project.build();
    let index = project.json("dist/bundles/index.json");
    assert_eq!(
        column(&index["bundles"], "agent"),
        ["api-review", "cursor", "plan", "web-review"]
    );
}
