//! Finds the commit that a user means, and says what is missing where it cannot.

use std::path::Path;
use std::sync::Arc;

use crate::error::Error;
use crate::files::Files;
use crate::files::git::{self, Repository, short};
use crate::text::is_day;

pub const UNSHALLOW: &str =
    "this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`";

pub struct Revision {
    pub label: String,

    pub files: Files,
}

impl Revision {
    /// Takes a revision, or a day with or without a time. A day stands for its end.
    pub fn find(root: &Path, raw: &str) -> Result<Self, Error> {
        let repository = open(root)?;
        let found = Self::try_find(&repository, raw)?;
        if found
            .as_ref()
            .is_some_and(|it| it.files.names_in("", |_| true).is_empty())
        {
            let hint =
                missing_history(&repository).unwrap_or_else(|| "name a later time".to_owned());
            return Err(Error::refused(
                format!("the project was not in this folder at `{raw}`"),
                hint,
            ));
        }
        found.ok_or_else(|| {
            let (message, hint) = match raw.get(..10).filter(|day| is_day(day)) {
                Some(_) => (
                    format!("there is no commit from {raw} or earlier"),
                    "name a later day",
                ),
                None => (
                    format!("there is no git revision `{raw}`"),
                    "name a commit, a branch, a tag, or a day such as 2027-03-03",
                ),
            };
            Error::refused(
                message,
                if repository.is_shallow() {
                    UNSHALLOW
                } else {
                    hint
                },
            )
        })
    }

    pub fn try_find(repository: &Arc<Repository>, raw: &str) -> Result<Option<Self>, Error> {
        let mut commit = repository.commit(raw).map_err(failed)?;
        if commit.is_none() && raw.get(..10).is_some_and(is_day) {
            let time = if is_day(raw) {
                format!("{raw} 23:59:59")
            } else {
                raw.to_owned()
            };
            commit = repository.last_before(&time).map_err(failed)?;
        }
        Ok(commit.map(|commit| {
            let short = short(&commit);
            let label = if raw.starts_with(short) {
                short.to_owned()
            } else {
                format!("{raw} ({short})")
            };
            Self {
                label,
                files: Files::at_commit(repository, &commit),
            }
        }))
    }
}

/// What to do where the commits of the folder do not reach back to the project's start.
pub fn missing_history(repository: &Repository) -> Option<String> {
    if repository.is_shallow() {
        return Some(UNSHALLOW.to_owned());
    }
    let commit = repository.moved_in()?;
    Some(format!(
        "{0} moved the project here: check out `{0}^`, and run this in its earlier folder",
        short(&commit)
    ))
}

pub fn open(root: &Path) -> Result<Arc<Repository>, Error> {
    Repository::open(root).map(Arc::new).map_err(failed)
}

pub fn failed(error: git::Error) -> Error {
    Error::refused(
        format!("cannot read the project's history; {error}"),
        "this needs git, and a project that is committed",
    )
}
