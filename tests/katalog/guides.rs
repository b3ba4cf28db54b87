//! Runs the commands of each guide, and looks for the output that it shows.

use std::path::Path;
use std::process::Command;

use crate::support::{Project, Run};

/// The text of each block that is fenced as `language`.
fn blocks(guide: &str, language: &str) -> Vec<String> {
    let opening = format!("\n```{language}\n");
    guide
        .split(&opening)
        .skip(1)
        .map(|rest| rest.split("\n```\n").next().unwrap().to_owned())
        .collect()
}

#[track_caller]
fn follow(name: &str) -> Project {
    let guide = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("docs")
            .join(name),
    )
    .unwrap();
    let (folder, binary) = (Project::empty(), Path::new(env!("CARGO_BIN_EXE_katalog")));
    folder.write(
        "../gitconfig",
        "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n",
    );
    let mut shell = Command::new("sh");
    shell
        .args([
            "-ec",
            &format!("exec 2>&1\n{}", blocks(&guide, "sh").join("\n")),
        ])
        .current_dir(folder.root());
    shell.env(
        "PATH",
        format!("{}:{}", binary.parent().unwrap().display(), env!("PATH")),
    );
    shell
        .env("GIT_CONFIG_GLOBAL", folder.path("../gitconfig"))
        .env("NO_COLOR", "1")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE");
    let run = Run::of(&mut shell);
    assert_eq!(run.code, Some(0), "{}", run.stdout);
    let shown = blocks(&guide, "text").join("\n");
    assert!(!shown.is_empty());
    for line in shown.lines().filter(|line| !line.contains('…')) {
        assert!(run.stdout.contains(line), "no {line:?} in:\n{}", run.stdout);
    }
    folder
}

#[test]
fn rules_go_from_one_repository_to_three_others() {
    let folder = follow("sharing-rules.md");
    for (repository, line_length) in [("shop", "100"), ("billing", "88"), ("stock", "88")] {
        let rule = folder.read(&format!(
            "repositories/{repository}/.claude/rules/katalog/company/engineering/python.md"
        ));
        assert!(rule.contains(line_length), "{rule}");
    }
    assert!(
        folder
            .read("repositories/dist/site/en/index.html")
            .contains("v2")
    );
}

#[test]
fn a_hotfix_a_canary_a_rollback_and_two_retirements_leave_what_the_guide_says() {
    let folder = follow("promoting.md");
    let prompt = folder.read("airline/dist/bundles/desk/en/prompt.md");
    assert!(
        prompt.contains("20 kg") && prompt.contains("one sentence") && !prompt.contains("wifi")
    );
    assert!(!folder.path("airline/dist/bundles/lounge").exists());
}
