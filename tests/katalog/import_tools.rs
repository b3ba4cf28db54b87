//! `katalog import tools`: each tool goes on getting what it got.

use std::collections::BTreeMap;

use katalog::internals::{self, Files, Options};
use proptest::prelude::*;

use crate::support::{Project, Run, seeded};

fn import(project: &Project) -> Run {
    project.katalog("import tools")
}

fn imported(files: &[(&str, &str)]) -> (Project, Run) {
    let project = Project::repository(files);
    let run = import(&project).exits(0);
    project.katalog("export --check").exits(0);
    (project, run)
}

const SKILL: &str = "---\nname: review\ndescription: Use when: you review a change\n---\nSee [more](more.md) and [the style](../../../docs/style.md).";

#[test]
fn copies_become_one_source_that_keeps_scope_imports_and_links() {
    let (project, run) = imported(&[
        (
            "AGENTS.md",
            "Be kind. See [the rule](.claude/rules/py.md).\n\n@docs/style.md",
        ),
        ("CLAUDE.md", "@AGENTS.md\n\nThink hard."),
        ("docs/style.md", "Short lines."),
        ("web/AGENTS.md", "Use [hooks](hooks.ts)."),
        ("web/hooks.ts", ""),
        (
            ".claude/rules/py.md",
            "---\npaths: [\"**/*.py\"]\n---\nUse types.",
        ),
        (
            ".cursor/rules/py.mdc",
            "\u{feff}---\r\nglobs: **/*.py\r\n---\r\nUse types.\r\n",
        ),
        (".claude/skills/review/SKILL.md", SKILL),
        (".claude/skills/review/more.md", "More."),
        (".agents/skills/review/SKILL.md", SKILL),
        (".agents/skills/review/more.md", "More."),
        (".claude/settings.json", "{}"),
    ]);
    assert!(
        run.stderr.contains("2 duplicates merged") && run.stdout.contains("Before"),
        "{run:?}"
    );
    assert!(
        run.stdout
            .contains("Left in place:\n  .claude/settings.json")
    );
    assert_eq!(
        project.read("context/guide.md"),
        "Be kind. See [the rule](py.md).\n\n@../docs/style.md\n"
    );
    assert_eq!(
        project.read("context/py.md"),
        "---\npaths: [\"**/*.py\"]\ncoding_tools: [claude-code, cursor]\n---\n\nUse types.\n"
    );
    assert!(
        project
            .read("context/web-guide.md")
            .starts_with("---\nfolder: web\n")
    );
    assert!(
        project.read("web/AGENTS.md").contains("[hooks](hooks.ts)")
            && project.has("web/.claude/rules/katalog.md")
    );
    assert!(
        project
            .read("skills/review/SKILL.md")
            .contains("[more](more.md) and [the style](../../docs/style.md)")
    );
    let guide = project.read("AGENTS.md");
    assert!(
        guide.contains("Short lines.")
            && !guide.contains("Think hard.")
            && project.read("CLAUDE.md").contains("Think hard.")
    );
    assert!(!project.has(".claude/rules/py.md") && project.read("docs/style.md") == "Short lines.");
    project.katalog("check").exits(0);
}

#[test]
fn imports_follow_a_move_and_a_lost_one_is_reported() {
    let (project, _) = imported(&[
        ("CLAUDE.md", "Follow @docs/style.md always."),
        ("docs/style.md", "Short lines.\n\n@more.md"),
        ("docs/more.md", "No tabs."),
        // A rule that stays has no say in a move.
        (
            ".github/instructions/ts.instructions.md",
            "---\napplyTo: '**/*.ts'\nexcludeAgent: code-review\n---\nTypes.",
        ),
    ]);
    for line in [
        "mv context/claude-guide.md context/team/guide.md",
        "mv docs/style.md docs/code/style.md",
    ] {
        project.katalog(line).exits(0);
        project.katalog("export --check").exits(0);
        let exported = project
            .sources()
            .into_iter()
            .filter(|(path, _)| !path.starts_with("docs/"));
        assert!(
            exported
                .into_iter()
                .any(|(_, it)| String::from_utf8_lossy(&it).contains("No tabs.")),
            "{line}"
        );
    }
    assert!(
        project
            .read("context/team/guide.md")
            .contains("Follow @../../docs/code/style.md always.")
    );
    project.remove("docs/code/style.md");
    assert!(
        project
            .problems()
            .contains(&"broken-import context/team/guide.md".to_owned())
    );
    project.katalog("export").exits(0).says("broken-import");
}

#[test]
fn a_rule_that_repeats_an_imported_text_is_exported_once() {
    let style =
        "Write short lines, and give each name a meaning that a stranger to the code can tell.";
    let (project, run) = imported(&[
        ("CLAUDE.md", "Be kind.\n\n@docs/style.md"),
        ("docs/style.md", style),
        (
            ".cursor/rules/style.mdc",
            &format!("---\nalwaysApply: true\n---\n{style}"),
        ),
    ]);
    assert!(!run.stderr.contains("loaded-twice"), "{run:?}");
    let copies = project.sources().into_iter().filter(|(path, it)| {
        !path.starts_with("docs/")
            && !path.starts_with("context/")
            && String::from_utf8_lossy(it).contains(style)
    });
    assert_eq!(copies.count(), 1);
}

#[test]
fn local_files_of_a_skill_are_neither_stranded_nor_exported() {
    let skill = |name: &str| {
        format!("---\nname: {name}\ndescription: Use it when you deploy.\n---\nRun it.")
    };
    let project = Project::repository(&[
        (".codex/skills/db/SKILL.md", &skill("db")),
        (".codex/skills/db/.env", "KEY=1"),
        (".claude/skills/ship/SKILL.md", &skill("ship")),
    ]);
    project.commit();
    assert!(
        import(&project)
            .exits(0)
            .stdout
            .contains("personal or ignored files")
    );
    assert!(project.has(".codex/skills/db/SKILL.md"));
    project.write("skills/ship/scratch.txt", "Mine.");
    project.write(".git/info/exclude", "/skills/ship/scratch.txt");
    project
        .katalog("export")
        .exits(0)
        .says("without `scratch.txt`");
    assert!(!project.has(".claude/skills/ship/scratch.txt"));
}

#[test]
fn what_a_tool_loads_on_demand_is_still_counted_and_a_hand_edit_names_its_source() {
    let (project, _) = imported(&[
        ("CLAUDE.md", "Be kind."),
        (
            ".claude/rules/py.md",
            "---\npaths: ['**/*.py']\n---\nUse types.",
        ),
        (".claude/skills/review/SKILL.md", SKILL),
        (
            ".claude/agents/critic.md",
            "---\nname: critic\ndescription: Finds faults.\n---\nBe strict.",
        ),
    ]);
    let report = project
        .katalog("tokens claude-code --format json")
        .exits(0)
        .stdout;
    let (_, on_demand) = report.split_once("\"on_demand\"").unwrap();
    assert!(
        on_demand.contains("\"exported-rules\"") && on_demand.contains("\"exported\""),
        "{report}"
    );
    project.replace(".claude/agents/critic.md", "strict", "mild");
    project
        .katalog("check")
        .says("make the change in `context/subagents/critic.md`");
}

#[test]
fn subagents_and_commands_keep_what_is_for_one_tool() {
    let (project, _) = imported(&[
        (
            ".claude/agents/rev.md",
            "---\nname: rev\ndescription: Reviews.\ntools: Read, Grep\n---\nReview it.",
        ),
        (
            ".github/agents/rev.agent.md",
            "---\ndescription: Reviews.\ntools:\n  - search\n---\nReview it.",
        ),
        (
            ".codex/agents/scout.toml",
            "name = 'scout'\ndescription = 'Looks.'\nmodel = 'x'\ndeveloper_instructions = '''\nLook \\ \"here\".\n'''",
        ),
        (
            ".claude/commands/git/ship.md",
            "---\nargument-hint: [tag] [note]\n---\nShip $ARGUMENTS.",
        ),
        (
            ".gemini/commands/plan.toml",
            "description = 'Plans.'\nprompt = 'Plan {{args}}.'",
        ),
    ]);
    assert!(
        project
            .read(".claude/agents/rev.md")
            .contains("tools: \"Read, Grep\"\n")
    );
    assert!(
        project
            .read(".github/agents/rev.agent.md")
            .contains("tools: [\"search\"]\n")
    );
    assert!(
        project
            .read(".codex/agents/scout.toml")
            .ends_with("model = \"x\"\ndeveloper_instructions = '''\nLook \\ \"here\".\n'''\n")
    );
    assert!(!project.has(".claude/agents/scout.md") && !project.has(".codex/agents/rev.toml"));
    let command = project.read(".claude/skills/git-ship/SKILL.md");
    assert!(
        command.contains("disable-model-invocation: true") && command.contains("\"[tag] [note]\""),
        "{command}"
    );
    assert!(
        project
            .read(".gemini/commands/plan.toml")
            .contains("Plan {{args}}.")
    );
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn what_cannot_be_exported_as_it_is_stays_and_is_listed() {
    let key = format!(
        "Use sk-ant-api03-{}.",
        "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(3)
    );
    let stays = [
        (
            ".claude/rules/secret.md",
            "---\nvisibility: private\nowner: hr\n---\nPay.",
            "restricted",
        ),
        (".claude/rules/mine.md", "@~/.claude/mine.md", "personal"),
        (
            ".claude/rules/not.md",
            "---\npaths: [\"**/*.ts\", \"!**/g.ts\"]\n---\nTypes.",
            "`!`",
        ),
        (".claude/rules/key.md", &key, "credential"),
        (
            ".claude/agents/db.md",
            "---\nname: db\ndescription: Asks.\nmcpServers: [db]\n---\nAsk.",
            "MCP",
        ),
        (".cursor/rules/plain.md", "Plain.", "`.mdc`"),
        (".cursor/rules/e.mdc", "---\nglobs: a\n---", "no text"),
        (
            ".claude/skills/a/SKILL.md",
            "---\ndescription: One way.\n---\nOne.",
            "+ Two.",
        ),
        (
            ".cursor/skills/a/SKILL.md",
            "---\ndescription: One way.\n---\nTwo.",
            "drifted",
        ),
        (
            "demo/AGENTS.md",
            "<!-- katalog:begin -->\nTheirs.\n<!-- katalog:end -->",
            "another project",
        ),
    ];
    let mut files = Vec::from_iter(stays.iter().map(|(path, text, _)| (*path, *text)));
    files.push(("CLAUDE.md", "Be kind."));
    let (project, run) = imported(&files);
    for (path, text, why) in stays {
        assert!(
            run.stdout.contains(path) && run.stdout.contains(why),
            "{path}: {}",
            run.stdout
        );
        assert_eq!(project.read(path), text);
    }
    assert_eq!(
        Vec::from_iter(project.tree("context").into_keys()),
        ["claude-guide.md"]
    );
}

#[test]
fn guides_that_have_drifted_are_shown_and_each_tool_keeps_its_own() {
    let (project, run) = imported(&[
        ("AGENTS.md", "# Rules\nTest.\nUse npm."),
        ("CLAUDE.md", "# Rules\nTest.\nUse pnpm."),
    ]);
    assert!(
        run.stdout
            .contains("AGENTS.md and CLAUDE.md\n    - Use npm.\n    + Use pnpm."),
        "{}",
        run.stdout
    );
    assert!(
        !project.read("AGENTS.md").contains("pnpm") && !project.has(".claude/rules/katalog.md")
    );
}

#[test]
fn the_repositorys_own_folders_are_no_input_for_import_or_init() {
    let own = [
        ("docs/page.md", "---\nmode: wide\n---\nPage."),
        ("agents/bot.yaml", "not: [a manifest"),
        ("context/app.json", "{"),
        ("skills/review/SKILL.md", "Ours."),
        ("templates/base.html", "{% broken"),
    ];
    for is_started in [false, true] {
        let project = Project::repository(&own[usize::from(is_started) * 2..]);
        project.write("docs/AGENTS.md", "Write plainly.");
        project.write(".claude/skills/review/SKILL.md", SKILL);
        if is_started {
            project
                .katalog("init")
                .exits(0)
                .says("katalog import tools");
            assert!(!project.has("context/tone.md"));
        }
        import(&project).exits(0);
        assert!(
            project.read("docs/AGENTS.md").contains("Write plainly.")
                && project.has("skills/katalog/review/SKILL.md")
        );
        project.katalog("new context more").exits(0);
        assert!(project.has("context/katalog/more.md"));
        project.build();
        let site = project
            .tree("dist")
            .into_values()
            .flatten()
            .collect::<Vec<_>>();
        assert!(
            !String::from_utf8_lossy(&site).contains("Ours.")
                && project.read("skills/review/SKILL.md") == "Ours."
        );
    }
}

#[test]
fn a_later_import_adds_to_the_manifest_and_leaves_the_block() {
    for context in [
        "context: [a]",
        "context:\n  a: inject # Ours.",
        "context: a",
        "instructions: [a]",
    ] {
        let project = Project::repository(&[
            ("katalog.yaml", "export: {agent: dev, tools: [codex]}"),
            ("agents/dev.yaml", context),
            ("agents/shop.yaml", "context: ['*']"),
            ("context/a.md", "Old text."),
        ]);
        project.katalog("export").exits(0);
        project.write("AGENTS.md", project.read("AGENTS.md") + "\nNew text.\n");
        project.write(
            ".cursor/rules/b.mdc",
            "---\nalwaysApply: true\n---\nCursor's text.",
        );
        import(&project).exits(0).says("gives `shop` the imported");
        project.katalog("export --check").exits(0);
        let guide = project.read("AGENTS.md");
        assert!(
            guide.ends_with("Old text.\n\nNew text.\n\n<!-- katalog:end -->\n"),
            "{guide}"
        );
        assert!(project.read("katalog.yaml").contains("[codex, cursor]"));
    }
}

#[test]
fn a_dry_run_and_a_refusal_write_nothing() {
    import(&Project::repository(&[("README.md", "")]))
        .exits(2)
        .says("no file of a coding tool");
    let project = Project::repository(&[("CLAUDE.md", "Be kind.")]);
    let before = project.tree("");
    let run = project
        .katalog("import tools --dry-run")
        .exits(0)
        .says("Before");
    assert!(
        run.stdout.contains("+++ b/context/claude-guide.md")
            && run.stdout.contains("+++ b/katalog.export.json")
    );
    assert_eq!(project.tree(""), before);
    project.write("katalog.yaml", "langauges: [en]");
    let before = project.tree("");
    import(&project).exits(1).says("langauges");
    assert_eq!(project.tree(""), before);
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_loses_no_text() {
    use std::process::Stdio;
    let fresh = || {
        let project = Project::repository(&[("CLAUDE.md", &"Be kind. ".repeat(1000))]);
        (0..60).for_each(|at| {
            project.write(
                &format!(".claude/rules/r{at}.md"),
                format!("---\npaths: [d{at}/*.c]\n---\nRule {at}."),
            )
        });
        project
    };
    let whole = fresh();
    let before = whole.tree("");
    whole
        .run_in_shell("trap '' XFSZ; ulimit -f 8", "import tools")
        .exits(2);
    assert_eq!(whole.tree(""), before);
    import(&whole).exits(0);
    for _ in 0..40 {
        let project = fresh();
        let mut command = project.command(&["import", "tools"]);
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while project.has(".claude/rules/r1.md") && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        if project.has(".katalog-change/journal.json") {
            import(&project).exits(1).says("check --fix");
            project.katalog("check --fix").exits(0);
            return assert!(project.tree("") == whole.tree(""));
        }
    }
    panic!("no kill came in the middle of the import");
}

#[cfg(unix)]
#[test]
fn links_between_the_tools_files_do_no_harm() {
    use std::os::unix::fs::symlink;
    let project = Project::repository(&[
        ("AGENTS.md", "Be kind."),
        ("docs/web.md", "Use hooks."),
        ("web/x.ts", ""),
        (".agents/skills/review/SKILL.md", SKILL),
        (".claude/x", ""),
    ]);
    for (target, link) in [
        ("AGENTS.md", "CLAUDE.md"),
        ("AGENTS.md", "GEMINI.md"),
        ("../docs/web.md", "web/AGENTS.md"),
        ("../.agents/skills", ".claude/skills"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    import(&project).exits(0);
    project.katalog("export --check").exits(0);
    assert!(
        project.read("docs/web.md") == "Use hooks."
            && project.read("web/AGENTS.md").contains("Use hooks.")
    );
    assert!(
        project.read("GEMINI.md").contains("@AGENTS.md")
            && project
                .read(".claude/skills/review/SKILL.md")
                .contains("katalog export")
    );
}

/// Each is a path, and what stands above its text. `$` is the text's number.
const PLACES: [(&str, &str); 26] = [
    ("AGENTS.md", ""),
    ("CLAUDE.md", ""),
    ("CLAUDE.md", "@AGENTS.md\n\n"),
    (".claude/CLAUDE.md", "See @../docs/shared.md first.\n\n"),
    ("GEMINI.md", "@docs/shared.md\n\n"),
    ("GEMINI.md", ""),
    (".cursorrules", ""),
    (".github/copilot-instructions.md", ""),
    ("api/AGENTS.md", ""),
    ("api/CLAUDE.md", ""),
    ("api/v1/GEMINI.md", ""),
    ("web/AGENTS.md", "@../docs/shared.md\n\n"),
    (".agents/context/c$.md", ""),
    (".claude/rules/r$.md", ""),
    (".claude/rules/r$.md", "---\npaths: [\"**/*.py\"]\n---\n"),
    (
        ".claude/rules/r$.md",
        "---\npaths: api/**\n---\n@../../docs/shared.md\n\n",
    ),
    (".cursor/rules/r$.mdc", "---\nalwaysApply: true\n---\n"),
    (
        ".cursor/rules/r$.mdc",
        "---\nglobs: *.ts, api/**/*.py\n---\n",
    ),
    ("web/.cursor/rules/r$.mdc", "---\nalwaysApply: true\n---\n"),
    (
        ".github/instructions/r$.instructions.md",
        "---\napplyTo: \"**/*.py\"\n---\n",
    ),
    (".github/instructions/r$.instructions.md", ""),
    (
        ".claude/skills/s$/SKILL.md",
        "---\nname: s$\ndescription: offer$.\n---\n",
    ),
    (
        ".agents/skills/s$/SKILL.md",
        "---\nname: s$\ndescription: offer$.\n---\n",
    ),
    (".cursor/rules/d$.mdc", "---\ndescription: pick$.\n---\n"),
    (
        ".claude/agents/a$.md",
        "---\nname: a$\ndescription: agent$.\n---\n",
    ),
    (
        ".github/agents/a$.agent.md",
        "---\ndescription: agent$.\n---\n",
    ),
];
const WORK: [&str; 6] = [
    "README",
    "api/v1/x.py",
    "api/x.c",
    "web/x.ts",
    "lib/api/x.c",
    "lib/x.py",
];

/// How often each tool gets each marked word, for work on each path. No rule is for the first, so
/// that stands for the start. The sources are left out, so that only the tools' own files count.
fn sent(project: &Project) -> BTreeMap<(String, &'static str, String), usize> {
    let copy = Project::empty();
    for (path, bytes) in project.tree("") {
        if !["katalog.", "agents/", "context/", "skills/"]
            .iter()
            .any(|it| path.starts_with(it))
        {
            copy.write(&path, bytes);
        }
    }
    copy.write(
        "katalog.yaml",
        "sources: [claude-code, codex, copilot, cursor, gemini-cli, careti]\nexclude: [docs]",
    );
    let catalog = internals::Project::compile(
        &Files::on_disk(&copy.root().canonicalize().unwrap()),
        Options::default(),
    )
    .catalog;
    let is_marked = |word: &&str| {
        word.strip_suffix(char::is_numeric)
            .is_some_and(|it| ["mark", "offer", "pick", "agent"].contains(&it))
    };
    let mut counts = BTreeMap::new();
    for agent in catalog.agents.iter().filter(|it| it.origin.is_tool()) {
        for path in WORK {
            let at_work = agent.at_work_on(path);
            let loaded = at_work
                .bindings
                .iter()
                .filter(|it| it.mode.into_str() == "inject");
            let texts = loaded.map(|it| {
                catalog
                    .file(it.file)
                    .original
                    .body()
                    .repeat(1 + it.envelope.as_ref().unwrap().repeats)
            });
            for text in texts.chain(at_work.extras.at_start().map(|it| it.text.clone())) {
                for word in text
                    .split(|it: char| !it.is_alphanumeric())
                    .filter(is_marked)
                {
                    *counts
                        .entry((agent.id.clone(), path, word.to_owned()))
                        .or_default() += 1;
                }
            }
        }
    }
    counts
}

proptest! {
    #![proptest_config(seeded(std::env::var("KATALOG_SEEDS").map_or(16, |it| it.parse().unwrap())))]

    #[test]
    fn each_tool_gets_every_text_that_it_got_and_none_twice(
        files in prop::collection::vec((prop::sample::select(PLACES.to_vec()), 0..4_u8), 1..10),
    ) {
        let project = Project::repository(&[("docs/shared.md", "Text mark9.")]);
        for ((path, head), number) in &files {
            // Texts with one number and one head are copies of each other.
            let body = head.rsplit("---\n").next().unwrap();
            let mark = if body.is_empty() { "Text mark$.\n" } else { "Other text.\n" };
            let numbered = |text: &str| text.replace('$', &number.to_string());
            project.write(&numbered(path), numbered(&format!("{head}{mark}")));
        }
        let before = sent(&project);
        let run = import(&project).exits(0);
        prop_assert!(!run.stdout.contains("no longer get"), "{}", run.stdout);
        let (after, settings) = (sent(&project), project.read("katalog.yaml"));
        let is_exported = |(tool, ..): &&(String, &str, String)| settings.contains(&**tool);
        for key in before.keys().chain(after.keys()).filter(is_exported) {
            prop_assert_eq!(after.get(key), Some(&1), "{:?}\n{}", key, run.stdout);
        }
        let once = project.tree("");
        import(&project).exits(0).says("Unchanged");
        prop_assert!(project.tree("") == once);
    }
}
