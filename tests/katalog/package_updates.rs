//! What travels with a package, and which commit a pull takes.

use crate::support::Project;

const RULE: &str = "katalog-packages/co/context/py.md";

fn skill(text: &str) -> String {
    format!("---\ndescription: Does a thing.\n---\n{text}")
}

fn company() -> Project {
    let company = Project::with(&[
        ("context/py.md", "---\npaths: ['**/*.py']\n---\nUse types."),
        ("context/web.md", "---\nfolder: web\n---\nUse hooks."),
        (
            "context/zz.md",
            "---\nowner: hr\nvisibility: private\n---\nzz",
        ),
        ("skills/pr/SKILL.md", &skill("Open it.")),
        (
            "agents/base.yaml",
            "languages: [en, de]\ninstructions: {en: Be kind., de: Sei nett.}\ncontext: ['*']\nskills: [pr]\nsubagents: [rev]\nevals: [{name: e, run: 'false'}]",
        ),
        (
            "agents/rev.yaml",
            "description: Reviews.\ninstructions: Review it.",
        ),
        ("agents/hr.yaml", "owner: hr\ncontext: [zz]"),
    ]);
    company.commit();
    company.git(&["tag", "v1"]);
    company
}

fn user(company: &Project, more: &str, manifest: &str) -> Project {
    let settings = format!(
        "languages: [en]\nexport: {{agent: coding, tools: [claude-code]}}\npackages:\n  co: {{git: '{}', {more}}}",
        company.root().display()
    );
    Project::repository(&[
        ("katalog.yaml", &settings),
        ("agents/coding.yaml", manifest),
    ])
}

#[test]
fn scopes_a_base_agent_and_its_subagents_travel() {
    let company = company();
    for more in ["", "include: [base]"] {
        let project = user(&company, more, "extends: co/base");
        project.katalog("pull").exits(0);
        project.katalog("export").exits(0);
        assert!(
            project.read("CLAUDE.md").contains("Be kind.")
                && project.read("web/CLAUDE.md").contains("Use hooks.")
        );
        assert!(
            project
                .read(".claude/rules/katalog/co/py.md")
                .contains("**/*.py")
                && project.has(".claude/skills/pr/SKILL.md")
        );
        assert!(
            project.read(".claude/agents/rev.md").contains("Review it.")
                && !project.has("katalog-packages/co/agents/hr.yaml")
        );
        project.build();
        assert_eq!(
            project
                .json("dist/bundles/index.json")
                .to_string()
                .matches("co/")
                .count(),
            0
        );
        assert!(!project.katalog("eval").exits(0).stdout.contains("false"));
        project.write("skills/pr/SKILL.md", skill("Ours."));
        project.write("agents/coding.yaml", "skills: [co/pr, pr]");
        project.katalog("export").exits(1).says("as `pr`");
    }
}

#[test]
fn a_plain_repository_of_skills_is_a_package() {
    let plain = Project::repository(&[
        (
            "skills/pdf/SKILL.md",
            "---\nname: pdf\ndescription: Use when: a PDF\n---\nRead it.",
        ),
        ("skills/pdf/.gitignore", "out"),
        ("skills/.curated/xlsx/SKILL.md", &skill("Sum it.")),
        ("README.md", "Skills."),
    ]);
    plain.write("skills/pdf/big.ttf", vec![0_u8; 9 << 20]);
    plain.commit();
    let project = user(&plain, "", "skills: [co/*]");
    project.katalog("pull").exits(0);
    project.katalog("export").exits(0);
    assert_eq!(
        Vec::from_iter(project.tree(".claude/skills").into_keys()),
        [
            "pdf/.gitignore",
            "pdf/SKILL.md",
            "pdf/big.ttf",
            "xlsx/SKILL.md"
        ]
    );
    assert_eq!(project.problems(), [""; 0]);
    project.katalog("pull").exits(0).says("Current");
    plain.write("old/pdf/SKILL.md", skill("Old."));
    plain.commit();
    project
        .katalog("pull")
        .exits(2)
        .says("both are the skill `pdf`");
    user(&plain, "include: [skills/pdf]", "skills: [co/pdf]")
        .katalog("pull")
        .exits(0)
        .says("3 files");
}

#[test]
fn a_repair_and_a_moved_tag_keep_the_locked_commit() {
    for (more, how) in [("", "`HEAD` is at"), ("rev: v1", "has moved")] {
        let company = company();
        let project = user(&company, more, "context: [co/py]");
        project
            .katalog("pull --locked")
            .exits(2)
            .says("without `--locked`");
        project.katalog("pull").exits(0);
        project.katalog("pull --check").exits(0);
        let pulled = project.tree("");
        company.replace("context/py.md", "types", "tabs");
        company.write("context/new.md", "New.");
        company.commit();
        company.git(&["tag", "-f", "v1"]);
        assert!(
            project
                .katalog("pull --check")
                .exits(1)
                .stdout
                .contains(how)
        );
        for line in ["pull --locked", "pull"] {
            project.remove(RULE);
            project.katalog(line).exits(0).says("Restored");
            assert!(project.tree("") == pulled);
        }
        if !more.is_empty() {
            project.katalog("pull").exits(0).says("has moved");
            assert!(project.tree("") == pulled);
        }
        let line = if more.is_empty() {
            "pull"
        } else {
            "pull --force"
        };
        project
            .katalog(line)
            .exits(0)
            .says("no agent gets what is new in `co`: `co/new`");
        assert!(project.read(RULE).contains("tabs"));
    }
}

#[test]
fn a_later_release_counts_as_behind() {
    let company = company();
    let project = user(&company, "rev: v1", "context: [co/py]");
    project.katalog("pull").exits(0);
    ["v2", "v10", "v11-rc1"]
        .iter()
        .for_each(|tag| _ = company.git(&["tag", tag]));
    assert_eq!(
        project.katalog("pull --check").exits(1).stdout,
        "`co` is behind: it is at `v1`, and there is `v10`\n"
    );
}

#[test]
fn unusual_repositories_work_or_say_why_not() {
    let company = Project::with(&[
        ("skills/pr/SKILL.md", &skill("Open it.")),
        ("skills/pr/lib", "A file."),
    ]);
    company.git(&["init", "-q", "--object-format=sha256"]);
    company.commit();
    let project = user(&company, "", "skills: [co/pr]");
    let url = company.root().display().to_string();
    project.replace("katalog.yaml", &url, "https://git.invalid/co");
    project.write(".gitignore", "lib/");
    project.commit();
    project.git(&[
        "config",
        &format!("url.{url}.insteadOf"),
        "https://git.invalid/co",
    ]);
    project.katalog("pull").exits(0);
    project.katalog("export").exits(0);
    company.remove("skills/pr/lib");
    company.write("skills/pr/lib/a.py", "A folder.");
    company.commit();
    company.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},skills/pr/sub", "1".repeat(64)),
    ]);
    company.git(&["commit", "-qm", "Add a submodule"]);
    project
        .katalog("pull")
        .exits(0)
        .says("`skills/pr/sub` of `co` is a git submodule")
        .says("a clone will lack");
    project.katalog("export").exits(0);
    assert_eq!(project.read(".claude/skills/pr/lib/a.py"), "A folder.");
    project.katalog("pull --locked").exits(0).says("Current");
}
