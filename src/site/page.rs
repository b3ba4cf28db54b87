//! Every file of the site, and where it goes.
//!
//! Users' slugs stand only under `context/`, `agents/`, `skills/` and `docs/`. What the site adds
//! there holds a `~`, which no slug does.

use std::sync::Arc;

use super::html::pager::{BINDINGS, CARDS, FINDINGS, PROPOSALS, Paging, TRANSLATIONS};
use super::item::{Item, Section, skill_file_page};
use super::{Site, data, html, links};
use crate::catalog::{Document, FileId, Skill};
use crate::language::Language;

#[derive(Debug, Clone)]
pub struct Page {
    path: String,
    pub(super) content: Content,
}

#[derive(Debug, Clone)]
pub(super) enum Content {
    Front,
    NotFound,
    /// An asset or an image.
    Bytes(Arc<[u8]>),
    LlmsTxt,
    /// `None` is `sitemap.xml` itself.
    Sitemap(Option<usize>),
    BindingsCsv,
    ApiFiles,
    ApiFile(FileId, Arc<Document>),
    ApiAgents,
    /// In the folder of the language with this number.
    Local(usize, Local),
}

/// A file in a language's folder. Parts are numbered from 0.
#[derive(Debug, Clone)]
pub(super) enum Local {
    List(Section, usize),
    ListFacts(Section),
    ListCards(Section, usize),
    Item(Item),
    PlainText(Item),
    MoreBindings(Item, usize),
    SkillFile(Arc<Skill>, usize),
    Matrix(usize),
    Translations(usize),
    Health(usize),
    Proposals(usize),
    SearchSegment(usize),
    SearchTexts(usize),
}

impl Page {
    /// Relative to `site/`, with `/` between folders.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn template(&self) -> Option<&'static str> {
        match &self.content {
            Content::Front => Some("front.html"),
            Content::NotFound => Some("404.html"),
            Content::Local(_, local) => local.template(),
            _ => None,
        }
    }
}

impl Local {
    pub fn path(&self) -> String {
        match self {
            Self::List(section, part) => Paging::path(section.list(), *part),
            Self::ListFacts(section) => format!("data/{}.js", section.as_str()),
            Self::ListCards(section, part) => format!("data/{}-{part}.js", section.as_str()),
            Self::Item(item) => item.path(".html"),
            Self::PlainText(item) => item.path(".txt"),
            Self::MoreBindings(item, part) => Paging::path(&item.path(""), *part),
            Self::SkillFile(skill, file) => skill_file_page(skill, &skill.files[*file]),
            Self::Matrix(part) => Paging::path("bindings", *part),
            Self::Translations(part) => Paging::path("translations", *part),
            Self::Health(part) => Paging::path("health", *part),
            Self::Proposals(part) => Paging::path("proposals", *part),
            Self::SearchSegment(part) => format!("data/search-{part}.js"),
            Self::SearchTexts(part) => format!("data/text-{part}.js"),
        }
    }

    /// `None` for what is not an HTML page.
    pub fn template(&self) -> Option<&'static str> {
        Some(match self {
            Self::List(..) => "list.html",
            Self::Item(Item::File(..)) => "file.html",
            Self::Item(Item::Agent(_)) => "agent.html",
            Self::Item(Item::Skill(..)) => "skill.html",
            Self::Item(Item::Doc(_)) | Self::SkillFile(..) => "text.html",
            Self::MoreBindings(..) => "more-bindings.html",
            Self::Matrix(_) => "matrix.html",
            Self::Translations(_) => "translations.html",
            Self::Health(_) => "health.html",
            Self::Proposals(_) => "proposals.html",
            _ => return None,
        })
    }
}

impl Site {
    pub fn pages(&self) -> Vec<Page> {
        let mut pages = Vec::new();
        let mut add = |path: String, content| pages.push(Page { path, content });
        for (number, edition) in self.editions.iter().enumerate() {
            for local in self.local_pages(&edition.language) {
                add(
                    [edition.language.as_str(), "/", &local.path()].concat(),
                    Content::Local(number, local),
                );
            }
        }
        add("index.html".into(), Content::Front);
        add("404.html".into(), Content::NotFound);
        add("llms.txt".into(), Content::LlmsTxt);
        add("bindings.csv".into(), Content::BindingsCsv);
        add("api/v1/context.json".into(), Content::ApiFiles);
        add("api/v1/agents.json".into(), Content::ApiAgents);
        for (id, file) in self.view.files() {
            add(
                format!("api/v1/context/{}.json", file.id),
                Content::ApiFile(id, file.clone()),
            );
        }
        for part in data::indexes::sitemaps(self) {
            add(data::indexes::sitemap_path(part), Content::Sitemap(part));
        }
        for (name, bytes) in &self.theme.assets {
            add(format!("assets/{name}"), Content::Bytes(bytes.clone()));
        }
        for (source, bytes) in self.view.images() {
            if let Some(path) = links::image_path(source) {
                add(path, Content::Bytes(bytes.clone()));
            }
        }
        pages
    }

    fn local_pages(&self, language: &Language) -> Vec<Local> {
        let inventory = &self.inventory;
        let mut pages: Vec<_> = (0..inventory.segment_count())
            .map(Local::SearchSegment)
            .collect();
        pages.extend((0..inventory.text_file_count()).map(Local::SearchTexts));
        for section in inventory.sections() {
            pages.push(Local::ListFacts(section));
            for part in CARDS.parts(inventory.section(section).len()) {
                pages.extend([Local::List(section, part), Local::ListCards(section, part)]);
            }
        }
        for item in inventory.all() {
            pages.push(Local::Item(item.clone()));
            if !matches!(item, Item::Agent(agent) if !html::prompt::is_long(self, agent, language))
            {
                pages.push(Local::PlainText(item.clone()));
            }
            let more = BINDINGS.parts(html::bindings::count(self, item)).skip(1);
            pages.extend(more.map(|part| Local::MoreBindings(item.clone(), part)));
            if let Item::Skill(_, skill) = item {
                pages.extend(
                    (0..skill.files.len()).map(|file| Local::SkillFile(skill.clone(), file)),
                );
            }
        }
        pages.extend((0..inventory.tiles.len()).map(Local::Matrix));
        pages.extend(FINDINGS.parts(self.findings.len()).map(Local::Health));
        pages.extend(
            TRANSLATIONS
                .parts(inventory.documents().count())
                .map(Local::Translations),
        );
        if inventory.impacts.len() > PROPOSALS.size {
            pages.extend(
                PROPOSALS
                    .parts(inventory.impacts.len())
                    .map(Local::Proposals),
            );
        }
        pages
    }
}
