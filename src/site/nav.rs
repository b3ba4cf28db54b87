//! The tree of the docs pages in one language: as `nav` states it, or else as their folders do.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::item::{Phrase, in_words};
use super::locale::Locale;
use crate::catalog::{Document, NavEntry, NavTarget, Placement, View};
use crate::language::Language;
use crate::markdown::Target;
use crate::name;
use crate::order::{IntoMap, Order};

/// Its entries are in reading order, each group before what it holds.
#[derive(Default)]
pub struct Nav {
    pub entries: Vec<Entry>,
    /// The entries that are in no group.
    pub top: Vec<usize>,
    by_name: HashMap<String, usize>,
}

pub struct Entry {
    pub title: String,
    pub language: Language,
    /// A group has the page that introduces it here, if there is one.
    pub page: Option<Arc<Document>>,
    pub url: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

struct Builder<'a> {
    nav: Nav,
    view: &'a View,
    language: &'a Language,
    locale: &'a Locale,
    pages: BTreeMap<&'a str, &'a Arc<Document>>,
}

impl Nav {
    pub fn new(view: &View, language: &Language, locale: &Locale) -> Self {
        let is_listed = |doc: &&Arc<Document>| {
            !view.settings().nav.is_empty() || placement(doc).is_none_or(|it| !it.is_hidden)
        };
        let pages = view
            .docs()
            .filter(is_listed)
            .map(|doc| (&*doc.name, doc))
            .into_map();
        let mut builder = Builder {
            nav: Self::default(),
            view,
            language,
            locale,
            pages,
        };
        match &view.settings().nav[..] {
            [] => builder.add_folder("", None),
            stated => stated
                .iter()
                .for_each(|entry| builder.add_stated(entry, None)),
        }
        builder.nav
    }

    pub fn find(&self, page: &Document) -> Option<usize> {
        self.by_name.get(&page.name).copied()
    }

    /// The first page at or after the entry `at`.
    pub fn page_from(&self, at: usize) -> Option<&Arc<Document>> {
        self.entries
            .get(at..)?
            .iter()
            .find_map(|entry| entry.page.as_ref())
    }

    /// The entry `at`, and then each group around it.
    pub fn trail(&self, at: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(at, |&at| self.entries[at].parent)
    }
}

impl<'a> Builder<'a> {
    /// A group that starts with an index page leads there itself.
    fn stated_index(&self, first: &NavEntry) -> Option<&'a Arc<Document>> {
        let (None, NavTarget::Place(raw)) = (&first.title, &first.target) else {
            return None;
        };
        self.pages
            .get(&*NavEntry::name_of(&raw.value))
            .copied()
            .filter(|page| page.name.ends_with("/index"))
    }
    fn add_stated(&mut self, entry: &NavEntry, parent: Option<usize>) {
        let title = entry.title.as_deref();
        match &entry.target {
            NavTarget::Group(inner) => {
                // A title is left out with its pages, as it may say what they are about.
                if inner.iter().any(|it| self.is_shown(it)) {
                    let index = inner.first().and_then(|first| self.stated_index(first));
                    let group = self.add(title, index, parent);
                    inner
                        .iter()
                        .skip(usize::from(index.is_some()))
                        .for_each(|it| self.add_stated(it, Some(group)));
                }
            }
            NavTarget::Place(_) if !self.is_shown(entry) => {}
            NavTarget::Place(url) if Target::of(&url.value) == Target::External => {
                let at = self.add(title.or(Some(&url.value)), None, parent);
                self.nav.entries[at].url = Some(url.value.clone());
            }
            NavTarget::Place(raw) => {
                let name = NavEntry::name_of(&raw.value);
                match self.pages.get(&*name) {
                    Some(&page) => _ = self.add(title, Some(page), parent),
                    None => self.add_group(&name, title, parent),
                }
            }
        }
    }

    fn is_shown(&self, entry: &NavEntry) -> bool {
        match &entry.target {
            NavTarget::Group(inner) => inner.iter().any(|it| self.is_shown(it)),
            NavTarget::Place(raw) => {
                let name = NavEntry::name_of(&raw.value);
                Target::of(&raw.value) == Target::External
                    || self.pages.contains_key(&*name)
                    || !self.names_in(&format!("{name}/")).is_empty()
            }
        }
    }

    /// The pages and folders right inside `folder`, each once.
    fn names_in(&self, folder: &str) -> Vec<String> {
        let inside = self
            .pages
            .range(folder..)
            .map_while(|(name, _)| name.strip_prefix(folder));
        let mut names = Vec::from_iter(
            inside.map(|name| name.split('/').next().unwrap_or_default().to_owned()),
        );
        names.order();
        names.dedup();
        names
    }

    fn index_of(&self, folder: &str) -> Option<Arc<Document>> {
        let beside = self.pages.get(folder.trim_end_matches('/'));
        // Docusaurus also takes the page that is named like its folder.
        let own = folder
            .rsplit('/')
            .nth(1)
            .filter(|_| self.view.settings().mkdocs.is_none());
        let inside = ["index", "README", "readme", own.unwrap_or("index")]
            .iter()
            .find_map(|name| self.pages.get(&*format!("{folder}{name}")));
        beside.or(inside).map(|&page| page.clone())
    }

    fn add_group(&mut self, name: &str, title: Option<&str>, parent: Option<usize>) {
        let (folder, last) = (
            format!("{name}/"),
            name.rsplit('/').next().unwrap_or_default(),
        );
        let index = self.index_of(&folder);
        let title = title.or(self.category(name).and_then(|it| it.label.as_deref()));
        let at = self.add(
            title.or(index.is_none().then_some(last)),
            index.as_ref(),
            parent,
        );
        if title.is_none() && self.nav.entries[at].title == last {
            self.nav.entries[at].title = in_words(last);
        }
        self.add_folder(&folder, Some(at));
    }

    fn add_folder(&mut self, folder: &str, parent: Option<usize>) {
        let index = self.index_of(folder);
        let names = self
            .names_in(folder)
            .into_iter()
            .map(|name| format!("{folder}{name}"));
        let mut entries = Vec::from_iter(
            names.map(|name| (!self.names_in(&format!("{name}/")).is_empty(), name)),
        );
        let is_index = |name: &str| index.as_ref().is_some_and(|it| it.name == name);
        entries.retain(|(is_group, name)| *is_group || folder.is_empty() || !is_index(name));
        self.locale.sort(&mut entries, |(_, name)| name);
        let has_pages_first = self.view.settings().mkdocs.is_some();
        let mut entries = Vec::from_iter(entries.into_iter().map(|(is_group, name)| {
            let unplaced = if is_index(&name) {
                f64::MIN
            } else if is_group && has_pages_first {
                f64::INFINITY
            } else {
                f64::MAX
            };
            (
                self.position(&name, is_group).unwrap_or(unplaced),
                is_group,
                name,
            )
        }));
        entries.order_by(|a, b| a.0.total_cmp(&b.0));
        for (_, is_group, name) in entries {
            if is_group {
                self.add_group(&name, None, parent);
            } else {
                self.add(None, self.pages.get(&*name).copied(), parent);
            }
        }
    }

    fn category(&self, name: &str) -> Option<&'a Placement> {
        self.view.category(&format!("docs/{name}/"))
    }

    /// What the settings of a page or a folder say, or else the number in front of its name.
    fn position(&self, name: &str, is_group: bool) -> Option<f64> {
        let folder = format!("{name}/");
        let page = if is_group {
            self.index_of(&folder)
        } else {
            self.pages.get(name).map(|&it| it.clone())
        };
        let inside = self
            .pages
            .range(&*folder..)
            .take_while(|(name, _)| name.starts_with(&folder));
        let leading =
            inside.filter_map(|(_, page)| placement(page).filter(|it| it.leads_folder)?.position);
        let last = name.rsplit('/').next().unwrap_or(name);
        let number = || {
            last.strip_suffix(name::without_number(last))?
                .trim_end_matches(['-', '_'])
                .parse()
                .ok()
        };
        (self.category(name).and_then(|it| it.position))
            .or_else(|| leading.reduce(f64::min))
            .or_else(|| placement(page.as_ref()?)?.position)
            .or_else(number)
    }

    /// A stated title is in the source language, so a label or the page's translation comes before
    /// it.
    fn add(
        &mut self,
        title: Option<&str>,
        page: Option<&Arc<Document>>,
        parent: Option<usize>,
    ) -> usize {
        let settings = self.view.settings();
        let source = settings.source_language();
        let label = title
            .and_then(|it| settings.labels.sections.get(it)?.pick(self.language))
            .filter(|(own, _)| own.primary() == self.language.primary());
        let own = page
            .map(|page| {
                let text = page.shown(self.language);
                let label = text.placement.as_ref().and_then(|it| it.label.as_deref());
                label.map_or_else(
                    || Phrase::document(page, self.language),
                    |it| Phrase::new(it, &text.language),
                )
            })
            .filter(|own| title.is_none() || own.lang != source.as_str());
        let (language, title) = match (label, own) {
            (Some((language, label)), _) => (language.clone(), label.to_owned()),
            (None, Some(own)) => (
                own.lang.parse().unwrap_or_else(|_| source.clone()),
                own.text.into_owned(),
            ),
            (None, None) => (source.clone(), title.unwrap_or_default().to_owned()),
        };
        let (at, nav) = (self.nav.entries.len(), &mut self.nav);
        if let Some(page) = page {
            nav.by_name.entry(page.name.clone()).or_insert(at);
        }
        parent
            .map_or(&mut nav.top, |parent| &mut nav.entries[parent].children)
            .push(at);
        nav.entries.push(Entry {
            title,
            language,
            page: page.cloned(),
            url: None,
            parent,
            children: Vec::new(),
        });
        at
    }
}

fn placement(page: &Document) -> Option<&Placement> {
    page.original.placement.as_deref()
}
