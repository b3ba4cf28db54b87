//! What the preview serves between two changes.

use std::collections::HashMap;
use std::time::SystemTime;

use crate::catalog::Audience;
use crate::diagnostic::render;
use crate::project::{Agents, Project};
use crate::review::VisibleErrors;
use crate::site::{Page, Site};
use crate::text::numbers::counted;

pub(super) struct Preview {
    /// Differs for each build, also across restarts. Browsers poll it.
    pub id: u128,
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

impl Preview {
    /// Adds what is wrong with the templates to the diagnostics of `project`.
    pub fn new(project: &mut Project, audience: &Audience, last: Option<&Self>) -> Self {
        let now = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_millis()
        };
        let id = last.map_or_else(now, |last| last.id + 1);
        if let Some(site) = project.site(audience, None) {
            return Self {
                id,
                last_good: Some(project.clone()),
                site: Some(Pages::of(site)),
                errors: Vec::new(),
            };
        }
        let last_good = last.and_then(|last| last.last_good.clone());
        let site = last_good.as_ref().and_then(|it| {
            project
                .falling_back_on(it, Agents::All)
                .site(audience, None)
        });
        Self {
            id,
            site: site.map(Pages::of),
            errors: in_words(&project.errors_for(audience, last_good.as_ref())),
            last_good,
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
