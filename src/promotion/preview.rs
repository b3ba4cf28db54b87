//! Tells which texts a promotion will change, and which commits those changes come from.

use super::Promotion;
use crate::files::git::{Commit, Repository};
use crate::project::Project;
use crate::release::Released;
use crate::review::{self, FileChange, Report, Scope, Side};

pub struct Commits<'a> {
    /// The newest comes first.
    log: Vec<Commit>,
    released: Option<&'a Released>,
}

impl Promotion {
    /// `after` is `project` with this promotion.
    pub fn preview<'a>(&self, project: &'a Project, after: &Project) -> (Report, Commits<'a>) {
        let scope = Scope {
            environment: Some(&self.environment),
            ..Scope::of(project.snapshot())
        };
        let report = review::compare(
            Side::Shipped(project.snapshot()),
            Side::Shipped(after.snapshot()),
            scope,
        );
        let root = project
            .files
            .root()
            .filter(|_| self.restored.is_none() && !report.files.is_empty());
        let log = root
            .and_then(|root| Repository::open(root).ok()?.log().ok())
            .unwrap_or_default();
        (
            report,
            Commits {
                log,
                released: project.releases.get(&self.environment),
            },
        )
    }
}

impl Commits<'_> {
    /// The commits that have edited `file` since the one that last changed its released copy, or
    /// else since its agent's release.
    pub fn of(&self, file: &FileChange) -> Vec<&Commit> {
        let Some((released, release)) = self
            .released
            .and_then(|all| Some((all, file.agents.iter().find_map(|id| all.of(id))?)))
        else {
            return Vec::new();
        };
        let copy = released.folder().join(&file.path);
        let is_record = |commit: &Commit| {
            commit.paths.iter().any(|it| {
                it.path == crate::release::record_path(&released.environment, release.id())
            })
        };
        let is_copy = |commit: &Commit| commit.paths.iter().any(|it| it.path.starts_with(&*copy));
        let shipped_at = self
            .log
            .iter()
            .position(is_copy)
            .or_else(|| self.log.iter().position(is_record));
        let since = &self.log[..shipped_at.unwrap_or(self.log.len())];
        since
            .iter()
            .filter(|commit| commit.paths.iter().any(|it| *it.path == file.path))
            .collect()
    }
}
