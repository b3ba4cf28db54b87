//! A project in a temporary folder, and the binary run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Every file under a folder, by its path with `/`.
pub type Tree = BTreeMap<String, Vec<u8>>;

pub struct Project {
    /// Holds the project, with room beside it for what must be outside.
    temporary: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// A folder with nothing in it.
    pub fn empty() -> Self {
        let project = Self {
            temporary: TempDir::new().unwrap(),
        };
        fs::create_dir(project.root()).unwrap();
        project
    }

    /// A project with default settings and `files`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self::repository(&[&[("katalog.yaml", "")], files].concat())
    }

    /// A folder with `files`, and no `katalog.yaml` but among them.
    pub fn repository(files: &[(&str, &str)]) -> Self {
        let project = Self::empty();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A copy of `example-org`.
    pub fn example() -> Self {
        Self::copy_of("example-org")
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let project = Self::empty();
        let files = tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        for (path, bytes) in files.iter().filter(|(path, _)| !path.starts_with("dist/")) {
            project.write(path, bytes);
        }
        project
    }

    pub fn root(&self) -> PathBuf {
        self.temporary.path().join("project")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        match fs::read_to_string(self.path(path)) {
            Ok(text) => text,
            Err(error) => panic!("{path}: {error}"),
        }
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn tree(&self, folder: &str) -> Tree {
        tree(&self.path(folder))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_katalog"));
        command.args(arguments).current_dir(self.root());
        command.env("NO_COLOR", "1").stdin(Stdio::null());
        // No key of the developer's may send a saved question to a provider.
        for (name, _) in std::env::vars() {
            if ["ANTHROPIC_", "OPENAI_", "GEMINI_", "GOOGLE_"]
                .iter()
                .any(|it| name.starts_with(it))
            {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a command line whose words hold no spaces.
    pub fn katalog(&self, line: &str) -> Run {
        self.run(&Vec::from_iter(line.split_whitespace()))
    }

    /// Every file of the project, without git's own and those of a build.
    pub fn sources(&self) -> Tree {
        let mut files = self.tree("");
        files.retain(|path, _| !path.starts_with(".git/") && !path.starts_with("dist"));
        files
    }

    /// The `bundles` folder that a build for `environment` writes, unless that fails.
    pub fn shipped(&self, environment: &str) -> Result<Tree, Run> {
        let run = self.katalog(&format!(
            "build --only bundles --env {environment} --out dist-{environment}"
        ));
        if run.code == Some(0) {
            Ok(self.tree(&format!("dist-{environment}/bundles")))
        } else {
            Err(run)
        }
    }

    /// Runs `subcommand` after `setup` has set the shell's limits.
    #[cfg(unix)]
    pub fn run_in_shell(&self, setup: &str, subcommand: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" {subcommand}")]);
        Run::of(
            shell
                .arg(env!("CARGO_BIN_EXE_katalog"))
                .current_dir(self.root()),
        )
    }

    /// Runs git in the project's folder, without the user's settings.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        git.env("GIT_CONFIG_GLOBAL", self.path("../no-config"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        Run::of(git.args(arguments).current_dir(self.root()))
            .exits(0)
            .stdout
    }

    /// Commits everything, in a new repository the first time.
    #[track_caller]
    pub fn commit(&self) {
        self.git(&["init", "--quiet"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "Save"]);
    }

    /// What `diff` reports, which must succeed.
    #[track_caller]
    pub fn diff(&self, arguments: &[&str]) -> Value {
        let arguments = [&["diff", "--format", "json"], arguments].concat();
        self.run(&arguments).exits(0).json()
    }

    /// Proposes `text` for `file`. Standard output is the proposal's id.
    pub fn propose(&self, file: &str, text: &str, more: &[&str]) -> Run {
        self.write("../draft", text);
        let new = [
            "proposal",
            "new",
            file,
            "--from",
            "../draft",
            "--rationale",
            "It was wrong.",
        ];
        let mut run = self.run(&[&new, more].concat());
        run.stdout.truncate(run.stdout.trim_end().len());
        run
    }

    /// Builds into `dist`, which must succeed.
    #[track_caller]
    pub fn build(&self) -> Run {
        self.run(&["build"]).exits(0)
    }

    /// What `check` finds.
    pub fn findings(&self) -> Vec<Value> {
        let report = self.run(&["check", "--format", "json"]).json();
        report["diagnostics"].as_array().unwrap().clone()
    }

    /// The errors and warnings of `check`, each as `code file:line`.
    pub fn problems(&self) -> Vec<String> {
        let findings = self.findings().into_iter();
        let problems = findings
            .filter(|found| found["level"] != "note")
            .map(|found| {
                let text = |key| found[key].as_str().unwrap_or_default().to_owned();
                let line = found["line"].as_u64().map(|line| format!(":{line}"));
                format!(
                    "{} {}{}",
                    text("code"),
                    text("file"),
                    line.unwrap_or_default()
                )
            });
        problems.collect()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        // Windows starts a canonical path with this, which neither people nor git can read.
        assert!(!stderr.contains(r"\\?\"), "{stderr}");
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr,
        }
    }
}

/// Empty for a folder that does not exist.
pub fn tree(folder: &Path) -> Tree {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .flatten();
    let files = entries.filter(|entry| entry.path().is_file()).map(|entry| {
        let path = entry
            .path()
            .strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        (path, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

/// For each object in `list`, its values under `keys` with spaces between them.
pub fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let row = |item: &Value| {
        keys.iter()
            .map(|key| text(&item[key]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Default::default()
    }
}
