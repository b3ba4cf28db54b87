//! A project that is open for editing.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{formatters, writer};
use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, Fix, Kind, Level};
use crate::error::Error;
use crate::files::{self, Change, Files};
use crate::load;
use crate::name::ProjectPath;
use crate::project::{Options, Project, Session};
use crate::text::fingerprint::Fingerprint;

/// While it lives, no other katalog process edits the project. So of two decisions made at once,
/// the second sees what the first has done.
pub struct Workspace {
    session: Session,
    /// What the files on disk hold.
    saved: Arc<Catalog>,
    /// The findings about the files on disk.
    known: Vec<Diagnostic>,
    _lock: File,
}

/// A change that brings no new error, and so may be written.
pub struct Commit {
    workspace: Workspace,
    pub change: Change,
    /// The warnings that it brings, and the errors that were to be tolerated.
    pub findings: Vec<Diagnostic>,
}

impl Workspace {
    /// Waits for other editors, then reads the project in `root`, a canonical path. A change is
    /// checked with the same `options`, so they must cover every agent that it can reach.
    pub fn open(root: &Path, options: Options) -> Result<Self, Error> {
        let files = Files::on_disk(root);
        if !load::is_project(&files) {
            return Err(Error::refused(
                "this folder holds no katalog project",
                "run `katalog init` to start one, or name its folder with `-C`",
            ));
        }
        let workspace = Self::in_any_folder(root, options)?;
        Error::unless_clean(
            workspace
                .known
                .iter()
                .filter(|it| it.code == Code::UnfinishedChange),
        )?;
        Ok(workspace)
    }

    /// The same for a folder that need not be a project yet, or be in one piece.
    pub fn in_any_folder(root: &Path, options: Options) -> Result<Self, Error> {
        let lock = lock(root).map_err(Error::io("."))?;
        let session = Session::open(root, options);
        Ok(Self {
            known: session.project().diagnostics.clone(),
            saved: session.project().catalog.clone(),
            session,
            _lock: lock,
        })
    }

    /// The project with all that has been staged.
    pub fn project(&self) -> &Project {
        self.session.project()
    }

    pub fn saved(&self) -> &Catalog {
        &self.saved
    }

    /// Lays `change` over the project. Nothing is written yet.
    pub fn stage(&mut self, change: Change) {
        if !change.is_empty() {
            self.session.edit(change);
        }
    }

    pub fn staged(&self) -> &Change {
        self.session.unsaved()
    }

    /// Stages a new export and a new `CODEOWNERS`, where only what has been staged leaves them out
    /// of date.
    pub fn renew_generated(&mut self) -> Result<(), Error> {
        // A change may finish one that was begun by hand.
        let was_broken = self.known.iter().any(Diagnostic::is_error);
        let is_due = |it: &&Diagnostic| {
            matches!(it.details.fix, Some(Fix::Export | Fix::Codeowners))
                && (was_broken || self.known.iter().all(|known| known.code != it.code))
        };
        let (change, _) = super::fix(
            self.project(),
            self.project().diagnostics.iter().filter(is_due),
        )?;
        self.stage(change);
        Ok(())
    }

    /// Takes what is wrong with the staged project as known, so that none of it stops the commit.
    pub fn accept_findings(&mut self) {
        self.known = self.project().diagnostics.clone();
    }

    /// Refuses what has been staged if that brings an error of another kind than those `tolerated`.
    /// An error that was there before stops nothing, since the change may be one step towards
    /// mending it.
    pub fn check(self, tolerated: &[Kind]) -> Result<Commit, Error> {
        let moved: HashMap<_, _> = self
            .session
            .unsaved()
            .steps()
            .filter_map(|(path, step)| Some((step.moved_from.as_ref()?, path)))
            .collect();
        let mut known = HashMap::<_, usize>::default();
        for found in &self.known {
            places(found).for_each(|path| {
                *known
                    .entry((
                        found.code,
                        found.level,
                        path.map(|it| moved.get(it).copied().unwrap_or(it)),
                    ))
                    .or_default() += 1
            });
        }
        let mut is_new = |found: &'_ Diagnostic, path| {
            let left = known.entry((found.code, found.level, path)).or_default();
            std::mem::replace(left, left.saturating_sub(1)) == 0
        };
        // A finding that is worded as before is the old one, and so is counted off first.
        let messages: foldhash::HashSet<_> = self.known.iter().map(|it| &it.message).collect();
        let (same, others): (Vec<_>, Vec<_>) = self
            .project()
            .diagnostics
            .iter()
            .partition(|it| messages.contains(&it.message));
        let new = same.into_iter().chain(others).filter(|found| {
            found.level >= Level::Warning
                && places(found).filter(|&path| is_new(found, path)).count() > 0
        });
        let (refused, findings): (Vec<_>, Vec<_>) = new
            .cloned()
            .partition(|it| it.is_error() && !tolerated.contains(&it.kind));
        if !refused.is_empty() {
            return Err(Error::WouldBreak(refused));
        }
        let change = self.staged().clone().then(formatters::skip_generated(
            self.staged(),
            &self.project().files,
        )?);
        Ok(Commit {
            workspace: self,
            change,
            findings,
        })
    }

    pub fn commit(mut self, change: Change) -> Result<(), Error> {
        self.stage(change);
        self.check(&[])?.write()
    }
}

impl Commit {
    /// The project as it is afterwards.
    pub fn project(&self) -> &Project {
        self.workspace.project()
    }

    /// Writes all of it or nothing.
    pub fn write(&self) -> Result<(), Error> {
        writer::write(self.workspace.session.root(), &self.change)
    }
}

fn places(found: &Diagnostic) -> impl Iterator<Item = Option<&ProjectPath>> {
    found
        .locations()
        .map(|it| Some(&it.path))
        .chain(found.location.is_none().then_some(None))
}

/// The system lets go of it when the process ends, however it ends. Windows cannot lock a folder,
/// so a file outside the project stands for it there.
fn lock(root: &Path) -> io::Result<File> {
    let file = if cfg!(unix) {
        File::open(root)?
    } else {
        let Fingerprint(name) = Fingerprint::of(root);
        files::lock_file(&std::env::temp_dir().join(format!("katalog-{name:032x}.lock")))?
    };
    file.lock()?;
    Ok(file)
}
