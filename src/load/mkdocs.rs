//! Reads from a `mkdocs.yml` what `katalog.yaml` leaves open, so that a manual builds as it lies.

use std::collections::BTreeMap;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::catalog::{MkDocs, NavEntry, TranslationLayout};
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::files::Files;
use crate::language::{Language, Localized};
use crate::name::ProjectPath;
use crate::order::Order;
use crate::text::source::Source;
use crate::yaml::{self, FromYaml, List, Node, Reader, Value};

pub(super) struct MkDocsFile {
    pub source: Source,
    root: Node,
}

impl MkDocsFile {
    /// A file that cannot be read is an error only where it `may_set_languages`, as those decide
    /// which bundles there are.
    pub fn read(
        files: &Files,
        may_set_languages: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let file = ["mkdocs.yml", "mkdocs.yaml"]
            .into_iter()
            .find_map(|name| files.file(name))?;
        let read = files.source(&file).and_then(|source| {
            Ok(Self {
                root: yaml::parse(&source, 0..source.text.len())?,
                source,
            })
        });
        let level = if may_set_languages {
            Level::Error
        } else {
            Level::Warning
        };
        let file = read
            .map_err(|unread| diagnostics.push(unread.with_level(level)))
            .ok()?;
        let is_ours = |folder: &&Node| {
            ProjectPath::default()
                .resolve(folder.as_str().unwrap_or_default())
                .is_some_and(|it| &*it == "docs")
        };
        let Some(elsewhere) = file.root.get("docs_dir").filter(|it| !is_ours(it)) else {
            return Some(file);
        };
        let ignored = Diagnostic::new(
            Code::IgnoredSetting,
            "katalog reads pages from `docs/`, so it does not follow this file",
        )
        .hint("to have this manual on the site, move it to `docs/`")
        .with_level(Level::Note);
        Reader {
            source: &file.source,
            diagnostics,
        }
        .report(&elsewhere.span, ignored);
        None
    }

    /// What is wrong with it is only a warning, as plugins give `nav` forms of their own.
    pub fn nav(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<NavEntry> {
        let mut found = Vec::new();
        let mut reader = Reader {
            source: &self.source,
            diagnostics: &mut found,
        };
        let nav = self
            .root
            .get("nav")
            .and_then(|it| List::from_yaml(it, &mut reader));
        diagnostics.extend(found.into_iter().map(|it| it.with_level(Level::Warning)));
        nav.unwrap_or_default().0
    }

    /// Those of the plugin `i18n`, with its default first, or else that of the theme.
    pub fn languages(&self) -> Vec<Language> {
        let mut locales = Vec::from_iter(self.locales());
        locales.order_by_key(|(_, it)| it.get("default").and_then(Node::as_str) != Some("true"));
        let of_theme = || {
            self.root
                .get("theme")
                .and_then(|it| language(it.get("language").or(it.get("locale"))?))
        };
        if locales.is_empty() {
            return Vec::from_iter(of_theme());
        }
        locales.into_iter().map(|(language, _)| language).collect()
    }

    pub fn translation_layout(&self) -> Option<TranslationLayout> {
        let structure = self.listed("plugins", "i18n")?.get("docs_structure")?;
        (structure.as_str() == Some("folder")).then_some(TranslationLayout::Folders)
    }

    pub fn title(&self, source_language: &Language) -> Localized {
        let all = [(source_language.clone(), &self.root)]
            .into_iter()
            .chain(self.locales());
        Localized::new(
            all.filter_map(|(language, it)| {
                Some((language, it.get("site_name")?.as_str()?.to_owned()))
            })
            .collect(),
        )
    }

    /// The translations of the titles in `nav`.
    pub fn sections(&self) -> BTreeMap<String, Localized> {
        let mut sections = BTreeMap::<_, Localized>::new();
        for (language, settings) in self.locales() {
            let entries = settings
                .get("nav_translations")
                .into_iter()
                .flat_map(Node::entries);
            for (title, label) in
                entries.filter_map(|(title, label)| title.as_str().zip(label.as_str()))
            {
                let known = sections.entry(title.to_owned()).or_default();
                let texts = known.iter().chain([(&language, label)]);
                *known = Localized::new(
                    texts
                        .map(|(language, text)| (language.clone(), text.to_owned()))
                        .collect(),
                );
            }
        }
        sections
    }

    pub fn settings(&self, gives_nav: bool) -> MkDocs {
        let folders = self
            .listed("markdown_extensions", "pymdownx.snippets")
            .and_then(|it| it.get("base_path"));
        let folders = folders.into_iter().flat_map(items).filter_map(Node::as_str);
        let folders = folders.map(|it| it.replace("$config_dir", ".").replace("$docs_dir", "docs"));
        let mut excluded = GitignoreBuilder::new("");
        let stated = ["exclude_docs", "draft_docs"].map(|key| self.root.get(key)?.as_str());
        for line in stated.into_iter().flatten().flat_map(str::lines) {
            // MkDocs also passes over a line that is no pattern.
            let _ = excluded.add_line(None, line.split(" #").next().unwrap_or(line).trim());
        }
        MkDocs {
            excluded: excluded.build().unwrap_or_else(|_| Gitignore::empty()),
            path: self.source.path.clone(),
            gives_nav,
            snippet_folders: folders.collect(),
        }
    }

    fn locales(&self) -> impl Iterator<Item = (Language, &Node)> {
        let all = self
            .listed("plugins", "i18n")
            .and_then(|it| it.get("languages"));
        let built = all
            .into_iter()
            .flat_map(items)
            .filter(|it| it.get("build").and_then(Node::as_str) != Some("false"));
        built.filter_map(|it| Some((language(it.get("locale")?)?, it)))
    }

    /// The settings of the plugin or extension `name`, which stand in a list or in a map.
    fn listed(&self, key: &str, name: &str) -> Option<&Node> {
        items(self.root.get(key)?)
            .iter()
            .find_map(|it| it.get(name))
    }
}

fn items(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(items) => items,
        _ => std::slice::from_ref(node),
    }
}

fn language(node: &Node) -> Option<Language> {
    node.as_str()?.parse().ok()
}
