//! `katalog export`: what it writes, what it keeps, and what it refuses.

use proptest::prelude::*;

use crate::support::{Project, Run, seeded};

const TOOLS: [&str; 6] = [
    "claude-code",
    "codex",
    "copilot",
    "cursor",
    "gemini-cli",
    "careti",
];
const RULE: &str = ".claude/rules/katalog/python.md";

fn settings(tools: &[&str]) -> String {
    format!("export: {{agent: coding, tools: [{}]}}\n", tools.join(", "))
}

fn project() -> Project {
    Project::repository(&[
        ("katalog.yaml", &settings(&TOOLS)),
        (
            "agents/coding.yaml",
            "owner: platform\ncontext:\n  security: inject\n  python: {paths: [\"*.py\"]}\n  release: link\nskills: [review]",
        ),
        ("context/security.md", "Never log a token."),
        ("context/python.md", "Use type hints."),
        (
            "context/release.md",
            "---\ndescription: |\n  Use when: you ship\n  \"Größeres\" --- or less\n---\nTag it.",
        ),
        (
            "skills/review/SKILL.md",
            "---\nname: review\ndescription: Reviews a change.\nallowed-tools: Read\nowner: platform\n---\nRead it.",
        ),
    ])
}

fn export(project: &Project) -> Run {
    project.run(&["export"])
}

fn is_current(project: &Project) -> bool {
    project.run(&["export", "--check"]).code == Some(0)
}

#[test]
fn what_people_wrote_is_kept_and_comes_back_when_nothing_is_exported() {
    let project = project();
    project.write("AGENTS.md", "\u{feff}# Ours\r\n\r\nBe kind.\r\n");
    project.write(".claude/rules/own.md", "Ours.");
    project.write(".gemini/settings.json", "{\n// Ours.\n\"theme\": \"dark\"}");
    let before = project.tree("");
    assert!(!is_current(&project));
    assert_eq!(project.tree(""), before);
    assert!(export(&project).exits(0).stdout.contains("Gemini CLI"));
    let guide = project.read("AGENTS.md");
    assert!(
        guide.starts_with("\u{feff}# Ours\r\n\r\nBe kind.\r\n")
            && guide.contains("Never log a token.\r\n")
    );
    assert!(is_current(&project));
    export(&project).exits(0).says("Unchanged");

    project.write("katalog.yaml", "");
    assert!(!is_current(&project));
    export(&project).exits(0);
    project.write("katalog.yaml", settings(&TOOLS));
    assert_eq!(project.tree(""), before);
}

#[test]
fn the_copies_of_a_source_or_a_tool_go_with_it() {
    let project = project();
    export(&project).exits(0);
    for (path, old, copy) in [
        ("katalog.yaml", "cursor, ", ".cursor"),
        (
            "agents/coding.yaml",
            "  python: {paths: [\"*.py\"]}\n",
            RULE,
        ),
        (
            "agents/coding.yaml",
            "skills: [review]",
            ".agents/skills/review",
        ),
    ] {
        assert!(project.has(copy));
        project.replace(path, old, "");
        assert!(!is_current(&project));
        export(&project).exits(0);
        assert!(!project.has(copy) && is_current(&project));
    }
}

#[test]
fn an_edit_by_hand_is_refused_with_its_source_and_nothing_is_written() {
    for (path, old, source) in [
        (RULE, "type", "context/python.md"),
        ("AGENTS.md", "token", "context/security.md"),
        ("AGENTS.md", "<!-- katalog:end -->", "no partner"),
    ] {
        let project = project();
        export(&project).exits(0);
        project.replace(path, old, "mine");
        project.replace("context/release.md", "Tag", "Sign");
        let before = project.tree("");
        export(&project).exits(1).says(source);
        assert_eq!(project.tree(""), before);
    }
    let project = project();
    project.write(".claude/skills/review/SKILL.md", "Mine.");
    export(&project)
        .exits(1)
        .says(".claude/skills/review/SKILL.md");
    assert!(!project.has("AGENTS.md"));
}

#[test]
fn a_checkout_with_crlf_and_a_run_that_was_killed_are_no_edits() {
    let project = project();
    export(&project).exits(0);
    for path in [RULE, "AGENTS.md", "katalog.export.json"] {
        project.write(path, project.read(path).replace('\n', "\r\n"));
    }
    assert!(is_current(&project));
    let record = project.read("katalog.export.json");
    project.replace("context/python.md", "type", "more");
    project.replace("context/security.md", "token", "key");
    export(&project).exits(0);
    project.write("katalog.export.json", record);
    export(&project).exits(0);
    assert!(is_current(&project));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_nothing() {
    let project = project();
    project.write("AGENTS.md", "Ours. ".repeat(2000));
    let before = project.tree("");
    project
        .run_in_shell("trap '' XFSZ; ulimit -f 8", "export")
        .exits(2);
    assert_eq!(project.tree(""), before);
}

#[test]
fn restricted_text_is_not_exported_and_its_copies_go() {
    let project = project();
    export(&project).exits(0);
    project.write("context/.meta.yaml", "owner: platform\nvisibility: private");
    project.replace(
        "skills/review/SKILL.md",
        "owner:",
        "visibility: private\nowner:",
    );
    export(&project).exits(0).says("not-exported");
    let mut left = project.tree("");
    left.retain(|path, _| {
        !["agents", "context", "skills"].contains(&path.split('/').next().unwrap())
    });
    assert_eq!(
        Vec::from_iter(left.keys()),
        ["katalog.export.json", "katalog.yaml"]
    );
}

#[test]
fn each_file_is_written_as_its_tool_reads_it() {
    let project = project();
    project.replace(
        "agents/coding.yaml",
        "[\"*.py\"]",
        "[\"api/**\", \"*.{py,pyi}\", ./büro/]",
    );
    project.write("context/python.md", "See [the steps](release.md#tag), ![a](<my plan.png>) and [b].\n\n`[c](x.md)` and @docs/x.md.\n\n[b]: ../README.md \"Title\"");
    export(&project).exits(0);
    let body = "<!-- katalog export: edit context/python.md -->\n\nSee [the steps](../../../context/release.md#tag), ![a](<../../../context/my%20plan.png>) and [b].\n\n`[c](x.md)` and `@docs/x.md`.\n\n[b]: ../../../README.md \"Title\"\n";
    assert_eq!(
        project.read(RULE),
        format!(
            "---\npaths:\n  - \"api/**/*\"\n  - \"**/*.{{py,pyi}}\"\n  - \"büro/**/*\"\n---\n{body}"
        )
    );
    assert_eq!(
        project.read(".cursor/rules/katalog/python.mdc"),
        format!(
            "---\nglobs: api/**/*, **/*.{{py,pyi}}, büro/**/*\nalwaysApply: false\n---\n{body}"
        )
    );
    assert!(project.read(".agents/skills/release/SKILL.md").starts_with(
        "---\nname: release\ndescription: \"Use when: you ship \\\"Größeres\\\" — or less\"\n---\n"
    ));
    assert!(project.read(".claude/skills/review/SKILL.md").starts_with(
        "---\nname: review\ndescription: \"Reviews a change.\"\nallowed-tools: \"Read\"\n---\n"
    ));
}

#[cfg(unix)]
#[test]
fn a_script_stays_executable_and_no_link_is_followed_out() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = project();
    project.write("skills/review/run.sh", "true");
    project.write("skills/review/logo.png", [0x89, 0, 1]);
    std::fs::set_permissions(
        project.path("skills/review/run.sh"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    export(&project).exits(0);
    assert_ne!(
        project
            .path(".claude/skills/review/run.sh")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o100,
        0
    );
    assert_eq!(
        project.tree(".agents/skills/review")["logo.png"],
        [0x89, 0, 1]
    );

    // An export that was made on Windows lacks the bit. It passes, and the next export adds it.
    let copy = project.path(".claude/skills/review/run.sh");
    std::fs::set_permissions(&copy, PermissionsExt::from_mode(0o644)).unwrap();
    project.run(&["export", "--check"]).exits(0);
    assert!(!project.run(&["check"]).stderr.contains("outdated-export"));
    export(&project).exits(0);
    assert_ne!(copy.metadata().unwrap().permissions().mode() & 0o100, 0);

    project.write("../outside.md", "Secret.");
    for link in ["skills/review/more.md", "GEMINI.md"] {
        let _ = std::fs::remove_file(project.path(link));
        symlink(project.path("../outside.md"), project.path(link)).unwrap();
        assert_ne!(export(&project).code, Some(0));
        assert!(
            !project.has(".agents/skills/review/more.md")
                && project.read("../outside.md") == "Secret."
        );
        project.remove(link);
    }
}

#[test]
fn a_duplicate_that_cannot_be_avoided_has_its_cost() {
    let project = project();
    project.write("CLAUDE.md", "@AGENTS.md");
    let run = export(&project).exits(0).says("loaded-twice");
    let row = run
        .stdout
        .lines()
        .find(|line| line.starts_with("Copilot"))
        .unwrap();
    assert!(
        row.contains("for text that it sends twice") && row.contains("point tools without globs"),
        "{row}"
    );
}

#[test]
fn what_was_exported_is_counted_and_is_no_second_source() {
    let project = project();
    project.write("AGENTS.md", "Be kind.");
    project.write(
        "katalog.yaml",
        settings(&TOOLS) + "sources: [claude-code, cursor]",
    );
    project.replace(
        "agents/coding.yaml",
        "context:",
        "context:\n  AGENTS.md: inject",
    );
    export(&project).exits(0);
    assert!(is_current(&project));
    project.build();
    let files = project.json("dist/site/api/v1/context.json");
    assert_eq!(
        crate::support::rows(&files["items"], &["name"]),
        ["AGENTS.md", "python", "release", "security"]
    );
    for agent in ["coding", "claude-code"] {
        assert_eq!(
            project
                .read(&format!("dist/bundles/{agent}/en/prompt.md"))
                .matches("Never log")
                .count(),
            1
        );
    }
}

const PIECES: [&str; 9] = [
    "Plain words.",
    "# Heading",
    "@AGENTS.md",
    "ask @alice",
    "<!-- katalog:end -->",
    "---",
    "```\n@CLAUDE.md\n```",
    "[a](f0.md)",
    "Żółć: \"x\"",
];
const GLOBS: [(&str, &str); 4] = [
    ("*.py", "a/b.py"),
    ("api/**", "api/v1/x.rs"),
    ("src/*.{ts,tsx}", "src/x.tsx"),
    ("docs/", "a/docs/x.txt"),
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_tool_reads_back_every_text_once(
        tools in prop::sample::subsequence(TOOLS.to_vec(), 1..=6),
        files in prop::collection::vec((0..6_usize, prop::collection::vec(prop::sample::select(PIECES.to_vec()), 0..4)), 1..7),
        guides in prop::sample::subsequence(vec!["AGENTS.md", "CLAUDE.md", "GEMINI.md"], 0..=3),
    ) {
        let project = Project::repository(&[("katalog.yaml", &settings(&tools))]);
        guides.iter().for_each(|guide| project.write(guide, format!("Ours in {guide}")));
        let mut manifest = "context:\n".to_owned();
        for (at, (kind, pieces)) in files.iter().enumerate() {
            project.write(&format!("context/f{at}.md"), format!("Text\n\n{}\n\nmark{at}", pieces.join("\n\n")));
            let bound = GLOBS.get(*kind).map_or(["inject", "link"][kind % 2].to_owned(), |(glob, _)| format!("{{paths: [\"{glob}\"]}}"));
            manifest += &format!("  f{at}: {bound}\n");
        }
        project.write("agents/coding.yaml", manifest);
        export(&project).exits(0);
        prop_assert!(is_current(&project));
        project.remove("katalog.yaml");
        project.remove("agents/coding.yaml");
        project.run(&["build", "--only", "bundles"]).exits(0);
        for tool in tools {
            let bundle = project.json(&format!("dist/bundles/{tool}/en/bundle.json"));
            let (prompt, all) = (bundle["prompt"].as_str().unwrap(), bundle.to_string());
            for (at, (kind, _)) in files.iter().enumerate() {
                let (mark, has_globs) = (format!("mark{at}"), ["claude-code", "copilot", "cursor"].contains(&tool));
                prop_assert_eq!(prompt.matches(&mark).count(), usize::from(*kind == 4), "{} {}", tool, prompt);
                match GLOBS.get(*kind) {
                    Some(_) if !has_globs => prop_assert!(prompt.contains(&format!("`context/f{at}.md`")), "{}", prompt),
                    scope => {
                        prop_assert_eq!(all.matches(&mark).count(), 1, "{} {}", tool, all);
                        for (path, is_due) in scope.into_iter().flat_map(|(_, path)| [(*path, true), ("lib/api/x.c", false)]) {
                            let cost = project.run(&["tokens", tool, "--path", path, "--format", "json"]).json();
                            prop_assert_eq!(cost["agents"][0]["every_turn"].to_string().contains(&format!("/f{at}.")), is_due);
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn slips_in_the_sources_do_no_harm_at_the_destination() {
    let project = project();
    project.write(
        "context/security.md",
        "<img src=\"lock.png\">\n\n```sh\nmake",
    );
    project.write("skills/review/notes.local.md", "Personal.");
    export(&project).exits(0);
    let guide = project.read("AGENTS.md");
    assert!(
        guide.contains("src=\"context/lock.png\"") && guide.contains("make\n```\n"),
        "{guide}"
    );
    assert!(!project.has(".agents/skills/review/notes.local.md"));
    project.replace("agents/coding.yaml", "security:", "secruity/*:");
    export(&project).exits(1).says("empty-pattern");
    assert_eq!(project.read("AGENTS.md"), guide);
}
