//! What the preview serves between two changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use crate::catalog::{Audience, Catalog, View};
use crate::compile::Compilation;
use crate::diagnostic::{Diagnostic, render};
use crate::numbers::counted;
use crate::site::{Page, Site};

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
    /// Adds what is wrong with the templates to the findings of `compiled`.
    pub fn new(compiled: &mut Compilation, audience: &Audience, last: Option<&Self>) -> Self {
        let now = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_millis()
        };
        let id = last.map_or_else(now, |last| last.id + 1);
        if let Some(site) = compiled.checked_site(audience) {
            return Self {
                id,
                sound: Some(compiled.catalog.clone()),
                site: Some(Pages::of(site)),
                errors: Vec::new(),
            };
        }
        let sound = last.and_then(|last| last.sound.clone());
        let site = sound.as_ref().and_then(|sound| {
            let mut kept = Compilation::new(
                compiled.falling_back_on(sound),
                compiled.counter.successor(),
            );
            // They would be about a project that never was.
            kept.diagnostics.clear();
            kept.site(audience).ok()
        });
        let errors: Vec<_> = compiled
            .diagnostics
            .iter()
            .filter(|found| found.is_error())
            .cloned()
            .collect();
        let view = View::new(compiled.catalog.clone(), audience.clone());
        Self {
            id,
            sound,
            site: site.map(Pages::of),
            errors: shown_errors(&view.findings(&errors), errors.len()),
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

fn shown_errors(visible: &[Diagnostic], total: usize) -> Vec<String> {
    let mut texts: Vec<_> = visible.iter().map(render::plain).collect();
    if total > visible.len() {
        let withheld = counted(total - visible.len(), "error");
        texts.push(format!(
            "{withheld} in something that is or may be restricted: see the terminal."
        ));
    }
    texts
}
