//! The path of a file or folder inside a project.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

/// A path from the project's folder, with `/` between its parts and in Unicode NFC, so that it is
/// the same on every system. The empty path is the project's folder itself.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ProjectPath(Arc<str>);

impl ProjectPath {
    pub fn join(&self, inside: &str) -> Self {
        let slash = if self.is_empty() { "" } else { "/" };
        [self, slash, inside].concat().into()
    }

    /// The same path as seen from outside `folder`, which is empty or ends in `/`.
    pub fn within(&self, folder: &str) -> Self {
        [folder, self].concat().into()
    }

    /// The way from this file's folder to `target`.
    pub fn way_to(&self, target: &str) -> String {
        let shared = self
            .folders()
            .rfind(|folder| target.starts_with(folder))
            .unwrap_or_default();
        "../".repeat(self[shared.len()..].matches('/').count()) + &target[shared.len()..]
    }

    /// The file that `raw` names when it is written in this one, or `None` if it leaves the
    /// project. A leading `/` stands for the project's folder.
    pub fn resolve(&self, raw: &str) -> Option<Self> {
        let start = if raw.starts_with('/') {
            ""
        } else {
            self.folder()
        };
        let mut parts: Vec<_> = start.split_terminator('/').collect();
        for part in raw.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        Some(parts.join("/").into())
    }

    /// The first part, as in `context` for `context/hr/pay.md`.
    pub fn top(&self) -> &str {
        self.split('/').next().unwrap_or_default()
    }

    /// The rest after the first part, as in `hr/pay.md`.
    pub fn below_top(&self) -> &str {
        self.split_once('/').map_or("", |(_, rest)| rest)
    }

    /// The folder that holds it, as in `context/hr/`. It is empty at the top.
    pub fn folder(&self) -> &str {
        &self[..self.len() - self.file_name().len()]
    }

    /// Each folder above it from the top down, as in `context/` and `context/hr/`.
    pub fn folders(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.match_indices('/').map(|(at, _)| &self[..=at])
    }

    pub fn file_name(&self) -> &str {
        self.rsplit('/').next().unwrap_or_default()
    }

    /// The file name up to its last dot.
    pub fn stem(&self) -> &str {
        let name = self.file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The file name after its last dot. It is empty where there is none.
    pub fn extension(&self) -> &str {
        self.file_name()
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension)
    }
}

impl From<&str> for ProjectPath {
    fn from(path: &str) -> Self {
        Self(if path.is_ascii() {
            path.into()
        } else {
            super::normalize(path).into()
        })
    }
}

impl From<String> for ProjectPath {
    fn from(path: String) -> Self {
        path.as_str().into()
    }
}

impl From<&String> for ProjectPath {
    fn from(path: &String) -> Self {
        path.as_str().into()
    }
}

impl From<&Self> for ProjectPath {
    fn from(path: &Self) -> Self {
        path.clone()
    }
}

impl Deref for ProjectPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}
