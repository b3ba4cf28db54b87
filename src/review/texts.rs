//! The texts of one side, in a shape that a project and a `bundles` folder can both give.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Kind;
use crate::bundle::BundleJson;
use crate::catalog::{Access, Catalog, Document, Text};
use crate::diagnostic::Levels;
use crate::language::Language;

const SKILL_FILE: &str = "SKILL.md";

pub(super) type Texts<'a> = BTreeMap<Key<'a>, Version<'a>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub language: Option<&'a Language>,
    /// Its path in the folder of a skill.
    pub inner: &'a str,
}

#[derive(Debug, Clone)]
pub(super) struct Version<'a> {
    pub path: Option<&'a str>,
    /// `None` for an injected file in a bundle that does not say where it stands.
    pub body: Option<Cow<'a, str>>,
    /// Of the body of a context file.
    pub sha256: Option<&'a str>,
    /// As a reader is shown them.
    pub settings: Vec<(&'static str, String)>,
}

impl<'a> Key<'a> {
    pub fn new(kind: Kind, name: &'a str, language: &'a Language) -> Self {
        Self {
            kind,
            name,
            language: Some(language),
            inner: "",
        }
    }

    pub fn in_skill(name: &'a str, inner: Option<&'a str>) -> Self {
        Self {
            kind: Kind::Skill,
            name,
            language: None,
            inner: inner.unwrap_or(SKILL_FILE),
        }
    }
}

impl<'a> Version<'a> {
    fn at(path: &'a str, body: &'a str, settings: Vec<(&'static str, String)>) -> Self {
        Self {
            path: Some(path),
            body: Some(body.into()),
            sha256: None,
            settings,
        }
    }

    pub fn has_body_of(&self, other: &Version<'_>) -> bool {
        match self.sha256.zip(other.sha256) {
            Some((own, other)) => own == other,
            None => self.body == other.body,
        }
    }

    fn in_bundle(body: &'a str, settings: Vec<(&'static str, String)>) -> Self {
        Self {
            path: None,
            body: Some(body.into()),
            sha256: None,
            settings,
        }
    }
}

pub(super) fn of_catalog(catalog: &Catalog) -> Texts<'_> {
    let mut texts = Texts::new();
    for (kind, documents) in [(Kind::Context, &catalog.files), (Kind::Doc, &catalog.docs)] {
        for document in documents {
            for text in document.texts() {
                let version = Version::at(text.path(), text.body(), settings(document, text));
                let version = Version {
                    sha256: Some(text.sha256()),
                    ..version
                };
                texts.insert(Key::new(kind, &document.name, &text.language), version);
            }
        }
    }
    for skill in &catalog.skills {
        let mut settings = described(skill.text.description());
        settings.extend(access_settings(&skill.access));
        settings.extend([
            ("enabled", skill.enabled.to_string()),
            checks(&skill.levels),
        ]);
        let version = Version::at(skill.text.path(), skill.text.body(), settings);
        texts.insert(Key::in_skill(&skill.name, None), version);
        for file in &skill.files {
            let version = Version::at(&file.source.path, file.content(), Vec::new());
            texts.insert(Key::in_skill(&skill.name, Some(&file.name)), version);
        }
    }
    for agent in &catalog.agents {
        for (language, instructions) in agent.instructions.iter() {
            let version = Version::at(&agent.path, instructions, Vec::new());
            texts.insert(Key::new(Kind::Instructions, &agent.id, language), version);
        }
    }
    texts
}

/// Its files and skills. A bundle does not say which language its instructions were written in.
pub(super) fn add_bundle<'a>(texts: &mut Texts<'a>, bundle: &'a BundleJson) {
    for (file, body) in bundle.bodies() {
        let key = Key::new(Kind::Context, &file.name, &file.language);
        let settings = described(file.description.as_deref());
        texts.insert(
            key,
            Version {
                path: None,
                body,
                sha256: Some(&file.sha256),
                settings,
            },
        );
    }
    for skill in &bundle.skills {
        let version = Version::in_bundle(&*skill.content, described(skill.description.as_deref()));
        texts.insert(Key::in_skill(&skill.name, None), version);
        for file in &skill.files {
            let version = Version::in_bundle(&*file.content, Vec::new());
            texts.insert(Key::in_skill(&skill.name, Some(&file.path)), version);
        }
    }
}

pub(super) fn add_instructions<'a>(texts: &mut Texts<'a>, key: Key<'a>, instructions: &'a str) {
    if !instructions.is_empty() {
        texts.insert(key, Version::in_bundle(instructions, Vec::new()));
    }
}

pub(super) fn access_settings(access: &Access) -> [(&'static str, String); 3] {
    [
        ("owner", access.owner.clone().unwrap_or_default()),
        ("visibility", access.visibility.as_str().to_owned()),
        ("grants", access.grants.join(", ")),
    ]
}

pub(super) fn checks(levels: &Levels) -> (&'static str, String) {
    let levels: Vec<_> = levels
        .iter()
        .map(|(code, level)| format!("{code}: {level}"))
        .collect();
    ("checks", levels.join(", "))
}

fn described(description: Option<&str>) -> Vec<(&'static str, String)> {
    vec![("description", description.unwrap_or_default().to_owned())]
}

fn settings(document: &Document, text: &Text) -> Vec<(&'static str, String)> {
    let mut settings = described(document.description(text));
    settings.push(("title", text.title.clone().unwrap_or_default()));
    if text.language == document.original.language {
        settings.extend(access_settings(&document.access));
        settings.extend([
            ("format", document.format.as_str().to_owned()),
            ("mode", document.mode.as_str().to_owned()),
            ("enabled", document.enabled.to_string()),
            checks(&document.levels),
            ("tags", document.tags.join(", ")),
        ]);
    } else {
        let pin = text.pin.as_ref().map(|pin| pin.value.clone());
        settings.push(("source_sha", pin.unwrap_or_default()));
    }
    settings
}
