//! Input past a limit is refused, under a cap on memory and processor time that a runaway would
//! hit.

#![cfg(unix)]

use std::fs;

use crate::support::Project;

/// macOS does not enforce the cap on memory.
const CAPS: &str = "ulimit -t 30; ulimit -d 1000000; export RAYON_NUM_THREADS=2";

#[track_caller]
fn assert_refused(project: &Project, reason: &str) {
    project
        .run_in_shell(CAPS, "build")
        .exits(1)
        .says("error[limit]")
        .says(reason);
    assert!(!project.has("dist"));
}

#[test]
fn a_huge_file() {
    let project = Project::with(&[("context/a.md", "")]);
    let file = fs::File::options()
        .write(true)
        .open(project.path("context/a.md"))
        .unwrap();
    file.set_len(4 << 30).unwrap();
    assert_refused(&project, "over 8 MiB");
}

#[test]
fn an_endless_word_or_gap() {
    for text in ["a".repeat(900_000), " ".repeat(900_000) + "word"] {
        assert_refused(
            &Project::with(&[("context/a.md", &text)]),
            "without a break",
        );
    }
}

#[test]
fn too_many_files() {
    let project = Project::with(&[]);
    fs::create_dir(project.path("context")).unwrap();
    for number in 0..450 {
        project.write(&format!("many/{number}.md"), "");
        std::os::unix::fs::symlink("../many", project.path(&format!("context/{number}"))).unwrap();
    }
    assert_refused(&project, "over 200,000 files");
}

#[test]
fn deep_folders() {
    let path = format!("context/{}a.md", "d/".repeat(40));
    assert_refused(
        &Project::with(&[(&path, "")]),
        "folders are nested over 32 deep",
    );
}

#[test]
fn deep_yaml() {
    for nested in [
        "[".repeat(100) + &"]".repeat(100),
        "[".repeat(100_000),
        "\n".to_owned() + &"- ".repeat(50_000),
    ] {
        assert_refused(
            &Project::with(&[("agents/a.yaml", &format!("name: {nested}"))]),
            "nested over 32 deep",
        );
    }
}

#[test]
fn yaml_aliases_that_multiply() {
    let levels = (1..25).map(|level| {
        format!(
            "k{level}: &a{level} [{}]\n",
            format!("*a{}, ", level - 1).repeat(9)
        )
    });
    let bomb = format!("---\nk0: &a0 x\n{}---\n", levels.collect::<String>());
    assert_refused(
        &Project::with(&[("context/a.md", &bomb)]),
        "aliases copy over",
    );
}

#[test]
fn deep_markdown_builds() {
    let project = Project::with(&[
        (
            "context/quotes.md",
            &("> ".repeat(100_000) + "Deep [x](gone.md)."),
        ),
        (
            "context/stress.md",
            &("*a ".repeat(50_000) + &" b*".repeat(50_000)),
        ),
    ]);
    project.run_in_shell(CAPS, "build").exits(0);
    assert!(
        project
            .read("dist/site/en/context/quotes.html")
            .contains("Deep")
    );
}
