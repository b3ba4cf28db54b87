//! The things that have a card and a page: context files, agents, skills and docs.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::bundle::Carried;
use crate::catalog::{
    Access, Agent, AgentOrigin, Document, FileId, Format, Skill, SkillFile, SkillId, Text,
    TranslationStatus,
};
use crate::language::{Language, Localized};
use crate::markdown::{Dialect, PlainText};
use crate::name::{self, ProjectPath, apply, keywords};
use crate::text::fingerprint::Fingerprinted;

#[apply(keywords)]
pub enum Section {
    Context,
    Agents,
    Skills,
    Docs,
}

#[derive(Debug, Clone)]
pub enum Item {
    File(FileId, Arc<Document>),
    Agent(Arc<Agent>),
    Skill(SkillId, Arc<Skill>),
    Doc(Arc<Document>),
}

/// Users' words, with the language that they are in. It may not be the page's.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct Phrase<'a> {
    pub text: Cow<'a, str>,
    pub lang: &'a str,
}

impl<'a> Phrase<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, language: &'a Language) -> Self {
        Self {
            text: text.into(),
            lang: language.as_str(),
        }
    }

    pub fn picked(texts: &'a Localized, language: &Language) -> Option<Self> {
        texts
            .pick(language)
            .map(|(written, text)| Self::new(text, written))
    }

    /// An agent's name, or else its id.
    pub fn agent(agent: &'a Agent, language: &'a Language) -> Self {
        Self::picked(&agent.name, language).unwrap_or_else(|| Self::new(&agent.id, language))
    }

    /// A skill's title, or else its name, by which a model knows it.
    pub fn skill(skill: &'a Skill, language: &Language) -> Self {
        let text = skill.shown(language);
        text.title
            .as_ref()
            .map_or(Self::new(&skill.name, &skill.original.language), |title| {
                Self::new(title, &text.language)
            })
    }

    /// A document's title, or else the heading that it starts with, its title in `nav`, or its name.
    pub fn document(document: &'a Document, language: &Language) -> Self {
        let own = |text: &'a Text| {
            let title = text
                .title
                .as_deref()
                .or_else(|| text.heading().filter(|_| document.format == Format::Md))?;
            Some(Self::new(title, &text.language))
        };
        let original = &document.original;
        (own(document.shown(language)).or_else(|| own(original)))
            .or_else(|| Self::picked(&document.nav_title, language))
            .unwrap_or_else(|| match original.dialect() {
                Dialect::Page => Self::new(
                    in_words(document.name.trim_end_matches("/index")),
                    &original.language,
                ),
                Dialect::Prompt => Self::new(short_name(document), &original.language),
            })
    }
}

/// `react` for `.cursor/rules/react.mdc`. A nested `AGENTS.md` is known by its folder, and keeps
/// it.
fn short_name(document: &Document) -> &str {
    match document.name.rsplit_once('/') {
        Some((folder, file)) if document.origin.is_named_by_path() && folder.starts_with('.') => {
            let stem = file.strip_suffix(".mdc").or(file.strip_suffix(".md"));
            stem.map_or(file, |stem| stem.trim_end_matches(".instructions"))
        }
        _ => &document.name,
    }
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Context, Self::Agents, Self::Skills, Self::Docs];

    /// The stem of its list's pages.
    pub fn list(self) -> &'static str {
        if self == Self::Context {
            "index"
        } else {
            self.into_str()
        }
    }

    /// The page of the item with this slug, within a language's folder.
    pub fn page(self, slug: &str) -> String {
        [self.into_str(), "/", slug, ".html"].concat()
    }
}

impl Item {
    pub fn section(&self) -> Section {
        match self {
            Self::File(..) => Section::Context,
            Self::Agent(_) => Section::Agents,
            Self::Skill(..) => Section::Skills,
            Self::Doc(_) => Section::Docs,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::File(_, document) | Self::Doc(document) => &document.name,
            Self::Agent(agent) => &agent.id,
            Self::Skill(_, skill) => &skill.name,
        }
    }

    pub fn slug(&self) -> &str {
        match self {
            Self::File(_, document) | Self::Doc(document) => &document.slug,
            Self::Agent(agent) => &agent.slug,
            Self::Skill(_, skill) => &skill.slug,
        }
    }

    /// Its path within a language's folder, with `ending` after the slug.
    pub fn path(&self, ending: &str) -> String {
        [self.section().into_str(), "/", self.slug(), ending].concat()
    }

    pub fn carried(&self) -> Option<Carried> {
        match self {
            Self::File(id, _) => Some(Carried::File(*id)),
            Self::Skill(id, _) => Some(Carried::Skill(*id)),
            Self::Agent(_) | Self::Doc(_) => None,
        }
    }

    /// The path of its main file.
    pub fn home(&self) -> &ProjectPath {
        match self {
            Self::File(_, document) | Self::Doc(document) => document.original.path(),
            Self::Agent(agent) => &agent.path,
            Self::Skill(_, skill) => skill.original.path(),
        }
    }

    /// The project's files that it is read from.
    pub fn source_paths(&self) -> Vec<&ProjectPath> {
        match self {
            Self::File(_, document) | Self::Doc(document) => {
                document.texts().map(|text| text.path()).collect()
            }
            // A coding tool has no file of its own.
            Self::Agent(agent) if matches!(agent.origin, AgentOrigin::Tool(_)) => Vec::new(),
            Self::Agent(agent) => vec![&agent.path],
            Self::Skill(_, skill) => skill
                .files
                .iter()
                .map(|file| &file.source.path)
                .chain(skill.texts().map(|text| text.path()))
                .collect(),
        }
    }

    pub fn access(&self) -> &Access {
        match self {
            Self::File(_, document) | Self::Doc(document) => &document.access,
            Self::Agent(agent) => &agent.access,
            Self::Skill(_, skill) => &skill.access,
        }
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::File(_, document) | Self::Doc(document) => Some(document),
            Self::Skill(_, skill) => Some(skill),
            Self::Agent(_) => None,
        }
    }

    /// Whether it is written in this project, and not in a package or a coding tool's files.
    pub fn is_ours(&self) -> bool {
        match self {
            Self::Agent(agent) => agent.origin == AgentOrigin::Manifest,
            _ => self.document().is_some_and(|it| it.origin.is_ours()),
        }
    }

    /// Whether it is expected in several languages.
    pub fn is_translated(&self) -> bool {
        match self {
            Self::Agent(agent) => agent
                .languages
                .iter()
                .filter_map(|it| agent.status_in(it))
                .any(|it| it != TranslationStatus::Original),
            _ => self.document().is_some_and(|it| it.origin.is_translated()),
        }
    }

    pub fn status_in(&self, language: &Language) -> Option<TranslationStatus> {
        match self {
            Self::Agent(agent) => agent.status_in(language),
            _ => self.document()?.status_in(language),
        }
    }

    pub fn format(&self) -> Format {
        self.document()
            .map_or(Format::Md, |document| document.format)
    }

    /// Gives `None` unless its body is Markdown.
    pub fn dialect(&self) -> Option<Dialect> {
        (self.format() == Format::Md).then(|| {
            self.document()
                .map_or(Dialect::Prompt, |it| it.original.dialect())
        })
    }

    pub fn tags(&self) -> &[String] {
        self.document().map_or(&[], |document| &document.tags)
    }

    /// What a reader of `language` is shown. An agent has no file of text.
    pub fn text(&self, language: &Language) -> Option<&Text> {
        Some(self.document()?.shown(language))
    }

    pub fn title<'a>(&'a self, language: &'a Language) -> Phrase<'a> {
        match self {
            Self::File(_, document) | Self::Doc(document) => Phrase::document(document, language),
            Self::Agent(agent) => Phrase::agent(agent, language),
            Self::Skill(_, skill) => Phrase::skill(skill, language),
        }
    }

    pub fn description(&self, language: &Language) -> Option<Phrase<'_>> {
        if let Self::Agent(agent) = self {
            return Phrase::picked(&agent.description, language);
        }
        let original = self.document().map(|document| &*document.original);
        let mut texts = self.text(language).into_iter().chain(original);
        texts.find_map(|text| Some(Phrase::new(text.description()?, &text.language)))
    }

    /// Its text, or an agent's instructions.
    pub fn body(&self, language: &Language) -> Option<(&Language, Fingerprinted<'_>)> {
        match self {
            Self::Agent(agent) => (agent.inline.all_delivered(language).next())
                .filter(|_| !agent.inline.instructions.is_empty())
                .map(|(written, text)| (written, text.into())),
            _ => self
                .text(language)
                .map(|text| (&text.language, text.published())),
        }
    }
}

/// Gives `body` as running text, without markup. Only Markdown has a `dialect`.
pub fn running_text(body: &str, dialect: Option<Dialect>) -> PlainText {
    let as_it_is = || PlainText {
        text: body.to_owned(),
        ..PlainText::default()
    };
    dialect.map_or_else(as_it_is, |dialect| PlainText::of(body, dialect))
}

/// `Getting started` for `guides/01-getting-started`.
pub fn in_words(path: &str) -> String {
    let last = path.rsplit('/').next().unwrap_or(path);
    name::capitalised(&name::without_number(last).replace(['-', '_'], " "))
}

/// The page of a file beside `SKILL.md`. No slug holds `~`, and a hash keeps `a.md` from `A.md`.
pub fn skill_file_page(skill: &Skill, file: &SkillFile) -> String {
    format!(
        "skills/{}~{:012x}.html",
        skill.slug,
        xxh3_64(file.name.as_bytes()) >> 16
    )
}

/// Cuts `text` at the last space within `most` characters.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{} …", &text[..text[..end].rfind(' ').unwrap_or(end)]).into(),
        None => text.into(),
    }
}
