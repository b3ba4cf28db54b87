//! Edits, new files, moves and deletions as a value. Nothing is written until it is committed.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Content, Files};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;
use crate::text::diff;
use crate::text::edit::{self, Edit};
use crate::text::source::Source;

/// Its paths have their symbolic links resolved. One that starts with `../` is further up in the
/// repository.
#[derive(Debug, Clone, Default)]
pub struct Change(BTreeMap<ProjectPath, Step>);

/// What happens to one file. No content stands for no file.
#[derive(Debug, Clone)]
pub struct Step {
    /// The content that the change expects to find.
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// The path that its content comes from, for a file that is moved here.
    pub moved_from: Option<ProjectPath>,
}

impl Change {
    /// The folder in which a commit stages its files.
    pub const STAGING: &str = ".katalog-change";
    /// The journal exists while a commit puts several files in place.
    pub const JOURNAL: &str = ".katalog-change/journal.json";

    /// The steps that change something.
    pub fn steps(&self) -> impl Iterator<Item = (&ProjectPath, &Step)> {
        self.0.iter().filter(|(_, step)| step.before != step.after)
    }

    pub fn is_empty(&self) -> bool {
        self.steps().next().is_none()
    }

    /// Gives the file at `path` this content, whether or not `files` has one there.
    pub fn write(
        &mut self,
        files: &Files,
        path: &ProjectPath,
        content: impl Into<Content>,
    ) -> Result<(), Diagnostic> {
        self.step(files, files.real_path(path))?.after = Some(content.into());
        Ok(())
    }

    /// Of a symbolic link, removes the link.
    pub fn remove(&mut self, files: &Files, path: &ProjectPath) -> Result<(), Diagnostic> {
        let folder = files.real_path(&path.folder().trim_end_matches('/').into());
        self.step(files, folder.join(path.file_name()))?.after = None;
        Ok(())
    }

    /// Writes each file that has a content, and removes each that has none.
    pub fn of<C: Into<Content>>(
        files: &Files,
        contents: impl IntoIterator<Item = (ProjectPath, Option<C>)>,
    ) -> Result<Self, Diagnostic> {
        let mut change = Self::default();
        for (path, content) in contents {
            match content {
                Some(content) => change.write(files, &path, content)?,
                None => change.remove(files, &path)?,
            }
        }
        Ok(change)
    }

    /// Makes all `edits` of one file, which must still be what `source` was read from.
    pub fn edit(
        &mut self,
        files: &Files,
        source: &Source,
        edits: Vec<Edit>,
    ) -> Result<(), Diagnostic> {
        let step = self.step(files, files.real_path(&source.path))?;
        let saved = step
            .before
            .as_ref()
            .and_then(|it| Some((str::from_utf8(&it.bytes).ok()?, it.is_executable)));
        let Some((saved, is_executable)) =
            saved.filter(|(saved, _)| Source::new(&source.path, (*saved).to_owned()) == *source)
        else {
            return Err(changed_meanwhile(&source.path));
        };
        step.after = Some(Content {
            bytes: edit::applied(saved, edits).into_bytes(),
            is_executable,
        });
        Ok(())
    }

    /// Moves a file, with what this change has made of it so far.
    pub fn rename(
        &mut self,
        files: &Files,
        from: &ProjectPath,
        to: &ProjectPath,
    ) -> Result<(), Diagnostic> {
        let content = self.step(files, from.clone())?.after.take();
        let step = self.step(files, to.clone())?;
        (step.after, step.moved_from) = (content, Some(from.clone()));
        Ok(())
    }

    /// Appends `later`, which was made for the files as this change leaves them.
    pub fn then(mut self, later: Self) -> Self {
        for (path, step) in later.0 {
            let step = match self.0.remove(&path) {
                Some(earlier) => Step {
                    moved_from: step
                        .moved_from
                        .or(earlier.moved_from)
                        .filter(|_| earlier.before.is_none()),
                    before: earlier.before,
                    after: step.after,
                },
                None => step,
            };
            self.0.insert(path, step);
        }
        self
    }

    /// The change as `git diff` would print it.
    pub fn patch(&self) -> String {
        let moved: Vec<_> = self
            .steps()
            .filter_map(|(_, step)| step.moved_from.as_ref())
            .collect();
        let mut patch = String::new();
        for (path, step) in self
            .steps()
            .filter(|(path, step)| step.after.is_some() || !moved.contains(path))
        {
            let origin = step
                .moved_from
                .as_ref()
                .and_then(|from| Some((from, self.0.get(from)?)));
            let (from, before) =
                origin.map_or((path, &step.before), |(from, left)| (from, &left.before));
            let _ = writeln!(patch, "diff --git a/{from} b/{path}");
            let _ = match (before, &step.after) {
                (None, Some(new)) => writeln!(patch, "new file mode {}", new.mode()),
                (Some(old), None) => writeln!(patch, "deleted file mode {}", old.mode()),
                _ if from != path => writeln!(patch, "rename from {from}\nrename to {path}"),
                (Some(old), Some(new)) if old.mode() != new.mode() => {
                    writeln!(patch, "old mode {}\nnew mode {}", old.mode(), new.mode())
                }
                _ => Ok(()),
            };
            let text = |content: &Option<Content>| {
                content
                    .as_ref()
                    .map_or(Ok(String::new()), |it| String::from_utf8(it.bytes.clone()))
            };
            let name = |side, path, content: &Option<Content>| {
                content
                    .as_ref()
                    .map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
            };
            let (old_name, new_name) = (name("a", from, before), name("b", path, &step.after));
            let _ = match (text(before), text(&step.after)) {
                (Ok(old), Ok(new)) if old == new => Ok(()),
                (Ok(old), Ok(new)) => write!(
                    patch,
                    "--- {old_name}\n+++ {new_name}\n{}",
                    hunks(&old, &new)
                ),
                _ if *before == step.after => Ok(()),
                _ => writeln!(patch, "Binary files {old_name} and {new_name} differ"),
            };
        }
        patch
    }

    fn step(&mut self, files: &Files, path: ProjectPath) -> Result<&mut Step, Diagnostic> {
        if !self.0.contains_key(&path) {
            let before = files.content_if_any(&path)?;
            self.0.insert(
                path.clone(),
                Step {
                    after: before.clone(),
                    before,
                    moved_from: None,
                },
            );
        }
        self.0
            .get_mut(&path)
            .ok_or_else(|| changed_meanwhile(&path))
    }
}

impl Content {
    fn mode(&self) -> &'static str {
        if self.is_executable {
            "100755"
        } else {
            "100644"
        }
    }
}

pub fn changed_meanwhile(path: &ProjectPath) -> Diagnostic {
    Diagnostic::new(
        Code::Unreadable,
        format!("`{path}` was changed while this command ran"),
    )
    .at(Location::file(path))
    .hint("run the command again")
}

/// The hunks of a patch, as git writes them.
fn hunks(old: &str, new: &str) -> String {
    let lines = diff::unified(old, new, 3).into_iter().map(|line| {
        if line.text.ends_with('\n') {
            line.to_string()
        } else {
            format!("{line}\n\\ No newline at end of file\n")
        }
    });
    lines.collect()
}
