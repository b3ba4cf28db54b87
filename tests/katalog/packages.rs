//! `katalog pull`, and the packages that it leaves.

use crate::support::{Project, Run, rows};

const RULE: &str = "katalog-packages/company/context/eng/security.md";

fn company() -> Project {
    let private = "owner: hr\nvisibility: private\n";
    let company = Project::with(&[
        ("context/eng/.meta.yaml", "owner: platform"),
        ("context/eng/security.md", "Never log a token."),
        ("context/eng/security.de.md", "Kein Token ins Log."),
        ("context/eng/zz-keys.md", &format!("---\n{private}---\nzz")),
        ("context/zz-hr/.meta.yaml", private),
        ("context/zz-hr/pay.csv", "zz,1"),
        ("context/voice.md", "Be brief."),
        (
            "skills/review/SKILL.md",
            "---\ndescription: Reviews a change.\n---\nRead it.",
        ),
        (
            "skills/review/zz/SKILL.md",
            &format!("---\n{private}description: zz\n---\nzz"),
        ),
        ("skills/review/zz/zz.png", "\0zz"),
        ("agents/zz.yaml", "instructions: zz"),
    ]);
    company.commit();
    company.git(&["tag", "v1"]);
    company
}

fn user(company: &Project, more: &str) -> Project {
    Project::repository(&[
        (
            "katalog.yaml",
            &format!(
                "packages:\n  company: {{git: '{}', {more}}}",
                company.root().display()
            ),
        ),
        (
            "agents/a.yaml",
            "languages: [de]\ncontext: [company/eng/security]",
        ),
    ])
}

fn pull(project: &Project) -> Run {
    project.run(&["pull"])
}

#[test]
fn only_what_everyone_may_see_is_pulled_and_a_build_needs_no_more() {
    let company = company();
    let project = user(&company, "rev: v1");
    project
        .run(&["check"])
        .exits(1)
        .says("katalog pull company");
    pull(&project).exits(0);
    let pulled = project.tree("katalog-packages/company");
    assert_eq!(
        Vec::from_iter(pulled.keys()),
        [
            "context/eng/.meta.yaml",
            "context/eng/security.de.md",
            "context/eng/security.md",
            "context/voice.md",
            "skills/review/SKILL.md"
        ]
    );
    let commit = company.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        project.json("katalog.lock")["packages"]["company"]["commit"],
        commit.trim()
    );
    drop(company);
    project.replace(
        "agents/a.yaml",
        "context:",
        "skills: [company/review]\ncontext:",
    );
    project.build();
    assert!(
        project
            .read("dist/bundles/a/de/prompt.md")
            .contains("Kein Token")
    );
    let page = project.read("dist/site/en/context/company/eng/security.html");
    assert!(page.contains(&commit[..7]) && page.contains("platform"));
    project.run(&["translations", "accept", "--all"]);
    assert_eq!(project.tree("katalog-packages/company"), pulled);
}

#[test]
fn an_update_is_the_edits_that_it_makes() {
    let company = company();
    let project = user(&company, "include: ['eng/*', voice]");
    pull(&project).exits(0);
    project.commit();
    pull(&project).exits(0).says("Current");
    company.replace("context/eng/security.de.md", "Token", "Passwort");
    company.remove("context/voice.md");
    company.commit();
    pull(&project).exits(2).says("`voice` matches nothing");
    project.replace(
        "katalog.yaml",
        ", voice]",
        &format!("], rev: '{}'", &company.git(&["rev-parse", "HEAD"])[..9]),
    );
    pull(&project).exits(0);
    let report = project.diff(&[]);
    assert_eq!(
        rows(&report["files"], &["name", "change"]),
        ["company/eng/security modified", "company/voice removed"]
    );
    assert_eq!(rows(&report["agents"], &["agent"]), ["a"]);

    project.write("katalog.yaml", "");
    pull(&project).exits(0).says("Removed");
    assert!(!project.has("katalog-packages") && !project.has("katalog.lock"));
}

#[test]
fn an_edit_by_hand_is_an_error_and_a_pull_keeps_it_aside() {
    let company = company();
    let project = user(&company, "rev: v1");
    pull(&project).exits(0);
    project.write(
        "katalog-packages/company/context/eng/.meta.yaml",
        "owner: platform",
    );
    project.write(RULE, "Log it all.");
    project.write("katalog-packages/company/context/new.md", "Mine.");
    project.remove("katalog-packages/company/context/voice.md");
    assert_eq!(
        project
            .problems()
            .iter()
            .filter(|it| it.starts_with("invalid-package"))
            .count(),
        3
    );
    pull(&project).exits(0).says("security.md.orig");
    assert_eq!(project.read(&format!("{RULE}.orig")), "Log it all.");
    project.run(&["check"]).exits(0);
}

#[cfg(unix)]
#[test]
fn a_pull_that_fails_changes_nothing() {
    let company = company();
    let project = user(&company, "rev: v1");
    pull(&project).exits(0);
    let settings = project.read("katalog.yaml");
    let fails = |settings: String, code, says| {
        project.write("katalog.yaml", settings);
        let before = project.tree("..");
        pull(&project).exits(code).says(says);
        assert_eq!(project.tree(".."), before);
    };
    fails(settings.replace("v1", "v9"), 2, "cannot pull `company`");
    fails(
        settings.replace("v1", "'--upload-pack=touch x'"),
        1,
        "no revision",
    );
    fails(settings.replace("rev: v1", "path: ../x"), 1, "leads out");
    fails(
        settings.replace("company:", "../up:"),
        1,
        "name of a package",
    );
    for url in ["--upload-pack=touch x", "ext::sh -c touch% x"] {
        fails(
            format!("packages: {{company: {{git: '{url}'}}}}"),
            1,
            "no URL",
        );
    }

    company.write("../outside.md", "Secret.");
    std::os::unix::fs::symlink("../../outside.md", company.path("context/out.md")).unwrap();
    company.commit();
    fails(settings.replace("rev: v1", ""), 1, "unsafe-link");
    company.remove("context/out.md");
    company.write(
        "context/voice.md",
        "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n",
    );
    company.commit();
    fails(settings.replace("rev: v1", ""), 1, "merge-conflict");
}

#[test]
fn the_texts_that_a_file_imports_travel_with_it_if_everyone_may_see_them() {
    let company = company();
    company.write(
        "context/eng/security.md",
        "@../../docs/keys.md\n@../zz-hr/pay.csv\n@../../agents/zz.yaml",
    );
    company.write(
        "docs/keys.md",
        "Rotate keys. <!-- zz -->\n\n@../notes/more.md",
    );
    company.write("notes/more.md", "Every month.");
    company.commit();
    let project = user(&company, "include: ['eng/**']");
    project.write("agents/a.yaml", "context: [company/eng/security]");
    project.write(
        "katalog.yaml",
        project.read("katalog.yaml") + "\nexport: {agent: a, tools: [codex]}",
    );
    pull(&project).exits(0);
    project.katalog("export").exits(0);
    let guide = project.read("AGENTS.md");
    assert!(
        guide.contains("Rotate keys.") && guide.contains("Every month."),
        "{guide}"
    );
    let copy = project.tree("katalog-packages/company");
    assert!(
        !copy.keys().any(|it| it.contains("zz"))
            && !project
                .read("katalog-packages/company/docs/keys.md")
                .contains("zz")
    );
    assert!(
        !project
            .problems()
            .iter()
            .any(|it| it.starts_with("invalid-package"))
    );
}
