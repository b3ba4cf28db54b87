//! Flaws in coding tools' files, and what must stay out of the output.

use katalog::internals::imports::{self, Dialect};
use katalog::internals::{regions, tool_front_matter as front_matter};
use proptest::prelude::*;

use crate::coding_tools::{bundle, column, loaded};
use crate::support::{Project, seeded};

const SECRET: &str = "zebracrossing";

#[track_caller]
fn builds_without_the_secret(project: &Project, folder: &str) {
    project.build();
    for (path, bytes) in project.tree(folder) {
        assert!(!String::from_utf8_lossy(&bytes).contains(SECRET), "{path}");
    }
}

#[test]
fn a_flawed_file_is_a_warning_and_the_rest_builds() {
    let project = Project::repository(&[
        ("CLAUDE.md", "Fine. @docs/gone.md @types/node @alice"),
        (".claude/rules/glob.md", "---\npaths: src/[\n---\nGlob."),
        (".claude/rules/open.md", "---\npaths: src/**\n\nOpen."),
        (
            ".claude/skills/ship/SKILL.md",
            "---\nname: Ship It\n---\nShip.",
        ),
    ]);
    project.write(
        ".claude/rules/latin.md",
        [SECRET.as_bytes(), b" \xfc"].concat(),
    );
    project.write(
        ".claude/rules/huge.md",
        format!("{SECRET} ").repeat(700_000),
    );
    project.write(".claude/skills/ship/logo.png", b"\x89PNG\0");
    builds_without_the_secret(&project, "dist");
    assert_eq!(
        project.problems(),
        [
            "empty-pattern .claude/rules/glob.md:2",
            "limit .claude/rules/huge.md",
            "not-utf8 .claude/rules/latin.md",
            "ignored-setting .claude/rules/open.md:1",
            "missing-description .claude/skills/ship/SKILL.md",
            "tool-limit .claude/skills/ship/SKILL.md:2",
            "broken-import CLAUDE.md:1",
        ]
    );
}

#[test]
fn a_credential_stays_an_error() {
    let key = ["ghp", "Qm7Zk2Vx9Lr4Tn8Wb3Yc6Hd1Jf5Gs0Pa2Ke7"].join("_");
    let project = Project::repository(&[(".github/agents/bot.agent.md", &key)]);
    project.run(&["build"]).exits(1).says("error[credential]");
}

#[test]
fn imports_bring_in_nothing_that_is_not_shared() {
    let project = Project::with(&[
        ("katalog.yaml", "sources: [claude-code]"),
        (".gitignore", "notes/"),
        ("notes/mine.md", SECRET),
        ("notes/CLAUDE.md", SECRET),
        ("notes/plan.svg", SECRET),
        ("node_modules/x/CLAUDE.md", SECRET),
        ("CLAUDE.local.md", SECRET),
        (".env", SECRET),
        ("../outside.md", SECRET),
        (
            "plans.md",
            &format!("---\nvisibility: private\n---\n{SECRET}"),
        ),
        ("context/pay.csv", SECRET),
        (
            "context/pay.csv.meta.yaml",
            "visibility: private\nowner: hr",
        ),
        (
            "agents/hr.yaml",
            &format!("visibility: private\nstatus: draft\ninstructions: {SECRET}"),
        ),
        ("other/katalog.yaml", ""),
        ("other/context/.meta.yaml", "visibility: private\nowner: hr"),
        ("other/context/pay.csv", SECRET),
    ]);
    project.write("CLAUDE.md", "Start.");
    project.build();
    project.write("dist/left.md", SECRET);
    let imports = "@notes/mine.md @CLAUDE.local.md @.env @../outside.md @~/.claude/mine.md @plans.md \
        @context/pay.csv @agents/hr.yaml @other/context/pay.csv @dist/left.md";
    project.write("CLAUDE.md", format!("{imports}\n\n![](notes/plan.svg)"));
    builds_without_the_secret(&project, "dist/site");
    builds_without_the_secret(&project, "dist/bundles");
    assert_eq!(
        column(&bundle(&project, "claude-code")["context"], "name"),
        ["CLAUDE.md"]
    );
    let findings = project.findings().into_iter();
    assert_eq!(
        findings
            .filter(|found| found["code"] == "private-import")
            .count(),
        10
    );
}

#[test]
fn visibility_in_a_tools_file_keeps_it_off_the_site() {
    let private = format!("---\nvisibility: private\ndescription: {SECRET}\n---\n{SECRET}");
    let project = Project::repository(&[
        (".claude/rules/plans.md", &private),
        (".claude/skills/plan/SKILL.md", &private),
        (".claude/agents/planner.md", &private),
        (".claude/agents/open.md", "---\nskills: [plan]\n---\nOpen."),
    ]);
    builds_without_the_secret(&project, "dist/site");
    assert!(
        project
            .read("dist/bundles/claude-code/en/prompt.md")
            .contains(SECRET)
    );
}

#[cfg(unix)]
#[test]
fn links_bring_in_nothing_that_is_not_shared() {
    let project = Project::repository(&[
        ("AGENTS.md", "Fine."),
        (".gitignore", "notes/"),
        (
            ".agents/skills/ship/SKILL.md",
            "---\ndescription: Ships.\n---\nShip.",
        ),
        ("notes/mine.md", SECRET),
        ("../outside.md", SECRET),
    ]);
    for (link, target) in [
        ("CLAUDE.md", "notes/mine.md"),
        ("GEMINI.md", "../outside.md"),
        (".agents/skills/ship/more", "../../../notes"),
        ("result", "../elsewhere"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    builds_without_the_secret(&project, "dist");
    assert_eq!(
        project.problems(),
        [
            "unsafe-link .agents/skills/ship/more/mine.md",
            "never-loaded AGENTS.md",
            "unsafe-link CLAUDE.md",
            "unsafe-link GEMINI.md"
        ]
    );
}

#[test]
fn codex_cuts_at_32_kib_in_all() {
    let lines = |count| "Fifteen letters\n".repeat(count);
    let project = Project::repository(&[
        ("AGENTS.md", &lines(1024)),
        ("a/AGENTS.md", &(lines(1024) + "Cut.\n")),
        ("a/b/AGENTS.md", "Dropped."),
        ("c/AGENTS.md", &lines(1024)),
    ]);
    assert_eq!(
        loaded(&project, "codex", "a/b/x"),
        ["AGENTS.md", "a/AGENTS.md"]
    );
    assert_eq!(
        bundle(&project, "codex")["context"][1]["content"],
        lines(1024).trim_end()
    );
    let mut problems = project.problems();
    problems.retain(|problem| problem.starts_with("tool-limit"));
    assert_eq!(
        problems,
        ["tool-limit a/AGENTS.md:1025", "tool-limit a/b/AGENTS.md:1"]
    );
}

#[test]
fn a_rule_set_over_the_window_is_a_warning() {
    let body = "word ".repeat(130_000);
    for settings in ["alwaysApply: true", "globs: **/*"] {
        let rule = format!("---\n{settings}\n---\n{body}");
        let project = Project::repository(&[(".cursor/rules/big.mdc", &rule)]);
        project
            .run(&["check"])
            .exits(0)
            .says("warning[over-window]");
    }
}

#[test]
fn a_folder_without_anything_says_what_was_looked_for() {
    let project = Project::repository(&[("README.md", "Hello."), ("CLAUDE.local.md", "Mine.")]);
    project.run(&["build"]).exits(1).says("`AGENTS.md`");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_can_be_scanned(text in r"(---\n|\n|\r|globs: |- |@|`|~~~|<!--|-->|[ \\*\[\]{},:'#>aż./])*") {
        prop_assert!(text.is_char_boundary(front_matter::read(&text).body_start));
        prop_assert!(regions::without_block_comments(&text).len() <= text.len());
        for dialect in [Dialect::Claude, Dialect::Gemini] {
            for import in imports::find(&text, dialect) {
                prop_assert!(text[import.span].starts_with('@'));
            }
        }
    }
}
