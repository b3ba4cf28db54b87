//! What `katalog.yaml` sets, with every default filled in.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobMatcher;

use super::CodingTool;
use super::input_folder::InputFolder;
use crate::diagnostic::Levels;
use crate::language::{Language, Localized};
use crate::llm::counts::Counts;
use crate::llm::{Encoding, ModelTable, RequestFormat};
use crate::name::{ProjectPath, apply, keywords};
use crate::usage::Usage;
use crate::yaml::Spanned;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// Empty where none is set: a folder's name would make the output depend on the folder.
    pub title: Localized,
    /// Never empty. The first is the source language.
    pub languages: Vec<Language>,
    /// `None` where it is not stated, which reads like `Suffix`.
    pub translation_layout: Option<TranslationLayout>,
    /// For the counts of files, and of agents that name no model.
    pub encoding: Encoding,
    /// Ends in `/`.
    pub base_url: Option<String>,
    /// Holds `{path}`.
    pub edit_url: Option<String>,
    pub theme: String,
    /// It is empty where the folders order the docs.
    pub nav: Vec<NavEntry>,
    pub mkdocs: Option<MkDocs>,
    /// Pages show who changed them, and when.
    pub history: bool,
    pub labels: Labels,
    /// Who reviews the changes to each team's files.
    pub reviewers: BTreeMap<String, Vec<String>>,
    /// For agents without one of their own.
    pub budget: Option<Spanned<usize>>,
    pub models: ModelTable,
    /// The answers in `katalog.counts.json`.
    pub counts: Counts,
    /// The last month of `katalog.usage.json`.
    pub usage: std::sync::Arc<Usage>,
    /// The request bodies that a build writes beside each `bundle.json`.
    pub formats: Vec<RequestFormat>,
    /// The coding tools whose files are read besides the project's own.
    pub sources: Vec<CodingTool>,
    /// These folders are the repository's own. Only their subfolder `katalog/` is input.
    pub exclude: Vec<InputFolder>,
    pub packages: BTreeMap<String, Spanned<PackageSource>>,
    pub export: Option<Export>,
    pub environments: BTreeMap<String, Gate>,
    pub levels: Levels,
    /// Paths that may hold what looks like a credential.
    pub allow_credentials: Vec<GlobMatcher>,
}

/// The project's docs are a manual for MkDocs too.
#[derive(Debug, Clone)]
pub struct MkDocs {
    /// That of its `mkdocs.yml`.
    pub path: ProjectPath,
    /// `katalog.yaml` has no `nav`.
    pub gives_nav: bool,
    /// The paths of snippets start from these.
    pub snippet_folders: Vec<String>,
    /// The files of `docs/` that `exclude_docs` and `draft_docs` keep from being pages.
    pub excluded: ignore::gitignore::Gitignore,
}

/// What a change has to pass before it reaches an environment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Gate {
    /// The environment ships only what was promoted.
    pub releases: bool,
    /// Only an agent whose evals have passed can be promoted.
    pub require_evals: bool,
}

/// What pages call each tag, team and group of pages, in each language.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    pub tags: BTreeMap<String, Localized>,
    pub teams: BTreeMap<String, Localized>,
    /// Translations of the titles in `nav`, and of the names of folders.
    pub sections: BTreeMap<String, Localized>,
}

#[derive(Debug, Clone)]
pub struct NavEntry {
    pub title: Option<String>,
    pub target: NavTarget,
}

#[derive(Debug, Clone)]
pub enum NavTarget {
    /// A path from `docs/`, of a page or a folder, or else a web address.
    Place(Spanned<String>),
    Group(Vec<NavEntry>),
}

impl NavEntry {
    /// The name of the page or folder that `raw` means.
    pub fn name_of(raw: &str) -> String {
        let path = crate::name::normalize(raw.trim().trim_start_matches("./").trim_matches('/'));
        let name = [".md", ".mdx", ".markdown"]
            .iter()
            .find_map(|ending| path.strip_suffix(ending));
        name.unwrap_or(&path).to_owned()
    }
}

/// Where a package is pulled from.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct PackageSource {
    pub git: String,
    /// Without one, it is the default branch.
    pub rev: Option<String>,
    /// The project's folder in that repository.
    pub path: String,
    /// With any, only the files and skills whose names they match are pulled.
    pub include: Vec<String>,
}

/// What `katalog export` writes.
#[derive(Debug, Clone)]
pub struct Export {
    pub agent: Spanned<String>,
    pub tools: BTreeSet<CodingTool>,
}

/// Where the translations of a file stand.
#[apply(keywords)]
pub enum TranslationLayout {
    /// Beside it, as in `context/x.de.md`.
    Suffix,
    /// In a folder for each language, as in `context/de/x.md`.
    Folders,
}

impl Settings {
    pub const FILE: &str = "katalog.yaml";

    /// The file in which `nav` is written.
    pub fn nav_file(&self) -> &str {
        self.mkdocs
            .as_ref()
            .filter(|it| it.gives_nav)
            .map_or(Self::FILE, |it| &it.path)
    }

    /// Each page, folder or address in `nav`, with its title there.
    pub fn nav_places(&self) -> Vec<(Option<&str>, &Spanned<String>)> {
        let (mut places, mut entries) = (Vec::new(), Vec::from_iter(&self.nav));
        while let Some(entry) = entries.pop() {
            match &entry.target {
                NavTarget::Group(inner) => entries.extend(inner),
                NavTarget::Place(raw) => places.push((entry.title.as_deref(), raw)),
            }
        }
        places
    }

    pub fn forge(&self) -> Option<super::Forge<'_>> {
        super::Forge::of(self.edit_url.as_deref()?)
    }

    /// Whether `path` is the repository's own, although it lies in a folder such as `docs/`.
    pub fn excludes(&self, path: &ProjectPath) -> bool {
        self.exclude.iter().any(|it| it.holds(path))
            && path.below_top().split('/').next() != Some(InputFolder::OWN_PART)
    }

    /// Where new sources go in `folder`. The path ends in `/`.
    pub fn home(&self, folder: InputFolder) -> String {
        if self.exclude.contains(&folder) {
            format!("{folder}/{}/", InputFolder::OWN_PART)
        } else {
            format!("{folder}/")
        }
    }

    pub fn has_releases(&self, environment: &str) -> bool {
        self.environments
            .get(environment)
            .is_some_and(|gate| gate.releases)
    }

    /// The environments that ship only what was promoted.
    pub fn released(&self) -> impl Iterator<Item = &String> {
        self.environments
            .keys()
            .filter(|name| self.has_releases(name))
    }

    pub fn source_language(&self) -> &Language {
        &self.languages[0]
    }
}
