//! What of a repository stays off its site.

use crate::site::holders;
use crate::support::{Project, rows};

const SKILL: &str = "---\ndescription: Does it.\n---\nSteps.";
const PRIVATE_SKILL: &str =
    "---\ndescription: Does it.\nowner: hr\nvisibility: private\n---\nSteps.";

#[track_caller]
fn assert_no_zebra(project: &Project) {
    project.build();
    assert_eq!(holders(project, "zebra"), [""; 0]);
}

#[test]
fn the_files_of_a_restricted_skill_come_in_by_no_other_way() {
    let project = Project::repository(&[
        ("CLAUDE.md", "See @.claude/skills/pay/rates.md"),
        (".claude/rules/open.md", "Open."),
        (".claude/skills/pay/SKILL.md", PRIVATE_SKILL),
        (".claude/skills/pay/rates.md", "zebra"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        "../skills/pay/rates.md",
        project.path(".claude/rules/link.md"),
    )
    .unwrap();
    assert_no_zebra(&project);
}

#[test]
fn a_restriction_that_is_not_quite_right_withholds_the_file_and_says_so() {
    for (path, settings) in [
        (".claude/rules/a.md", "Visibility: private"),
        (".claude/rules/a.md", "visibilty: team"),
        (".claude/rules/a.md", "grants: [hr]"),
        (".claude/rules/a.md", "metadata:\n  visibility: private"),
        (".claude/skills/s/more.md", "visibility: private"),
    ] {
        let project = Project::repository(&[
            (".claude/skills/s/SKILL.md", SKILL),
            (path, &format!("---\n{settings}\n---\nzebra")),
        ]);
        assert_no_zebra(&project);
        let problems = project.problems();
        assert!(
            problems.len() == 1 && problems[0].contains(path),
            "{problems:?}"
        );
    }
}

#[test]
fn settings_of_one_machine_stay_out() {
    assert_no_zebra(&Project::repository(&[
        ("CLAUDE.md", "See @.envrc and @./.envrc"),
        (".envrc", "zebra"),
        (".claude/skills/s/SKILL.md", SKILL),
        (".claude/skills/s/prod.env", "zebra"),
        (".claude/skills/s/config.local", "zebra"),
    ]));
}

#[test]
fn all_that_the_git_repository_ignores_stays_out_of_a_subfolder() {
    let project = Project::repository(&[
        (".gitignore", "secret.md"),
        ("CLAUDE.md", "Top."),
        ("api/CLAUDE.md", "See @secret.md"),
        ("api/secret.md", "zebra"),
        ("api/.claude/rules/mine.md", "zebra"),
    ]);
    project.git(&["init", "--quiet"]);
    project.write(".git/info/exclude", "mine.md");
    let run = project.run(&["build", "api", "--out", "dist"]).exits(0);
    run.says("the `CLAUDE.md` further up in this repository is not counted");
    assert_eq!(holders(&project, "zebra"), [""; 0]);
}

#[test]
fn what_is_shared_stays_in_whatever_one_clone_excludes_and_its_name_resembles() {
    let shared = [
        ".claude/rules/build.env.md",
        "Acme.Local/CLAUDE.md",
        "CLAUDE.md",
    ];
    let project = Project::repository(&shared.map(|path| (path, "Shared.")));
    project.commit();
    project.write(".git/info/exclude", "*.md");
    project.build();
    let listing = project.json("dist/site/api/v1/context.json");
    assert_eq!(rows(&listing["items"], &["name"]), shared);
}
