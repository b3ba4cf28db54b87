//! The site in one language, and one place within it.

use std::sync::OnceLock;

use super::item::{Item, Section};
use super::locale::Locale;
use super::page::Local;
use super::{Site, data, html};
use crate::catalog::View;
use crate::diagnostic::Diagnostic;
use crate::language::Language;

pub struct Edition {
    pub language: Language,
    pub locale: Locale,
    pub title: String,
    /// What every page of this language says of the site, as a template's value.
    pub chrome: OnceLock<tera::Value>,
    /// For each section, sorted by title.
    sorted: [OnceLock<Vec<Item>>; 4],
}

/// The file being rendered. Links are relative to it, so the site works from any folder.
pub struct Place<'a> {
    pub site: &'a Site,
    pub edition: &'a Edition,
    pub language: &'a Language,
    pub locale: &'a Locale,
    /// Within the language's folder.
    pub path: String,
    /// The way from here to the language's folder: empty, or ending in `/`.
    pub home: String,
}

impl Edition {
    pub fn new(language: &Language, view: &View, faults: &mut Vec<Diagnostic>) -> Self {
        let locale = Locale::load(language, view.overrides(), faults);
        let title = view
            .settings()
            .title
            .get(language)
            .unwrap_or(locale.text("site-title"))
            .to_owned();
        Self {
            language: language.clone(),
            locale,
            title,
            chrome: OnceLock::new(),
            sorted: Default::default(),
        }
    }

    pub fn at<'a>(&'a self, site: &'a Site, path: String) -> Place<'a> {
        let home = "../".repeat(path.matches('/').count());
        Place {
            site,
            edition: self,
            language: &self.language,
            locale: &self.locale,
            path,
            home,
        }
    }
}

impl<'a> Place<'a> {
    pub fn render(&self, page: &Local) -> Result<Vec<u8>, Diagnostic> {
        let template = page.template().unwrap_or_default();
        match page {
            Local::List(section, part) => html::list::page(self, template, *section, *part),
            Local::ListCards(section, part) => {
                Ok(data::script(&html::list::cards(self, *section, *part)?))
            }
            Local::ListFacts(section) => Ok(data::facets::script(self, *section)),
            Local::Item(item) => match item {
                Item::File(id, file) => html::file::page(self, template, item, *id, file),
                Item::Agent(agent) => html::agent::page(self, template, item, agent),
                Item::Skill(_, skill) => html::skill::page(self, template, item, skill),
                Item::Doc(_) => html::text::page(self, template, item),
            },
            Local::PlainText(Item::Agent(agent)) => Ok(html::prompt::plain(self, agent).into()),
            Local::PlainText(item) => Ok(item
                .body(self.language)
                .map(|body| format!("{}\n", body.text))
                .unwrap_or_default()
                .into()),
            Local::MoreBindings(item, part) => html::bindings::page(self, template, item, *part),
            Local::SkillFile(skill, file) => {
                html::skill::file_page(self, template, skill, &skill.files[*file])
            }
            Local::Matrix(part) => html::matrix::page(self, template, *part),
            Local::Translations(part) => html::translations::page(self, template, *part),
            Local::Health(part) => html::health::page(self, template, *part),
            Local::Proposals(part) => html::proposals::page(self, template, *part),
            Local::SearchSegment(part) => Ok(data::search::segment(self, *part)),
            Local::SearchTexts(part) => Ok(data::search::texts(self, *part)),
        }
    }

    /// The address from here of `path` in the language's folder.
    pub fn href(&self, path: &str) -> String {
        [&self.home, path].concat()
    }

    /// The items of a section in the order of their cards.
    pub fn sorted(&self, section: Section) -> &'a [Item] {
        self.edition.sorted[section as usize].get_or_init(|| {
            let items = self.site.inventory.section(section);
            let mut titled: Vec<_> = items
                .iter()
                .map(|item| (item.title(self.language).text, item))
                .collect();
            self.locale.sort(&mut titled, |(title, _)| title);
            titled.into_iter().map(|(_, item)| item.clone()).collect()
        })
    }
}
