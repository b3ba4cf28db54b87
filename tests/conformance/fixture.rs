//! The fixtures, and the recordings of what each tool sent for them.
//!
//! A fixture is one text file, so that no tool loads it from this repository. Its head may have the
//! lines `read: PATH`, for a file that the tool then works on. Each file follows a line `== PATH`,
//! `== PATH * COUNT` or `== LINK -> TARGET`. In paths and texts, `$N` is the number of the copy. In
//! texts, `$ME` is the marker `«PATH»`, `$ABOUT` is `«about PATH»`, and `$WORDS(N)` is N characters
//! of prose. One whose name starts with `import-` is recorded a second time, after an import.

use std::collections::BTreeMap;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const PROSE: &str = "Check the order before you pack it, and note each part that is missing. ";

pub type Markers = BTreeMap<String, usize>;

pub struct Fixture {
    pub name: String,
    text: String,
    /// It is written as `katalog import tools` leaves it.
    is_imported: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Recording {
    /// This is the hash of the files that the tools ran on.
    pub files: String,
    pub tools: BTreeMap<String, Sent>,
}

#[derive(Serialize, Deserialize)]
pub struct Sent {
    /// The first request had so many more tokens of o200k_base than in an empty repository.
    pub tokens: isize,
    pub start: Markers,
    /// These came on top, once the tool worked on each path.
    pub paths: BTreeMap<String, Markers>,
}

impl Fixture {
    pub fn folder() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance")
    }

    pub fn all() -> Vec<Self> {
        let files = Self::folder()
            .join("fixtures")
            .read_dir()
            .expect("the fixtures are there")
            .flatten();
        let mut all: Vec<_> = files
            .map(|file| Self {
                name: file.file_name().to_string_lossy().replace(".txt", ""),
                text: fs::read_to_string(file.path()).expect("a fixture is text"),
                is_imported: false,
            })
            .collect();
        let imported = all
            .iter()
            .filter(|it| it.name.starts_with("import-"))
            .map(|it| Self {
                name: format!("{}-after", it.name),
                text: it.text.clone(),
                is_imported: true,
            });
        all.extend(Vec::from_iter(imported));
        all.sort_by_cached_key(|it| it.name.clone());
        all
    }

    pub fn recording(&self) -> PathBuf {
        Self::folder().join(format!("recordings/{}.json", self.name))
    }

    pub fn reads(&self) -> impl Iterator<Item = &str> {
        self.text
            .lines()
            .take_while(|line| !line.starts_with("== "))
            .filter_map(|line| line.strip_prefix("read: "))
    }

    /// Writes it into `root`, and gives the hash of its files. A project in it is exported, and
    /// then is no project any more.
    pub fn write(&self, root: &Path, katalog: &Path) -> std::io::Result<String> {
        let code = self.reads().map(|path| format!("{path}\ncode"));
        for file in self
            .text
            .split("\n== ")
            .skip(1)
            .map(str::to_owned)
            .chain(code)
        {
            let (head, text) = file.split_once('\n').unwrap_or((&file, ""));
            let (head, count) = head.split_once(" * ").unwrap_or((head, "1"));
            let (path, target) = head.split_once(" -> ").unwrap_or((head, ""));
            for number in 0..count.parse().expect("a count is a number") {
                let numbered = |text: &str| text.replace("$N", &format!("{number:03}"));
                let (path, text) = (numbered(path), numbered(text.trim_end()));
                fs::create_dir_all(root.join(&path).parent().unwrap_or(root))?;
                match (target, &*text) {
                    ("", "") => fs::write(root.join(&path), format!("«{path}»\n"))?,
                    ("", _) => fs::write(root.join(&path), filled(&text, &path) + "\n")?,
                    _ => symlink(target, root.join(&path))?,
                }
            }
        }
        if self.is_imported || root.join("katalog.yaml").exists() {
            let export = Command::new(katalog)
                .args(if self.is_imported {
                    &["import", "tools"][..]
                } else {
                    &["export"]
                })
                .current_dir(root)
                .output()?;
            assert!(export.status.success(), "{export:?}");
            fs::remove_file(root.join("katalog.yaml"))?;
            fs::remove_dir_all(root.join("agents"))?;
            // No coding tool reads these, so they have no part in what was recorded.
            fs::remove_file(root.join("katalog.export.json"))?;
            fs::remove_file(root.join(".prettierignore"))?;
        }
        let mut hash = Sha256::new();
        for entry in ignore::WalkBuilder::new(root)
            .standard_filters(false)
            .sort_by_file_name(Ord::cmp)
            .build()
            .flatten()
        {
            hash.update(
                entry
                    .path()
                    .strip_prefix(root)
                    .unwrap_or(root)
                    .to_string_lossy()
                    .as_bytes(),
            );
            hash.update(fs::read(entry.path()).unwrap_or_default());
        }
        Ok(hex::encode(hash.finalize()))
    }
}

fn filled(text: &str, path: &str) -> String {
    let text = text
        .replace("$ME", &format!("«{path}»"))
        .replace("$ABOUT", &format!("«about {path}»"));
    let mut parts = text.split("$WORDS(");
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .filter_map(|part| part.split_once(')'))
        .fold(start, |text, (length, rest)| {
            let words: String = PROSE
                .chars()
                .cycle()
                .take(length.parse().expect("a length is a number"))
                .collect();
            text + words.trim_end() + rest
        })
}

/// How often each marker stands in `text`.
pub fn markers(text: &str) -> Markers {
    let mut found = Markers::new();
    for (name, _) in text
        .split('«')
        .skip(1)
        .filter_map(|rest| rest.split_once('»'))
    {
        *found.entry(name.to_owned()).or_default() += 1;
    }
    found
}
