//! Which file a link means. Loading, checks, the site, exports and `mv` all ask here.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::layout::InputFolder;
use super::{Catalog, Settings, TranslationLayout};
use crate::language::Language;
use crate::markdown::Local;
use crate::name::{self, ProjectPath};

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
    paths: Vec<ProjectPath>,
    /// The same paths, by their folded file names with and without the extension.
    by_name: OnceLock<HashMap<String, Vec<ProjectPath>>>,
    /// The paths of the catalogue's texts.
    texts: OnceLock<foldhash::HashSet<ProjectPath>>,
}

impl Catalog {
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
    pub fn new(settings: &Settings, paths: Vec<ProjectPath>) -> Self {
        Self {
            languages: settings.languages.clone(),
            has_language_folders: settings.translation_layout == Some(TranslationLayout::Folders),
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
        let path = &*link.path;
        let mut targets = Vec::from_iter(if path.is_empty() {
            Some(from.clone())
        } else {
            from.resolve(path)
        });
        // Where each page is a folder of its own, `../other/` is a neighbour.
        targets.extend(
            path.strip_prefix("../")
                .filter(|rest| rest.ends_with('/'))
                .and_then(|rest| from.resolve(rest)),
        );
        targets.extend(
            path.strip_suffix(".html")
                .and_then(|rest| from.resolve(rest)),
        );
        if path.starts_with('/') && InputFolder::Docs.holds(from) {
            let path = path.trim_end_matches(".html");
            let bare = self.without_language(&path[1..]).unwrap_or(&path[1..]);
            // Docusaurus and Starlight keep their images in the last two.
            let homes = ["docs/", "", "static/", "public/"];
            targets.extend(
                homes
                    .iter()
                    .filter_map(|home| from.resolve(&format!("/{home}{bare}"))),
            );
        }
        let twins = targets.into_iter().flat_map(|target| self.twins(target));
        let is_from_top = path.starts_with('/') && InputFolder::Docs.holds(from);
        let name = if is_from_top {
            self.without_language(&path[1..])
                .unwrap_or(&path[1..])
                .trim_start_matches("docs/")
                .trim_end_matches('/')
        } else {
            path
        };
        // Docusaurus leaves the numbers in front of names out of its addresses.
        let is_wiki = link.is_wiki;
        let is_meant = move |it: &ProjectPath| {
            is_wiki || it.split('/').any(|part| name::without_number(part) != part)
        };
        let named = (is_wiki || is_from_top)
            .then(|| self.named(from, name).into_iter().filter(is_meant))
            .into_iter()
            .flatten();
        twins
            .flat_map(|target| {
                ENDINGS
                    .into_iter()
                    .map(move |ending| ProjectPath::from([&target, ending].concat()))
            })
            .chain(named)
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

    /// Where the image at `path` would be in `language`: `form.de.png`, or `de/form.png`.
    pub fn translations(
        &self,
        path: &ProjectPath,
        language: &Language,
    ) -> impl Iterator<Item = ProjectPath> + use<> {
        let with_suffix = |tag| {
            format!(
                "{}{}.{tag}.{}",
                path.folder(),
                path.stem(),
                path.extension()
            )
            .into()
        };
        [language.as_str(), language.primary()]
            .map(with_suffix)
            .into_iter()
            .chain(self.in_folder_of(path, Some(language)))
    }

    /// The same path in the folder of `language`, or in that of none.
    fn in_folder_of(&self, path: &ProjectPath, language: Option<&Language>) -> Option<ProjectPath> {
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
        found.sort_by_key(|path| {
            (
                path.top() != from.top(),
                from.way_to(path).matches('/').count(),
            )
        });
        found
    }
}

/// GitHub's wikis save `[[Getting started]]` as `Getting-started.md`.
fn wiki_name(name: &str) -> String {
    let parts = name.split('/').map(name::without_number);
    name::fold(&Vec::from_iter(parts).join("/")).replace(' ', "-")
}
