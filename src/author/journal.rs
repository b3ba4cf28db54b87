//! The list of the files that a commit is putting in place. While it exists, no build goes through.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{self, Change, Content, Files, Step};
use crate::name::ProjectPath;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Journal {
    schema: u32,
    /// The name of the folder beside it in which each new content waits, under its entry's number.
    staged_in: String,
    entries: Vec<Entry>,
}

/// The hashes of a file's contents. Each is absent where there is no file.
#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    path: String,
    before: Option<String>,
    after: Option<String>,
}

impl Journal {
    const SCHEMA: u32 = 1;

    pub fn new(staged_in: String, steps: &[(&ProjectPath, &Step)]) -> Self {
        let entries = steps.iter().map(|(path, step)| Entry {
            path: path.to_string(),
            before: hash(&step.before),
            after: hash(&step.after),
        });
        Self {
            schema: Self::SCHEMA,
            staged_in,
            entries: entries.collect(),
        }
    }

    /// What an interrupted commit has left to do.
    pub fn rest(files: &Files) -> Result<Change, Diagnostic> {
        let stuck = |why: String| {
            Diagnostic::new(
                Code::UnfinishedChange,
                format!("the change cannot be finished, as {why}"),
            )
            .at(Location::file(Change::JOURNAL))
            .hint(format!(
                "restore the project's files with git, delete `{}`, and run the command again",
                Change::STAGING
            ))
        };
        let bytes = files
            .content_if_any(&Change::JOURNAL.into())?
            .map(|it| it.bytes)
            .unwrap_or_default();
        let journal = serde_json::from_slice::<Self>(&bytes)
            .ok()
            .filter(|it| it.schema == Self::SCHEMA);
        let journal = journal
            .ok_or_else(|| stuck("this katalog cannot read its list of files".to_owned()))?;
        let mut rest = vec![(Change::JOURNAL.into(), None)];
        for (at, entry) in journal.entries.iter().enumerate() {
            let path = ProjectPath::from(&entry.path);
            let now = hash(&files.content_if_any(&path)?);
            if now == entry.after {
                continue;
            }
            let staged = files.content_if_any(
                &format!("{}/{}/{at}", Change::STAGING, journal.staged_in).into(),
            )?;
            if now.is_some() && now != entry.before || hash(&staged) != entry.after {
                return Err(stuck(format!("`{path}` has been changed since")));
            }
            rest.push((path, staged));
        }
        Change::of(files, rest)
    }
}

fn hash(content: &Option<Content>) -> Option<String> {
    content.as_ref().map(|it| files::hash(&it.bytes))
}
