//! What an unsaved edit of one text would do. It is worked out for each keystroke, so it reads
//! only that text and assembles only the agents that carry it.

use std::sync::Arc;

use super::{Options, Project};
use crate::catalog::{Audience, Document};
use crate::checks::{self, Subject};
use crate::diagnostic::{self, Diagnostic};
use crate::files::Change;
use crate::load;
use crate::name::ProjectPath;
use crate::review::{self, Report, Scope, Side, Snapshot};

pub struct Unsaved {
    /// It may lack the deployments of the agents that the edit leaves alone. Its diagnostics are
    /// those about the edited text, and those that the edit brings elsewhere.
    pub project: Project,
    pub report: Report,
}

impl Project {
    /// `change` edits only the texts of `document`, and first of all the one at `edited`.
    pub fn with_unsaved(
        &self,
        change: &Change,
        document: &Document,
        edited: &ProjectPath,
        audience: &Audience,
    ) -> Unsaved {
        let mut project = match change
            .is_empty()
            .then(|| self.clone())
            .or_else(|| self.with_document(change, document, edited))
        {
            Some(project) => project,
            None => self.with_change(change, Options::default()),
        };
        let is_in_text = |found: &Diagnostic| {
            found
                .locations()
                .any(|it| it.path.strip_suffix(".meta.yaml").unwrap_or(&it.path) == &**edited)
        };
        let known = foldhash::HashSet::from_iter(
            self.diagnostics
                .iter()
                .map(|it| (it.code, it.level, it.path())),
        );
        let is_new = |found: &Diagnostic| !known.contains(&(found.code, found.level, found.path()));
        project
            .diagnostics
            .retain(|it| is_in_text(it) || is_new(it));
        let deployments = Arc::new(self.deployments.narrowed_to(&project.deployments));
        let before = Snapshot {
            deployments: &deployments,
            ..self.snapshot()
        };
        let scope = Scope {
            audience: Some(audience),
            ..Scope::of(project.snapshot())
        };
        let report = review::compare(
            Side::Sources(before),
            Side::Sources(project.snapshot()),
            scope,
        );
        Unsaved { project, report }
    }

    fn with_document(
        &self,
        change: &Change,
        document: &Document,
        edited: &ProjectPath,
    ) -> Option<Self> {
        let (files, path) = (self.files.with(change), document.original.path());
        let (catalog, mut diagnostics) =
            load::one_document(&self.catalog, &files, document, edited)?;
        let carriers = Vec::from_iter(
            catalog
                .agents
                .iter()
                .filter(|it| catalog.carries(it, path))
                .cloned(),
        );
        let deployments = self
            .deployments
            .after_edit(&catalog, &carriers, &self.counter);
        let subject = Subject {
            catalog: &catalog,
            deployments: &deployments,
            releases: &self.releases,
            files: &files,
            counter: &self.counter,
        };
        diagnostics.extend(checks::of_document(subject, catalog.document_at(path)?));
        checks::set_levels(&catalog, &mut diagnostics);
        diagnostic::tidy(&mut diagnostics);
        Some(Self {
            files,
            catalog: Arc::new(catalog),
            deployments: Arc::new(deployments),
            diagnostics,
            releases: self.releases.clone(),
            counter: self.counter.clone(),
            ..*self
        })
    }
}
