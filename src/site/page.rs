//! Every file of the site, and where it goes.
//!
//! Users' slugs stand only under `context/`, `agents/`, `skills/`, `docs/` and `folders/`. What the
//! site adds there holds a `~`, which no slug does.

use std::mem::discriminant;
use std::sync::Arc;

use super::context::{Lazy, PageContext, Rendered};
use super::html::pager::{BINDINGS, CARDS, CHANGES, DIAGNOSTICS, PROPOSALS, Paging, TRANSLATIONS};
use super::item::{Item, Section, skill_file_page};
use super::{Site, data, html, lens, links};
use crate::catalog::{Document, FileId, Skill};
use crate::language::Language;
use crate::parallel;
use crate::text::fingerprint::Fingerprint;

#[derive(Debug, Clone)]
pub struct Page {
    path: String,
    /// The place of the page's language among the site's. A page outside their folders takes the
    /// first.
    language: usize,
    /// The place of its lens among the site's.
    lens: usize,
    content: Content,
}

/// The parts of a long list are numbered from 0.
#[derive(Debug, Clone)]
enum Content {
    Front,
    NotFound,
    /// An asset or an image.
    Bytes(Arc<[u8]>),
    LlmsTxt,
    /// `None` stands for `sitemap.xml` itself.
    Sitemap(Option<usize>),
    BindingsCsv,
    ApiFiles,
    ApiFile(FileId, Arc<Document>),
    ApiAgents,
    List(Section, usize),
    ListFacts(Section),
    Item(Item),
    PlainText(Item),
    MoreBindings(Item, usize),
    SkillFile(Arc<Skill>, usize),
    Folder(usize, usize),
    Changes(usize),
    Matrix(usize),
    Translations(usize),
    Environments(usize),
    Health(usize),
    Proposals(usize),
    SearchSegment(usize),
}

impl Page {
    /// The path starts from `site/`, and has `/` between its folders.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl Site {
    /// Those outside the languages' folders come first. They are the largest, and the others then
    /// use the memory that they leave.
    pub fn pages(&self) -> Vec<Page> {
        enum Part<'a> {
            Common,
            Items(usize, &'a [&'a Item]),
            Overviews(usize),
        }
        // A segment of the search index takes as long as hundreds of pages. Standing apart, they
        // fall to different threads.
        let (items, segments) = (Vec::from_iter(self.items.all()), self.items.segment_count());
        let shares = (0..segments).map(|at| {
            let [start, end] = [at, at + 1].map(|at| at * items.len() / segments);
            Part::Items(at, &items[start..end])
        });
        let overviews = (0..self.languages.len()).map(Part::Overviews);
        let parts = [Part::Common].into_iter().chain(shares).chain(overviews);
        parallel::flat_map(parts, |part| match part {
            Part::Common => self.common_pages(),
            Part::Items(segment, items) => self.pages_of_items(segment, items),
            Part::Overviews(language) => self.overviews(language),
        })
    }

    /// An item's pages in all languages stand together, as they are made from much the same data.
    fn pages_of_items(&self, segment: usize, items: &[&Item]) -> Vec<Page> {
        let (mut pages, path) = (Vec::new(), format!("data/search-{segment}.js"));
        for language in 0..self.languages.len() {
            self.adding_to(&mut pages, language)(&path, 0, Content::SearchSegment(segment));
        }
        for item in items {
            for (at, local) in self.languages.iter().enumerate() {
                self.add_pages_of(item, &local.language, self.adding_to(&mut pages, at));
            }
        }
        pages
    }

    /// It takes a path within the language's folder, a lens and the content.
    fn adding_to(
        &self,
        pages: &mut Vec<Page>,
        language: usize,
    ) -> impl FnMut(&str, usize, Content) {
        let folder = self.languages[language].language.as_str();
        move |path, lens, content| {
            pages.push(Page {
                path: [folder, "/", path].concat(),
                language,
                lens,
                content,
            })
        }
    }

    fn common_pages(&self) -> Vec<Page> {
        let mut pages = Vec::new();
        for (lens, own) in self
            .lenses
            .all
            .iter()
            .enumerate()
            .filter(|_| self.lenses.are_named())
        {
            pages.push(Page {
                path: format!("bindings{}.csv", own.mark),
                language: 0,
                lens,
                content: Content::BindingsCsv,
            });
        }
        let mut add = |path: &str, content| {
            pages.push(Page {
                path: path.to_owned(),
                language: 0,
                lens: 0,
                content,
            })
        };
        add("index.html", Content::Front);
        add("404.html", Content::NotFound);
        add("llms.txt", Content::LlmsTxt);
        add("bindings.csv", Content::BindingsCsv);
        add("api/v1/context.json", Content::ApiFiles);
        add("api/v1/agents.json", Content::ApiAgents);
        for (id, file) in self.view.files() {
            add(
                &format!("api/v1/context/{}.json", file.id),
                Content::ApiFile(id, file.clone()),
            );
        }
        for part in data::indexes::sitemaps(self) {
            add(&data::indexes::sitemap_path(part), Content::Sitemap(part));
        }
        for (name, bytes) in &self.theme.assets {
            add(&format!("assets/{name}"), Content::Bytes(bytes.clone()));
        }
        for (source, bytes) in self.view.images() {
            if let Some(path) = links::image_path(source) {
                add(&path, Content::Bytes(bytes.clone()));
            }
        }
        pages
    }

    fn overviews(&self, language: usize) -> Vec<Page> {
        let (items, lenses, mut pages) = (&self.items, &self.lenses, Vec::new());
        let mut add_through = self.adding_to(&mut pages, language);
        for lens in lens::firsts(&lenses.matrix) {
            let stem = format!("bindings{}", lenses.mark(&lenses.matrix, lens));
            (0..lenses.all[lens].matrix_pages.len()).for_each(|part| {
                add_through(&Paging::path(&stem, part), lens, Content::Matrix(part))
            });
        }
        let mut add = |path: &str, content| add_through(path, 0, content);
        for section in items.sections() {
            add(&format!("data/{section}.js"), Content::ListFacts(section));
            for part in CARDS.parts(items.section(section).len()) {
                add(
                    &Paging::path(section.list(), part),
                    Content::List(section, part),
                );
            }
        }
        let folders = items.folders();
        for (at, folder) in folders
            .all
            .iter()
            .enumerate()
            .filter(|_| folders.are_shown())
        {
            for part in BINDINGS.parts(folder.files.len()) {
                add(&Paging::path(&folder.stem, part), Content::Folder(at, part));
            }
        }
        for (_, skill) in self.view.skills() {
            for (at, file) in skill.files.iter().enumerate() {
                add(
                    &skill_file_page(skill, file),
                    Content::SkillFile(skill.clone(), at),
                );
            }
        }
        let mut list = |stem, parts: std::ops::Range<usize>, content: fn(usize) -> Content| {
            parts.for_each(|part| add(&Paging::path(stem, part), content(part)));
        };
        if self.history.is_some() {
            list(
                "changes",
                CHANGES.parts(html::changes::recent(self).len()),
                Content::Changes,
            );
        }

        list(
            "health",
            DIAGNOSTICS.parts(self.diagnostics.len()),
            Content::Health,
        );
        list(
            "translations",
            TRANSLATIONS.parts(items.translated().count()),
            Content::Translations,
        );
        if self.view.settings().released().next().is_some() {
            list(
                "environments",
                BINDINGS.parts(self.view.agents().count()),
                Content::Environments,
            );
        }
        if self.reviews.len() > PROPOSALS.size {
            list(
                "proposals",
                PROPOSALS.parts(self.reviews.len()),
                Content::Proposals,
            );
        }
        drop(add_through);
        pages
    }

    fn add_pages_of(
        &self,
        item: &Item,
        language: &Language,
        mut add_through: impl FnMut(&str, usize, Content),
    ) {
        let lenses = &self.lenses;
        for (at, lens) in lenses.pages_of(item).enumerate() {
            let own = &lenses.all[lens];
            let stem = item.path(if at == 0 { "" } else { &own.mark });
            // An agent's page describes it as this environment has it.
            let (item, has_text) = match item {
                Item::Agent(agent) => (
                    Item::Agent(own.view.agent(&agent.id).unwrap_or(agent).clone()),
                    html::prompt::is_long(own, agent, language),
                ),
                _ => (item.clone(), at == 0),
            };
            let (paging, rows) = html::bindings::paging(self, own, &item);
            for part in paging.parts(rows).skip(1) {
                add_through(
                    &Paging::path(&stem, part),
                    lens,
                    Content::MoreBindings(item.clone(), part),
                );
            }
            if has_text {
                add_through(
                    &format!("{stem}.txt"),
                    lens,
                    Content::PlainText(item.clone()),
                );
            }
            add_through(&Paging::path(&stem, 0), lens, Content::Item(item));
        }
    }

    pub(super) fn one_page_of_each_kind(&self) -> impl Iterator<Item = Page> + use<> {
        let mut seen = foldhash::HashSet::default();
        self.pages().into_iter().filter(move |page| {
            let section = if let Content::Item(item) = &page.content {
                Some(item.section())
            } else {
                None
            };
            page.path.ends_with(".html") && seen.insert((discriminant(&page.content), section))
        })
    }

    /// A page that is slow to make first asks `is_known` about the fingerprint of all that it is
    /// made from.
    pub fn render_unless(&self, page: &Page, is_known: &dyn Fn(Fingerprint) -> bool) -> Rendered {
        let (_, path) = page.path.split_once('/').unwrap_or_default();
        let context = &PageContext::new(self, page.language, page.lens, path.to_owned(), is_known);
        let plain = |bytes| Ok(Some(bytes));
        match &page.content {
            Content::Front => html::landing::page(context, "front.html"),
            Content::NotFound => html::landing::page(context, "404.html"),
            Content::Bytes(bytes) => plain(bytes.to_vec()),
            Content::LlmsTxt => plain(data::indexes::llms_txt(self)),
            Content::Sitemap(part) => plain(data::indexes::sitemap(self, *part)),
            Content::BindingsCsv => plain(data::spreadsheet::bindings(self, context.lens)),
            Content::ApiFiles => plain(data::api::files(self, "", 0, usize::MAX)),
            Content::ApiFile(id, file) => context.file(data::api::file(self, *id, file)),
            Content::ApiAgents => plain(data::api::agents(self)),
            Content::List(section, part) => html::list::page(context, *section, *part),
            Content::ListFacts(section) => data::facets::script(context, *section),
            Content::Item(item @ Item::File(id, file)) => {
                html::file::page(context, item, *id, file)
            }
            Content::Item(item @ Item::Agent(agent)) => html::agent::page(context, item, agent),
            Content::Item(item @ Item::Skill(_, skill)) => html::skill::page(context, item, skill),
            Content::Item(item @ Item::Doc(doc)) => html::doc::page(context, item, doc),
            Content::Folder(at, part) => html::folder::page(context, *at, *part),
            Content::Changes(part) => html::changes::page(context, *part),
            Content::PlainText(Item::Agent(agent)) => {
                plain(html::prompt::plain(context, agent).into())
            }
            Content::PlainText(item) => {
                let body = item.body(context.language).map(|(_, body)| body);
                context.file(Lazy(body, |body| {
                    body.map(|body| [body.text(), "\n"].concat())
                        .unwrap_or_default()
                        .into()
                }))
            }
            Content::MoreBindings(item, part) => html::bindings::page(context, item, *part),
            Content::SkillFile(skill, file) => {
                html::skill::file_page(context, skill, &skill.files[*file])
            }
            Content::Matrix(part) => html::matrix::page(context, *part),
            Content::Translations(part) => html::translations::page(context, *part),
            Content::Environments(part) => html::environments::page(context, *part),
            Content::Health(part) => html::health::page(context, *part),
            Content::Proposals(part) => html::proposals::page(context, *part),
            Content::SearchSegment(part) => data::search::segment(context, *part),
        }
    }
}
