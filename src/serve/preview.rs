//! What the preview serves between two changes.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::SystemTime;

use crate::diagnostic::render;
use crate::project::{Agents, Project};
use crate::review::VisibleErrors;
use crate::site::{Edition, Page, Site};
use crate::text::numbers::counted;

/// Requests take the current preview and keep it until they are answered, so none sees half of one.
pub(super) struct Current(RwLock<Arc<Preview>>);

pub(super) struct Preview {
    /// Differs for each build, also across restarts. Browsers poll it.
    pub id: u128,
    /// The project as it is now, whether or not it has errors.
    pub project: Project,
    /// The last project that had no error.
    last_good: Option<Project>,
    /// The site of `last_good`, without what has been revoked since.
    pub site: Option<Pages>,
    /// Why `site` is not the current one, as text.
    pub errors: Vec<String>,
}

pub(super) struct Pages {
    pub site: Site,
    pub by_path: HashMap<String, Page>,
}

impl Current {
    pub fn new(preview: Preview) -> Self {
        Self(RwLock::new(Arc::new(preview)))
    }

    pub fn get(&self) -> Arc<Preview> {
        self.0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn set(&self, preview: Preview) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(preview);
    }
}

impl Preview {
    /// Adds what is wrong with the templates to the diagnostics of `project`.
    pub fn new(mut project: Project, edition: Edition<'_>, last: Option<&Self>) -> Self {
        let now = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_millis()
        };
        let id = last.map_or_else(now, |last| last.id + 1);
        if let Some(site) = project.site(edition) {
            return Self {
                id,
                last_good: Some(project.clone()),
                site: Some(Pages::of(site)),
                errors: Vec::new(),
                project,
            };
        }
        let last_good = last.and_then(|last| last.last_good.clone());
        let site = last_good
            .as_ref()
            .and_then(|it| project.falling_back_on(it, Agents::All).site(edition));
        Self {
            id,
            site: site.map(Pages::of),
            errors: in_words(&project.errors_for(edition.audience, last_good.as_ref())),
            last_good,
            project,
        }
    }
}

impl Pages {
    fn of(site: Site) -> Self {
        let pages = site.pages().into_iter();
        let by_path = pages.map(|page| (page.path().to_owned(), page)).collect();
        Self { site, by_path }
    }
}

fn in_words(errors: &VisibleErrors) -> Vec<String> {
    let mut texts: Vec<_> = errors.shown.iter().map(render::plain).collect();
    if errors.withheld > 0 {
        let withheld = counted(errors.withheld, "error");
        texts.push(format!(
            "{withheld} in something that is or may be restricted: see the terminal."
        ));
    }
    texts
}
