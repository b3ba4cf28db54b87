//! What the preview serves between two changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use crate::catalog::{Audience, Catalog};
use crate::diagnostic::render;
use crate::project::{Agents, Project};
use crate::review::VisibleErrors;
use crate::site::{Page, Site};
use crate::text::numbers::counted;

pub(super) struct Preview {
    /// Differs for each build, also across restarts. Browsers poll it.
    pub id: u128,
    /// The last project that had no error.
    sound: Option<Arc<Catalog>>,
    /// The site of `sound`, without what has been revoked since.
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
        if let Some(site) = project.site(audience) {
            return Self {
                id,
                sound: Some(project.catalog.clone()),
                site: Some(Pages::of(site)),
                errors: Vec::new(),
            };
        }
        let sound = last.and_then(|last| last.sound.clone());
        let site = sound
            .as_ref()
            .and_then(|sound| project.falling_back_on(sound, Agents::All).site(audience));
        Self {
            id,
            sound,
            site: site.map(Pages::of),
            errors: in_words(&project.errors_for(audience)),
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
