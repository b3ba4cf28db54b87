//! Which file a link means. Loading, checks, the site, exports and `mv` all ask here.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::layout::{self, InputFolder};
use super::{Catalog, Document, NavEntry, TranslationLayout};
use crate::language::Language;
use crate::markdown::Local;
use crate::markdown::includes::Include;
use crate::name::{self, ProjectPath};
use crate::order::Order;

/// Site generators let people leave out the extension, or name a folder.
const ENDINGS: [&str; 7] = [
    "",
    ".md",
    ".mdx",
    "/index.md",
    "/index.mdx",
    "/README.md",
    "/SKILL.md",
];

#[derive(Debug, Clone, Default)]
pub struct Links {
    languages: Vec<Language>,
    has_language_folders: bool,
    has_i18n: bool,
    /// The docs pages, by each address that another generator gives them.
    pages: HashMap<String, ProjectPath>,
    paths: Vec<ProjectPath>,
    /// The same paths, by their folded file names with and without the extension.
    by_name: OnceLock<HashMap<String, Vec<ProjectPath>>>,
    /// The paths of the catalogue's texts.
    texts: OnceLock<foldhash::HashSet<ProjectPath>>,
}

impl Catalog {
    /// The paths that `include` in the file `from` may mean, the likeliest first.
    pub fn places_of(&self, include: &Include<'_>, from: &ProjectPath) -> Vec<ProjectPath> {
        let stated = self
            .settings
            .mkdocs
            .iter()
            .flat_map(|it| &it.snippet_folders);
        match include.path.strip_prefix("@site") {
            Some(path) => Vec::from_iter(from.resolve(path)),
            None if include.is_import => Vec::from_iter(from.resolve(include.path)),
            None => (stated.map(String::as_str).chain([".", "docs"]))
                .filter_map(|folder| from.resolve(&format!("/{folder}/{}", include.path)))
                .collect(),
        }
    }

    /// The file that `link` in the file `from` leads to. One of the catalogue's texts beats any
    /// other file.
    pub fn target_of(
        &self,
        from: &ProjectPath,
        link: &Local,
        is_image: bool,
    ) -> Option<ProjectPath> {
        let texts = self
            .links
            .texts
            .get_or_init(|| self.inputs().map(|it| it.source.path.clone()).collect());
        let text = self
            .links
            .candidates(from, link)
            .take_while(|_| !is_image)
            .find(|path| texts.contains(path));
        text.or_else(|| {
            self.links
                .candidates(from, link)
                .find(|path| self.images.contains_key(path) || self.linked_paths.contains(path))
        })
    }
}

impl Links {
    /// A wiki link can lead to one of `paths`.
    pub fn new(catalog: &Catalog, paths: Vec<ProjectPath>) -> Self {
        let pages = catalog
            .docs
            .iter()
            .flat_map(|doc| addresses_of(doc).map(|it| (it, doc.original.path().clone())));
        Self {
            languages: catalog.settings.languages.clone(),
            has_language_folders: catalog.settings.translation_layout
                == Some(TranslationLayout::Folders),
            has_i18n: paths.iter().any(|it| layout::in_i18n(it).is_some()),
            pages: pages.collect(),
            paths,
            ..Self::default()
        }
    }

    /// The files that `link` in the file `from` may mean, the likeliest first.
    pub fn candidates(
        &self,
        from: &ProjectPath,
        link: &Local,
    ) -> impl Iterator<Item = ProjectPath> {
        let places = Vec::from_iter(
            self.places(from, &link.path)
                .into_iter()
                .flat_map(|it| self.twins(it)),
        );
        let files = places.clone().into_iter().flat_map(|place| {
            ENDINGS
                .into_iter()
                .map(move |ending| ProjectPath::from([&place, ending].concat()))
        });
        // `setup.md` also means `setup.en.md`.
        let suffixed = files.clone().flat_map(move |file| {
            self.languages
                .iter()
                .map(move |it| self.with_suffix(&file, it.as_str()))
        });
        let pages = places.into_iter().filter_map(|place| {
            self.pages
                .get(&address(&NavEntry::name_of(layout::in_docs(
                    &place.join(""),
                )?)))
                .cloned()
        });
        let named = link
            .is_wiki
            .then(|| self.named(from, &link.path))
            .into_iter()
            .flatten();
        files.chain(suffixed).chain(pages).chain(named)
    }

    /// Where `path` may lead from the file `from`, by the ways in which site generators count.
    fn places(&self, from: &ProjectPath, path: &str) -> Vec<ProjectPath> {
        if path.is_empty() {
            return vec![from.clone()];
        }
        let path = path.strip_prefix("@site").unwrap_or(path);
        // Where each page is a folder of its own, `../other/` is a neighbour.
        let neighbour = path.strip_prefix("../").filter(|rest| rest.ends_with('/'));
        let written = [Some(path), neighbour, path.strip_suffix(".html")];
        let mut places = Vec::from_iter(written.into_iter().filter_map(|it| from.resolve(it?)));
        if let Some(path) = path
            .strip_prefix('/')
            .filter(|_| InputFolder::Docs.holds(from))
        {
            let bare = self
                .without_language(path)
                .unwrap_or(path)
                .trim_end_matches(".html");
            // Docusaurus and Starlight keep their images in the last two.
            let homes = ["docs/", "", "static/", "public/"];
            places.extend(
                homes
                    .iter()
                    .filter_map(|home| from.resolve(&format!("/{home}{bare}"))),
            );
        }
        // Docusaurus also looks for a page's file from the top of `docs/`.
        let is_from_top = InputFolder::Docs.holds(from)
            && !path.starts_with('.')
            && path.contains('/')
            && path.contains(".md");
        places.extend(
            is_from_top
                .then(|| from.resolve(&format!("/docs/{path}")))
                .flatten(),
        );
        // The pages of Starlight lie in `src/content/docs/`, and their images in `src/assets/`.
        let asset = path
            .split_once("../assets/")
            .or(path.split_once("~/assets/"));
        places.extend(asset.and_then(|(_, rest)| from.resolve(&format!("/src/assets/{rest}"))));
        places
    }

    /// `path` itself and, where each language has a folder, the same path in each of them and in
    /// none.
    pub fn twins(&self, path: ProjectPath) -> Vec<ProjectPath> {
        let languages = [None].into_iter().chain(self.languages.iter().map(Some));
        [path.clone()]
            .into_iter()
            .chain(languages.filter_map(|language| self.in_folder_of(&path, language)))
            .collect()
    }

    /// Where the file at `path` would be in `language`: `form.de.png`, or `de/form.png`.
    pub fn translations(
        &self,
        path: &ProjectPath,
        language: &Language,
    ) -> impl Iterator<Item = ProjectPath> + use<> {
        [language.as_str(), language.primary()]
            .map(|tag| self.with_suffix(path, tag))
            .into_iter()
            .chain(self.in_folder_of(path, Some(language)))
    }

    /// The files that may stand for `path` on a page in `language`, the best first.
    pub fn versions(
        &self,
        path: &ProjectPath,
        language: &Language,
    ) -> impl Iterator<Item = ProjectPath> + use<> {
        self.translations(path, language)
            .chain([path.clone()])
            .chain(self.originals(path))
    }

    /// Where the file may be that the one at `path` translates.
    pub fn originals(&self, path: &ProjectPath) -> Vec<ProjectPath> {
        let plain = self.without_suffix(path);
        let in_source = self
            .languages
            .iter()
            .take(1)
            .flat_map(|it| self.translations(&plain, it));
        [self.in_folder_of(&plain, None).unwrap_or(plain.clone())]
            .into_iter()
            .chain(in_source)
            .collect()
    }

    /// `form.png` for `form.de.png`.
    pub fn without_suffix(&self, path: &ProjectPath) -> ProjectPath {
        match path.stem().rsplit_once('.') {
            Some((stem, tag)) if self.without_language(tag).is_some() => {
                format!("{}{stem}.{}", path.folder(), path.extension()).into()
            }
            _ => path.clone(),
        }
    }

    /// `form.de.png` for `form.png`, and for `form.en.png` where English is the source language.
    fn with_suffix(&self, path: &ProjectPath, tag: &str) -> ProjectPath {
        let source = self.languages.first().map_or("", Language::as_str);
        let stem = path
            .stem()
            .strip_suffix(source)
            .and_then(|it| it.strip_suffix('.'));
        format!(
            "{}{}.{tag}.{}",
            path.folder(),
            stem.unwrap_or(path.stem()),
            path.extension()
        )
        .into()
    }

    /// The same path in the folder of `language`, or in that of none.
    fn in_folder_of(&self, path: &ProjectPath, language: Option<&Language>) -> Option<ProjectPath> {
        if let Some(inside) = layout::in_docs(path).filter(|_| self.has_i18n) {
            return Some(language.map_or_else(
                || InputFolder::Docs.join(inside),
                |it| layout::i18n_path(it.as_str(), inside),
            ));
        }
        self.has_language_folders.then(|| {
            let rest = self
                .without_language(path.below_top())
                .unwrap_or(path.below_top());
            let parts = [path.top(), language.map_or("", Language::as_str), rest];
            Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()))
                .join("/")
                .into()
        })
    }

    fn without_language<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        self.languages
            .iter()
            .any(|it| it.as_str().eq_ignore_ascii_case(first))
            .then_some(rest)
    }

    /// The files whose paths end in `raw`, starting with those nearest to `from`.
    fn named(&self, from: &ProjectPath, raw: &str) -> Vec<ProjectPath> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::default();
            for path in &self.paths {
                for name in [path.file_name(), path.stem()] {
                    by_name
                        .entry(wiki_name(name))
                        .or_default()
                        .push(path.clone());
                }
            }
            by_name
        });
        let (folder, name) = raw.rsplit_once('/').unwrap_or(("", raw));
        let folder = wiki_name(&format!("{folder}/"));
        let mut found = by_name.get(&wiki_name(name)).cloned().unwrap_or_default();
        found.retain(|path| wiki_name(path.folder()).ends_with(&folder));
        found.order_by_key(|path| {
            (
                path.top() != from.top(),
                from.way_to(path).matches('/').count(),
            )
        });
        found
    }
}

/// The addresses that Docusaurus and Starlight give a page: by its name, and by its `slug`.
fn addresses_of(page: &Document) -> impl Iterator<Item = String> {
    let slug = page
        .original
        .placement
        .as_ref()
        .and_then(|it| it.slug.as_deref());
    let beside = slug.and_then(|it| ProjectPath::from(&page.name).resolve(it));
    [slug, beside.as_deref(), Some(&page.name)]
        .map(|it| it.map(address))
        .into_iter()
        .flatten()
}

/// `guides/set-up` for `02-Guides/Set up/index`.
fn address(name: &str) -> String {
    let name = wiki_name(&format!("/{}", name.trim_matches('/')));
    let folder = name.strip_suffix("/index").or(name.strip_suffix("/readme"));
    folder.unwrap_or(&name).trim_matches('/').to_owned()
}

/// GitHub's wikis save `[[Getting started]]` as `Getting-started.md`.
fn wiki_name(name: &str) -> String {
    let parts = name.split('/').map(name::without_number);
    name::fold(&Vec::from_iter(parts).join("/")).replace(' ', "-")
}
