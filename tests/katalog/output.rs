//! What a build writes, and what it leaves alone.

use std::fs;
use std::time::SystemTime;

use crate::support::{Project, Run};

pub fn small() -> Project {
    Project::with(&[
        ("context/a.md", "Alpha."),
        ("context/deep/b.md", "Beta."),
        ("agents/all.yaml", "owner: x\ncontext: ['**']"),
        ("agents/early.yaml", "environments: [staging]"),
        ("agents/late.yaml", "environments: [production]"),
    ])
}

/// `dist` is what a first build into a new folder gives.
#[track_caller]
pub fn assert_as_if_clean(project: &Project) {
    project.run(&["build", "--out", "../clean"]).exits(0);
    let (built, clean) = (project.tree("dist"), project.tree("../clean"));
    let paths = built.keys().chain(clean.keys());
    let differing: Vec<_> = paths
        .filter(|path| built.get(*path) != clean.get(*path))
        .collect();
    assert!(differing.is_empty(), "{differing:?}");
    fs::remove_dir_all(project.path("../clean")).unwrap();
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_folder() {
    let build = |threads| {
        let project = Project::example();
        Run::of(
            project
                .command(&["build"])
                .env("RAYON_NUM_THREADS", threads),
        )
        .exits(0);
        project.tree("dist")
    };
    let one = build("1");
    assert!(one.len() > 100);
    assert!(one == build("8"));
}

#[test]
fn a_build_with_an_error_changes_nothing() {
    let project = small();
    project.build();
    let before = project.tree("dist");
    project.write("context/a.md", "Changed.");
    project.remove("context/deep/b.md");
    project.write("agents/broken.yaml", "context: [missing]");
    project.run(&["build"]).exits(1);
    assert!(project.tree("dist") == before);
}

#[test]
fn input_and_other_peoples_folders_are_refused() {
    let project = small();
    project.write("theirs/index.html", "Mine.");
    project.write("a-file", "Mine.");
    let before = project.tree("..");
    for out in [
        ".",
        "..",
        "context",
        "context/new",
        "new/../agents/x",
        "docs",
        "theirs",
        "a-file",
    ] {
        project.run(&["build", "--out", out]).exits(2).says("hint:");
    }
    assert!(project.tree("..") == before);
    assert!(!project.has("docs") && !project.has("new"));
}

#[test]
fn what_is_no_longer_due_is_removed() {
    let project = small();
    project.build();
    fs::rename(
        project.path("context/deep/b.md"),
        project.path("context/c.md"),
    )
    .unwrap();
    project.write("context/a.md", "---\nvisibility: private\n---\nAlpha.");
    project.remove("agents/late.yaml");
    project.build();
    assert_as_if_clean(&project);
    for gone in [
        "site/en/context/a.html",
        "site/en/context/deep",
        "bundles/late",
    ] {
        assert!(!project.has(&format!("dist/{gone}")), "{gone}");
    }
}

#[test]
fn unchanged_and_foreign_files_are_not_touched() {
    let project = small();
    project.build();
    let foreign = [
        "dist/CNAME",
        "dist/site/.git/HEAD",
        "dist/site/en/context/deep/notes.txt",
    ];
    for path in foreign {
        project.write(path, "Mine.");
    }
    let file = fs::File::options()
        .write(true)
        .open(project.path("dist/bundles/early/en/prompt.md"))
        .unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    drop(file);
    project.remove("context/deep/b.md");
    project.build();
    assert_eq!(foreign.map(|path| project.read(path)), ["Mine."; 3]);
    let modified = project
        .path("dist/bundles/early/en/prompt.md")
        .metadata()
        .unwrap()
        .modified();
    assert_eq!(modified.unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn a_foreign_file_is_not_overwritten() {
    let project = small();
    project.build();
    project.write("dist/site/en/context/new.html", "Mine.");
    project.write("context/new.md", "New.");
    project.run(&["build"]).exits(2).says("new.html");
    assert_eq!(project.read("dist/site/en/context/new.html"), "Mine.");
}

#[test]
fn a_changed_or_deleted_output_file_is_restored() {
    let project = small();
    project.build();
    let page = project.read("dist/site/en/context/a.html");
    project.write(
        "dist/site/en/context/a.html",
        page.replace("Alpha", "Omega"),
    );
    project.remove("dist/site/de/context/a.html");
    fs::remove_dir_all(project.path("dist/bundles")).unwrap();
    project.build();
    assert_as_if_clean(&project);
}

#[test]
fn only_leaves_the_other_part_alone() {
    let project = small();
    project.build();
    let site = project.tree("dist/site");
    project.remove("context/a.md");
    project.run(&["build", "--only", "bundles"]).exits(0);
    assert!(project.tree("dist/site") == site);
    assert!(
        !project
            .read("dist/bundles/all/en/prompt.md")
            .contains("Alpha")
    );

    let bundles = project.tree("dist/bundles");
    project.write("context/deep/b.md", "Changed.");
    project.run(&["build", "--only", "site"]).exits(0);
    assert!(project.tree("dist/bundles") == bundles);
    assert!(!project.has("dist/site/en/context/a.html"));
}

#[test]
fn an_environment_gets_its_agents_and_a_folder_of_its_own() {
    let project = small();
    project
        .run(&["build", "--env", "stagign"])
        .exits(2)
        .says("did you mean `staging`?");
    project.run(&["build", "--env", "staging"]).exits(0);
    assert_eq!(
        ["all", "early", "late"].map(|id| project.has(&format!("dist/bundles/{id}"))),
        [true, true, false]
    );
    project.run(&["build", "--only", "site"]).exits(0);
    project
        .run(&["build", "--env", "production"])
        .exits(2)
        .says("built for `staging`");
    project.run(&["build"]).exits(2).says("built for `staging`");
    std::fs::remove_dir_all(project.path("dist")).unwrap();
    project.build();
    project
        .run(&["build", "--env", "staging"])
        .exits(2)
        .says("built for all environments");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(small().command(&["bundle", "all"]).stdout(writer));
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn a_folder_with_only_a_placeholder_counts_as_empty() {
    let project = Project::with(&[("context/a.md", "A."), ("dist/.gitkeep", "")]);
    project.build();
    assert!(project.has("dist/.gitkeep") && project.has("dist/site/index.html"));
}

#[test]
fn an_edit_that_keeps_the_size_and_the_date_is_undone_in_a_copy_too() {
    let project = Project::with(&[("context/a.md", "Text.")]);
    project.build();
    let (page, built) = ("site/en/context/a.html", project.tree("dist/site"));
    let path = project.path(&format!("dist/{page}"));
    let written = path.metadata().unwrap().modified().unwrap();
    project.replace(&format!("dist/{page}"), "Text.", "Tixt.");
    std::fs::File::options()
        .append(true)
        .open(path)
        .unwrap()
        .set_modified(written)
        .unwrap();
    for (path, bytes) in project.tree("dist").into_iter().rev() {
        project.write(&format!("copy/{path}"), bytes);
    }
    for out in ["dist", "copy"] {
        project.run(&["build", "--out", out]).exits(0);
        assert!(project.tree(&format!("{out}/site")) == built);
    }
}
