//! Builds that are killed, starved, raced or led astray.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::output::{assert_as_if_clean, small};
use crate::support::{Project, Run};

const FILE_LIST: &str = "dist/.katalog/files.json";

/// Two states in which every page and bundle differs. In the second, one file is private.
fn switch(project: &Project, second: bool) {
    let visibility = if second { "private" } else { "org" };
    project.write("katalog.yaml", format!("title: {second}\nlanguages: [en]"));
    project.write(
        "context/secret.md",
        format!("---\nowner: x\nvisibility: {visibility}\n---\nSecret."),
    );
    project.write(
        "agents/all.yaml",
        format!("owner: x\nknowledge: [{second}]\ncontext: ['**']"),
    );
}

#[test]
fn a_killed_build_leaves_whole_files_and_the_next_one_cleans_up() {
    let project = small();
    let mut writing_time = std::time::Duration::ZERO;
    // Starts a build, and returns once `has_begun`, or the build is over.
    let start = |has_begun: &dyn Fn() -> bool| {
        let mut build = project
            .command(&["build"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !has_begun() && build.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        build
    };
    let is_staging = || project.has("dist/.katalog/staging");
    let clean = [false, true].map(|second| {
        switch(&project, second);
        let (mut build, began) = (start(&is_staging), Instant::now());
        assert!(build.wait().unwrap().success());
        writing_time = began.elapsed();
        project.tree("dist")
    });

    let mut random = fastrand::Rng::with_seed(1);
    let mut killed = 0;
    for _ in 0..1000 {
        let old_list = project.read(FILE_LIST);
        switch(&project, old_list.contains("secret"));
        // Half of the kills aim at the short time in which files are removed and renamed.
        let (mut build, share) = if random.bool() {
            (start(&is_staging), random.f64())
        } else {
            (
                start(&|| project.read(FILE_LIST) != old_list),
                random.f64() / 100.0,
            )
        };
        std::thread::sleep(writing_time.mul_f64(share));
        build.kill().unwrap();
        killed += usize::from(!build.wait().unwrap().success());
        for (path, bytes) in project
            .tree("dist")
            .iter()
            .filter(|(path, _)| !path.starts_with(".katalog/"))
        {
            assert!(
                clean.iter().any(|tree| tree.get(path) == Some(bytes)),
                "{path} is torn"
            );
        }
        // The next build may be of either state, also of the one from before the killed run.
        let second = random.bool();
        switch(&project, second);
        project.build();
        assert!(project.tree("dist") == clean[usize::from(second)]);
        if killed == 100 {
            return;
        }
    }
    panic!("only {killed} builds were killed before they ended");
}

#[test]
fn of_two_builds_into_one_folder_one_is_refused() {
    let project = small();
    project.build();
    let lock = fs::File::open(project.path("dist/.katalog/lock")).unwrap();
    lock.lock().unwrap();
    project
        .run(&["build"])
        .exits(2)
        .says("another build is writing");
    drop(lock);

    for second in [false, true] {
        switch(&project, second);
        let builds = [(); 3].map(|()| {
            project
                .command(&["build"])
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        });
        let runs = builds.map(|build| Run::from(build.wait_with_output().unwrap()));
        assert!(
            runs.iter()
                .all(|run| run.code == Some(0) || run.stderr.contains("another build")),
            "{runs:?}"
        );
        assert_as_if_clean(&project);
    }
}

#[test]
fn a_damaged_or_edited_file_list_stops_the_build() {
    let project = small();
    project.build();
    project.write("dist/site/mine.txt", "Mine.");
    project.remove("context/a.md");
    let list = project.read(FILE_LIST);
    for damaged in [
        list[..list.len() / 2].to_owned(),
        list.replace("site/en/context/a.html", "site/mine.txt"),
        list.replace("site/en/context/a.html", "site/../../katalog.yaml"),
        list.replace("\"site/en/context/a.html\",", ""),
    ] {
        project.write(FILE_LIST, damaged);
        let before = project.tree("..");
        project.run(&["build"]).exits(2).says("damaged or edited");
        assert!(project.tree("..") == before);
    }
    project.remove(FILE_LIST);
    project.run(&["build"]).exits(2).says("missing");
    project.write(FILE_LIST, r#"{"schema": 2}"#);
    project.run(&["build"]).exits(2).says("newer katalog");
}

#[test]
fn a_cache_may_be_corrupt_or_gone() {
    let project = small();
    project.build();
    for cache in ["dist/.katalog/tokens.cache", "dist/.katalog/pages.cache"] {
        let mut bytes = fs::read(project.path(cache)).unwrap();
        bytes[16] ^= 1;
        project.write(cache, &bytes[..bytes.len() - 3]);
        project.build();
        assert_as_if_clean(&project);
        project.remove(cache);
        project.build();
        assert_as_if_clean(&project);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn output_that_was_moved_or_edited_is_mended() {
        let project = Project::with(&[
            ("agents/a.yaml", "languages: [en, de]\ncontext: [tone]"),
            ("context/tone.md", "Be kind."),
        ]);
        project.build();
        for change in [
            "mv dist/site/en x && mv dist/site/de dist/site/en && mv x dist/site/de",
            "cd dist/bundles/a && mv en x && mv de en && mv x de",
            "mv dist/bundles kept && echo More. >> context/tone.md && $0 build && rm -r dist/bundles && mv kept dist/bundles",
            "echo Edited. > dist/bundles/a/en/prompt.md && sleep 0.05 && chmod g+w dist/.katalog/pages.cache",
            // A power cut may leave a file empty, and older than the end of its build.
            ": > dist/bundles/a/en/prompt.md && sleep 0.05 && touch dist/.katalog && chmod g-w dist/.katalog/pages.cache",
        ] {
            // A change within one tick of the file system's clock cannot be told from the build's
            // own.
            let script = format!("sleep 0.05 && {change}");
            let status = Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_katalog")])
                .current_dir(project.path(""))
                .status();
            assert!(status.unwrap().success());
            project.build();
            assert_as_if_clean(&project);
        }
    }

    #[test]
    fn a_full_disk_leaves_the_last_output() {
        let project = small();
        // A cap on file size makes writes fail half-way, as a full disk does, and needs no mount.
        let starved = || {
            project
                .run_in_shell("trap '' XFSZ; ulimit -f 2", "build")
                .exits(2)
                .says("free space")
        };
        starved();
        assert!(!project.has("dist"));
        project.build();
        let before = project.tree("dist");
        switch(&project, true);
        starved();
        assert!(project.tree("dist") == before);
    }

    #[test]
    fn an_unreadable_source_is_named() {
        let project = small();
        project.build();
        let before = project.tree("dist");
        let set_mode = |path, mode| {
            fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap()
        };
        let mut build = project.command(&["build"]);
        if project.root().metadata().unwrap().uid() == 0 {
            // Root reads anything, so another user runs a copy that it can reach.
            let copy = project.path("../katalog");
            Run::of(
                Command::new("cp")
                    .arg(env!("CARGO_BIN_EXE_katalog"))
                    .arg(&copy),
            )
            .exits(0);
            set_mode("..", 0o755);
            build = Command::new(copy);
            build.arg("build").current_dir(project.root()).uid(65534);
        }
        set_mode("context/a.md", 0);
        set_mode("context/deep", 0);
        let run = Run::of(&mut build);
        set_mode("context/deep", 0o755);
        run.exits(2)
            .says("context/a.md")
            .says("context/deep")
            .says("permissions");
        assert!(project.tree("dist") == before);
    }

    #[test]
    fn a_source_that_vanishes_mid_build_is_named() {
        let project = small();
        project.build();
        let before = project.tree("dist");
        // The build has listed `context` when it asks git about an ignored file, and has read
        // nothing.
        project.write(".git/HEAD", "");
        project.write(".gitignore", "ignored.md\n");
        project.write("context/ignored.md", "x");
        project.write(
            "../bin/git",
            format!(
                "#!/bin/sh\n/bin/rm -f '{}'",
                project.path("context/a.md").display()
            ),
        );
        Run::of(
            Command::new("chmod")
                .arg("+x")
                .arg(project.path("../bin/git")),
        )
        .exits(0);
        Run::of(
            project
                .command(&["build"])
                .env("PATH", project.path("../bin")),
        )
        .exits(2)
        .says("context/a.md")
        .says("vanished");
        assert!(project.tree("dist") == before);
    }

    #[test]
    fn nothing_is_written_or_removed_through_a_planted_link() {
        for planted in [
            "site",
            "site/en/context",
            "site/en/context/deep",
            "site/en/index.html",
            ".katalog",
            ".katalog/lock",
        ] {
            let project = small();
            project.build();
            let (link, outside) = (
                project.path(&format!("dist/{planted}")),
                project.path("../outside/moved"),
            );
            fs::create_dir(project.path("../outside")).unwrap();
            fs::rename(&link, &outside)
                .and_then(|()| symlink(&outside, &link))
                .unwrap();
            project.remove("context/deep/b.md");
            let before = project.tree("..");
            project.run(&["build"]).exits(2).says("is a symbolic link");
            assert!(project.tree("..") == before, "{planted}");
        }
    }
}
