//! The catalogue site: a pure function of what one audience may see.
//!
//! A [`Page`] is a path and a way to render it. Making a [`Site`] and listing its pages renders
//! nothing, so the preview does both on every save; what pages share is worked out on first use.

mod data;
mod edition;
mod html;
mod inputs;
mod inventory;
mod item;
mod links;
mod locale;
mod page;
mod templates;
mod theme;
mod tiles;

use std::sync::Arc;

use edition::Edition;
use inputs::Inputs;
use inventory::Inventory;
use page::Content;
pub use page::Page;
use templates::Templates;
use theme::Theme;

use crate::bundle::AudienceBundles;
use crate::catalog::{Text, View};
use crate::diagnostic::Diagnostic;
use crate::markdown::Highlighter;
use crate::tokens::Counter;

pub struct Site {
    view: View,
    bundles: AudienceBundles,
    counter: Arc<Counter>,
    findings: Vec<Diagnostic>,
    inventory: Inventory,
    /// One for each of the project's languages, in their order. Never empty.
    editions: Vec<Edition>,
    templates: Templates,
    theme: Theme,
    highlighter: Highlighter,
    inputs: Inputs,
}

impl Site {
    /// `findings` go on the health page, so they must be filtered for the audience. Fails on a
    /// fault in the project's own templates, theme or locales.
    pub fn new(
        view: View,
        bundles: AudienceBundles,
        counter: Arc<Counter>,
        findings: Vec<Diagnostic>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut faults = Vec::new();
        let languages = view.settings().languages.iter();
        let editions = languages
            .map(|language| Edition::new(language, &view, &mut faults))
            .collect();
        let theme = Theme::load(&view, &mut faults);
        let templates = Templates::load(&view, &mut faults);
        if !faults.is_empty() {
            return Err(faults);
        }
        let inventory = Inventory::new(&view);
        let highlighter = Highlighter::default();
        let site = Self {
            view,
            bundles,
            counter,
            findings,
            inventory,
            editions,
            templates,
            theme,
            highlighter,
            inputs: Inputs::default(),
        };
        site.try_own_templates()?;
        Ok(site)
    }

    pub fn render(&self, page: &Page) -> Result<Vec<u8>, Diagnostic> {
        Ok(match &page.content {
            Content::Front => html::landing::front(self)?,
            Content::NotFound => html::landing::not_found(self)?,
            Content::Bytes(bytes) => bytes.to_vec(),
            Content::LlmsTxt => data::indexes::llms_txt(self),
            Content::Sitemap(part) => data::indexes::sitemap(self, *part),
            Content::BindingsCsv => data::spreadsheet::bindings(self),
            Content::ApiFiles => self.context_list("", 0, usize::MAX),
            Content::ApiFile(id, file) => data::api::file(self, *id, file),
            Content::ApiAgents => data::api::agents(self),
            Content::Local(edition, local) => self.editions[*edition]
                .at(self, local.path())
                .render(local)?,
        })
    }

    /// The JSON that answers `/api/v1/context`: the files with `search` in their name or description.
    pub fn context_list(&self, search: &str, skip: usize, limit: usize) -> Vec<u8> {
        data::api::files(self, search, skip, limit)
    }

    /// A misspelt variable shows only on rendering, and `check` renders no page. So where the
    /// project has templates of its own, one page of each kind is tried.
    fn try_own_templates(&self) -> Result<(), Vec<Diagnostic>> {
        if !self.templates.are_overridden() {
            return Ok(());
        }
        let mut tried = foldhash::HashSet::default();
        let samples = self
            .pages()
            .into_iter()
            .filter(|page| page.template().is_some_and(|name| tried.insert(name)));
        let faults: Vec<_> = samples
            .filter_map(|page| self.render(&page).err())
            .collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(faults)
        }
    }

    /// The count of a body in the project's encoding.
    fn tokens(&self, text: &Text) -> usize {
        self.counter
            .count(self.view.settings().encoding, text.body())
    }
}
