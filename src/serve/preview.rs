//! What the preview serves between two changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use crate::catalog::{Audience, View};
use crate::compile::Compilation;
use crate::diagnostic::{Diagnostic, render};
use crate::numbers::counted;
use crate::site::{Page, Site};

pub(super) struct Preview {
    /// Differs for each build, also across restarts. Browsers poll it.
    pub id: u128,
    /// The last one that was built without an error.
    pub site: Option<Arc<Pages>>,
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
            let pages = site
                .pages()
                .into_iter()
                .map(|page| (page.path().to_owned(), page));
            let by_path = pages.collect();
            return Self {
                id,
                site: Some(Arc::new(Pages { site, by_path })),
                errors: Vec::new(),
            };
        }
        let errors: Vec<_> = compiled
            .diagnostics
            .iter()
            .filter(|found| found.is_error())
            .cloned()
            .collect();
        let view = View::new(compiled.catalog.clone(), audience.clone());
        Self {
            id,
            site: last.and_then(|last| last.site.clone()),
            errors: shown_errors(&view.findings(&errors), errors.len()),
        }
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
