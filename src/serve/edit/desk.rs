//! What every action of the editor works with. Whatever is looked up, written or refused passes
//! through here, where the audience is enforced.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::protocol::Outcome;
use super::store::Store;
use super::token::Token;
use crate::ask;
use crate::author::Workspace;
use crate::catalog::{Agent, AgentOrigin, Audience, Catalog, Document};
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::error::Error;
use crate::files::{Change, Step};
use crate::name::ProjectPath;
use crate::project::{Options, Project};
use crate::serve::preview::{Current, Preview};
use crate::serve::watch::Bell;
use crate::site::editor::{Notice, Screen};

pub struct Editor {
    pub root: PathBuf,
    pub token: Token,
    pub(super) audience: Audience,
    pub(super) current: Arc<Current>,
    pub(super) store: Store,
    bell: Bell,
}

pub struct Desk<'a> {
    pub editor: &'a Editor,
    /// The project as it was when the request came.
    pub project: &'a Project,
    pub screen: Screen<'a>,
    page: &'a str,
}

/// Why nothing was done. Its findings are those that the audience may see.
pub type Refusal = Notice;

impl Editor {
    pub(in crate::serve) fn new(
        root: &Path,
        audience: &Audience,
        token: Token,
        current: Arc<Current>,
        bell: Bell,
    ) -> io::Result<Self> {
        Ok(Self {
            store: Store::of(root)?,
            root: root.to_owned(),
            audience: audience.clone(),
            token,
            current,
            bell,
        })
    }
}

impl<'a> Desk<'a> {
    pub(super) fn new(editor: &'a Editor, preview: &'a Preview, page: &'a str) -> Option<Self> {
        Some(Self {
            screen: preview.site.as_ref()?.site.screen(page)?,
            project: &preview.project,
            editor,
            page,
        })
    }

    /// The document of this project whose original is at `path`.
    pub fn document<'p>(&self, project: &'p Project, path: &str) -> Result<&'p Document, Refusal> {
        let found = project.catalog.document_at(path);
        found
            .filter(|it| it.origin.is_ours() && it.access.allows(&self.editor.audience))
            .ok_or(said("gone"))
    }

    pub fn agent<'p>(&self, project: &'p Project, id: &str) -> Result<&'p Arc<Agent>, Refusal> {
        let found = project.catalog.agent(id);
        found
            .filter(|it| {
                it.origin == AgentOrigin::Manifest && it.access.allows(&self.editor.audience)
            })
            .ok_or(said("gone"))
    }

    /// Waits for other editors, and reads the project as it is at this moment.
    pub fn workspace(&self) -> Result<Workspace, Refusal> {
        self.told(Workspace::open(
            &self.editor.root,
            Options::default().with_counts_of(self.project),
        ))
    }

    /// Writes `change` with all that was staged, and waits until the pages show it. It gives the
    /// warnings that this has brought.
    pub fn commit(
        &self,
        mut workspace: Workspace,
        change: Change,
    ) -> Result<Vec<Diagnostic>, Refusal> {
        workspace.stage(change);
        self.told(workspace.renew_generated())?;
        let after = workspace.project().clone();
        let (hidden_before, hidden_after) = (
            self.hidden_paths(workspace.saved()),
            self.hidden_paths(&after.catalog),
        );
        let is_hidden = |(path, step): (&ProjectPath, &Step)| {
            if step.before.is_some() {
                &hidden_before
            } else {
                &hidden_after
            }
            .contains(path)
        };
        if workspace.staged().steps().any(is_hidden) {
            return Err(said("touches-restricted"));
        }
        let commit = workspace
            .check(&[])
            .map_err(|it| self.refusal(it, &after))?;
        self.editor
            .store
            .note_changed(commit.change.steps().map(|(path, _)| path), false)?;
        self.told(commit.write())?;
        let findings = self.visible(&after, &commit.findings);
        drop(commit);
        self.editor.bell.ring_and_wait();
        Ok(findings)
    }

    /// Says that something was written. `href` picks the next page, from the site as it is now.
    pub fn done(
        &self,
        key: &'static str,
        findings: Vec<Diagnostic>,
        href: impl FnOnce(&Screen<'_>) -> Option<String>,
    ) -> Outcome {
        let preview = self.editor.current.get();
        let screen = preview
            .site
            .as_ref()
            .and_then(|it| it.site.screen(self.page));
        Outcome::Done {
            html: self.screen.notice(&Notice {
                findings,
                ..said(key)
            }),
            href: screen.as_ref().and_then(href),
        }
    }

    /// The HTML that gives the reason.
    pub fn explain(&self, mut refusal: Refusal) -> String {
        // An operation knows no audience, so its reason may name anything.
        let hidden = self.hidden_names();
        refusal
            .details
            .retain(|it| !it.is_empty() && !hidden.iter().any(|name| it.contains(name)));
        self.screen.notice(&refusal)
    }

    /// `result`, with its error as a page may be told it.
    pub fn told<T>(&self, result: Result<T, Error>) -> Result<T, Refusal> {
        result.map_err(|it| self.refusal(it, self.project))
    }

    /// The errors and warnings among `found` that the audience of `project` may see.
    pub fn visible(&self, project: &Project, found: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut shown = project
            .view(&self.editor.audience)
            .diagnostics(found, Some(&self.project.catalog));
        // The pages say which translations are stale, and have a button where this names a command.
        shown.retain(|it| {
            it.is_error() || it.level == Level::Warning && it.code != Code::StaleTranslation
        });
        shown
    }

    /// The paths of the sources that the audience may not see.
    pub fn hidden_paths(&self, catalog: &Catalog) -> foldhash::HashSet<ProjectPath> {
        let hidden = catalog
            .inputs()
            .filter(|it| !it.access.allows(&self.editor.audience));
        hidden.map(|it| it.source.path.clone()).collect()
    }

    fn hidden_names(&self) -> Vec<String> {
        let catalog = &self.project.catalog;
        let documents = catalog
            .documents_and_skills()
            .map(|it| (&it.name, &it.access));
        let names = documents.chain(catalog.agents.iter().map(|it| (&it.id, &it.access)));
        let names = names
            .filter(|(_, access)| !access.allows(&self.editor.audience))
            .map(|(name, _)| name.clone());
        names
            .chain(self.hidden_paths(catalog).iter().map(|it| it.to_string()))
            .collect()
    }

    /// `error` as a page may be told it. Its findings are about `project`.
    pub fn refusal(&self, error: Error, project: &Project) -> Refusal {
        match error {
            Error::WouldBreak(found) => Notice {
                findings: self.visible(project, &found),
                ..said("would-break")
            },
            Error::Invalid(found) => Notice {
                findings: self.visible(project, &found),
                ..said("has-errors")
            },
            Error::Refused { message, hint } => Notice {
                details: vec![message, hint],
                ..said("refused")
            },
            Error::Io { .. } => explained("not-written", error),
        }
    }
}

/// The sentence with this key, and no more.
pub fn said(key: &'static str) -> Notice {
    Notice {
        key,
        ..Notice::default()
    }
}

pub fn explained(key: &'static str, why: impl ToString) -> Notice {
    Notice {
        details: vec![why.to_string()],
        ..said(key)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        explained("not-written", error)
    }
}

impl From<ask::Error> for Refusal {
    fn from(error: ask::Error) -> Self {
        let key = match error {
            ask::Error::Unreachable(..) => "no-key",
            ask::Error::Unfilled(..) | ask::Error::Unanswered(_) => "needs-values",
            _ => "no-answer",
        };
        explained(key, error)
    }
}
