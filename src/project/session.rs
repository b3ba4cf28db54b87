//! A project that is kept in memory, and compiled again only when its files have changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Agents, Options, Project};
use crate::files::{Change, Files, Stamps, on_disk};
use crate::name::ProjectPath;

pub struct Session {
    /// A canonical path.
    root: PathBuf,
    options: Options,
    /// Edits that are laid over the files on disk.
    unsaved: Change,
    project: Project,
    /// What stood at each path that `project` was read from.
    stamps: Arc<Stamps>,
    /// Some paths have been taken out of `stamps`.
    overlooks: bool,
}

impl Session {
    /// `root` must be a canonical path.
    pub fn open(root: &Path, options: Options) -> Self {
        let (files, stamps) = Files::stamped(root);
        Self {
            root: root.to_owned(),
            project: Project::compile(&files, options.clone()),
            options,
            unsaved: Change::default(),
            stamps,
            overlooks: false,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn agents(&self) -> &Agents {
        &self.options.agents
    }

    /// The project as it was at the last refresh.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Catches up with the disk, and tells whether the project differs from before. A file that was
    /// only touched makes no difference.
    pub fn refresh(&mut self) -> bool {
        !self.stamps.are_current() && self.compile()
    }

    /// Lays `change`, which was made for the project as it is in this session, over it.
    pub fn edit(&mut self, change: Change) {
        self.unsaved = std::mem::take(&mut self.unsaved).then(change);
        self.compile();
    }

    pub fn unsaved(&self) -> &Change {
        &self.unsaved
    }

    /// Until the next refresh, an edit to one of the texts that `apart` lists is no reason for one.
    pub fn overlook(&mut self, apart: impl FnOnce(&Project) -> Vec<&ProjectPath>) {
        if !std::mem::replace(&mut self.overlooks, true) {
            self.stamps.forget(
                apart(&self.project)
                    .into_iter()
                    .map(|path| on_disk(&self.root, path))
                    .collect(),
            );
        }
    }

    fn compile(&mut self) -> bool {
        let files;
        (files, self.stamps) = Files::stamped(&self.root);
        self.overlooks = false;
        let project = Project::compile(
            &files.with(&self.unsaved),
            self.options.clone().with_counts_of(&self.project),
        );
        std::mem::replace(&mut self.project, project).fingerprint != self.project.fingerprint
    }
}
