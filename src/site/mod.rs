//! The catalogue site, which is a pure function of what one audience may see.
//!
//! A [`Page`] is a path and a way to render it. Making a [`Site`] and listing its pages renders
//! nothing, so the preview does both on every save; what pages share is worked out on first use.

mod context;
mod data;
pub mod editor;
mod folders;
mod history;
mod html;
mod item;
mod items;
mod lens;
mod links;
mod locale;
mod matrix_pages;
mod nav;
mod page;
mod prose;
mod templates;
mod theme;

use std::sync::{Arc, OnceLock};

pub use context::Rendered;
use item::Item;
use items::Items;
use lens::Lenses;
use locale::Locale;
pub use page::Page;
use templates::Templates;
use theme::Theme;

use crate::bundle::Carried;
use crate::catalog::{Audience, Text, View};
use crate::checks;
use crate::diagnostic::{self, Diagnostic};
use crate::files::Files;
use crate::language::Language;
use crate::llm::Counter;
use crate::markdown::Diagrams;
use crate::parallel;
use crate::review::{Report, Reviewer, Snapshot};
use crate::text::fingerprint::Fingerprint;

/// It keeps no way to the catalogue itself, so no page can show what its audience may not see.
pub struct Site {
    /// Its agents are as their manifests have them without overrides.
    view: View,
    lenses: Lenses,
    /// There is one for each of the view's proposals.
    reviews: Vec<OnceLock<Report>>,
    reviewer: Reviewer,
    counter: Arc<Counter>,
    diagnostics: Vec<Diagnostic>,
    items: Items,
    history: Option<history::History>,
    /// There is one for each of the project's languages, in their order.
    languages: Vec<LanguageSite>,
    theme: Theme,
    templates: Templates,
    diagrams: Arc<Diagrams>,
    is_editable: bool,
}

/// Which of a project's sites is meant.
#[derive(Debug, Clone, Copy)]
pub struct Edition<'a> {
    pub audience: &'a Audience,
    /// The environment that its pages start with.
    pub environment: Option<&'a str>,
    /// Its pages have the editor's controls. They have none of the project's own templates and
    /// scripts then, as those could press the buttons.
    pub is_editable: bool,
}

impl<'a> Edition<'a> {
    pub fn of(audience: &'a Audience) -> Self {
        Self {
            audience,
            environment: None,
            is_editable: false,
        }
    }
}

/// The part of the site that is in one language.
struct LanguageSite {
    language: Language,
    locale: Arc<Locale>,
    title: String,
    /// The variables that every template gets, once for each thread. Tera counts a reference at
    /// each use of one, so threads with the same copy would wait for each other.
    shared: Vec<OnceLock<tera::Context>>,
    /// Of those variables, and of the templates.
    fingerprint: OnceLock<Fingerprint>,
    /// For each section, the items sorted by title.
    sorted: [OnceLock<Vec<Item>>; 4],
    /// The place of each context file among those.
    ranks: OnceLock<foldhash::HashMap<Option<Carried>, usize>>,
    nav: OnceLock<nav::Nav>,
}

impl LanguageSite {
    fn all(view: &View, is_editable: bool, diagnostics: &mut Vec<Diagnostic>) -> Vec<Self> {
        let one = |language: &Language| {
            let mut found = Vec::new();
            let locale = Arc::new(Locale::load(
                language,
                view.overrides(),
                is_editable,
                &mut found,
            ));
            let title = view.settings().title.get(language);
            let site = Self {
                language: language.clone(),
                title: title.unwrap_or(locale.text("site-title")).to_owned(),

                locale,
                shared: vec![OnceLock::new(); rayon::current_num_threads()],
                fingerprint: OnceLock::new(),
                sorted: Default::default(),
                ranks: OnceLock::new(),
                nav: OnceLock::new(),
            };
            (site, found)
        };
        let (all, found): (_, Vec<_>) = parallel::map(&view.settings().languages, one)
            .into_iter()
            .unzip();
        diagnostics.extend(found.into_iter().flatten());
        all
    }
}

impl Site {
    /// Gives `None` if the project's own templates, theme or locales have an error.
    pub fn new(
        project: Snapshot<'_>,
        files: &Files,
        Edition {
            audience,
            environment,
            is_editable,
        }: Edition<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let view = View::new(project.catalog.clone(), audience.clone());
        let mut of_locales = Vec::from_iter(locale::unread(&view));
        let ((theme, templates), (languages, items, lenses)) = rayon::join(
            || {
                let theme = Theme::load(&view, is_editable, diagnostics);
                (theme, Templates::load(&view, is_editable, diagnostics))
            },
            || {
                let languages = LanguageSite::all(&view, is_editable, &mut of_locales);
                let is_export_outdated = !project.catalog.coding_tools().is_empty()
                    && checks::is_export_outdated(project.catalog, files);
                let deployments = project.deployments;
                let lenses = Lenses::new(
                    &view,
                    deployments,
                    environment,
                    is_editable,
                    is_export_outdated,
                );
                (languages, Items::new(&view), lenses)
            },
        );
        diagnostics.append(&mut of_locales);
        let history = files
            .root()
            .filter(|_| view.settings().history)
            .and_then(|root| {
                let read = history::History::read(root, &view, &items);
                read.map_err(|missing| diagnostics.push(missing)).ok()
            });
        let known = project
            .diagnostics
            .iter()
            .filter(|it| environment.is_none() || it.holds_in(environment));
        let mut findings = diagnostics.clone();
        checks::set_levels(project.catalog, &mut findings);
        findings.extend(known.cloned());
        findings.retain(|it| it.level != diagnostic::Level::Off);
        let site = Self {
            history,
            languages,
            lenses,
            reviews: view.proposals().map(|_| OnceLock::new()).collect(),
            reviewer: Reviewer::new(project, Some(audience)),
            counter: project.counter.clone(),
            diagnostics: view.diagnostics(&findings, None),
            items,
            theme,
            templates,
            is_editable,
            diagrams: project.catalog.diagrams.clone(),
            view,
        };
        // A misspelt variable shows only on rendering, and `check` renders no page.
        if site.templates.are_overridden() && !diagnostic::has_errors(diagnostics) {
            let samples = site.one_page_of_each_kind();
            diagnostics.extend(samples.filter_map(|page| site.render(&page).err()));
        }
        (!diagnostic::has_errors(diagnostics)).then_some(site)
    }

    pub fn render(&self, page: &Page) -> Result<Vec<u8>, Diagnostic> {
        self.render_unless(page, &|_| false)
            .map(Option::unwrap_or_default)
    }

    /// The JSON that answers `/api/v1/context`: the files with `search` in their name or
    /// description.
    pub fn context_list(&self, search: &str, skip: usize, limit: usize) -> Vec<u8> {
        data::api::files(self, search, skip, limit)
    }

    /// The count of a body in the project's encoding.
    fn tokens(&self, text: &Text) -> usize {
        text.tokens(self.view.settings().encoding, &self.counter)
    }
}
