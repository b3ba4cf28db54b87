//! The texts of one side, in a shape that a project and a `bundles` folder can both give.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::json;

use super::report::{Kind, SettingChange};
use super::settings::Settings;
use crate::bundle::BundleJson;
use crate::catalog::{Catalog, Document, Text};
use crate::coding_tools::SKILL_FILE;
use crate::language::Language;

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
    /// This is the hash that a bundle states for a context file.
    pub sha256: Option<&'a str>,
    pub owner: Owner<'a>,
}

/// What a text's settings belong to. They are worked out only for a comparison.
#[derive(Debug, Clone, Copy)]
pub(super) enum Owner<'a> {
    Nothing,
    Document(&'a Document, &'a Text),

    /// A bundle keeps only the description.
    Bundle(Option<&'a str>),
}

impl Owner<'_> {
    /// Whether the two have the same settings, where that shows without spelling them out.
    pub fn is_plainly(self, other: Self) -> bool {
        let (Self::Document(own, own_text), Self::Document(other, other_text)) = (self, other)
        else {
            return false;
        };
        let of_folders = |it: &'_ Document| (it.mode, it.access.clone(), it.tags.clone());
        own_text.sources().eq(other_text.sources())
            && own.original.language == other.original.language
            && of_folders(own) == of_folders(other)
    }

    /// Against a bundle, only what a bundle keeps is compared.
    pub fn changes_to(self, after: Self) -> Vec<SettingChange> {
        let is_built = matches!(self, Self::Bundle(_));
        let [before, after] = [self, after].map(|owner| {
            let all = Settings::default();
            let description =
                |text: Option<&str>| Settings::default().and(&json!({ "description": text }));
            match owner {
                Self::Nothing => all,
                Self::Bundle(text) => description(text),

                Self::Document(document, text) if is_built => {
                    description(document.description(text))
                }
                Self::Document(document, text) if text.language == document.original.language => {
                    all.and(document).and(text)
                }
                Self::Document(_, text) => all.and(text),
            }
        });
        before.changes_to(&after)
    }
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
    fn at(path: &'a str, body: &'a str, owner: Owner<'a>) -> Self {
        Self {
            path: Some(path),
            ..Self::in_bundle(body, owner)
        }
    }

    pub fn has_body_of(&self, other: &Version<'_>) -> bool {
        let stated = self.sha256.or(other.sha256);
        match stated.and_then(|_| self.hash().zip(other.hash())) {
            Some((own, other)) => own == other,
            None => self.body == other.body,
        }
    }

    pub fn hash(&self) -> Option<&'a str> {
        match self.owner {
            Owner::Document(_, text) => self.sha256.or_else(|| Some(text.sha256())),
            _ => self.sha256,
        }
    }

    fn in_bundle(body: &'a str, owner: Owner<'a>) -> Self {
        Self {
            path: None,
            body: Some(body.into()),
            sha256: None,
            owner,
        }
    }
}

pub(super) fn of_catalog(catalog: &Catalog) -> Texts<'_> {
    let mut texts = Texts::new();
    for (kind, document) in super::items::documents(catalog) {
        for text in document.texts() {
            let version = Version::at(text.path(), text.body(), Owner::Document(document, text));
            texts.insert(Key::new(kind, &document.name, &text.language), version);
        }
    }
    for skill in &catalog.skills {
        for text in skill.texts() {
            let version = Version::at(text.path(), text.body(), Owner::Document(skill, text));
            let language = (text.language != skill.original.language).then_some(&text.language);
            texts.insert(
                Key {
                    language,
                    ..Key::in_skill(&skill.name, None)
                },
                version,
            );
        }
        for file in &skill.files {
            let version = Version::at(&file.source.path, file.content(), Owner::Nothing);
            texts.insert(Key::in_skill(&skill.name, Some(&file.name)), version);
        }
    }
    for agent in &catalog.agents {
        for (kind, own) in [Kind::Instructions, Kind::Suffix]
            .into_iter()
            .zip(agent.inline.both())
        {
            for (language, text) in own.iter() {
                texts.insert(
                    Key::new(kind, &agent.id, language),
                    Version::at(&agent.path, text, Owner::Nothing),
                );
            }
        }
    }
    for (path, it) in &catalog.attachments {
        let key = Key {
            kind: Kind::Attachment,
            name: path,
            language: None,
            inner: "",
        };
        texts.insert(key, Version::at(path, &it.source.text, Owner::Nothing));
    }
    texts
}

/// Its files and skills. A bundle does not say which language its instructions were written in.
pub(super) fn add_bundle<'a>(texts: &mut Texts<'a>, bundle: &'a BundleJson) {
    for (file, body) in bundle.bodies() {
        let key = Key::new(Kind::Context, &file.name, &file.language);
        // Of the bundles that share a text, only one may have kept it.
        if body.is_none()
            && texts
                .get(&key)
                .is_some_and(|it| it.sha256 == Some(&file.sha256))
        {
            continue;
        }
        let owner = Owner::Bundle(file.description.as_deref());
        texts.insert(
            key,
            Version {
                path: None,
                body,
                sha256: Some(&file.sha256),
                owner,
            },
        );
    }
    for skill in &bundle.skills {
        let version =
            Version::in_bundle(&skill.content, Owner::Bundle(skill.description.as_deref()));
        texts.insert(
            Key {
                language: skill.translated_into.as_ref(),
                ..Key::in_skill(&skill.name, None)
            },
            version,
        );
        for file in &skill.files {
            let version = Version::in_bundle(&file.content, Owner::Nothing);
            texts.insert(Key::in_skill(&skill.name, Some(&file.path)), version);
        }
    }
}

pub(super) fn add_instructions<'a>(texts: &mut Texts<'a>, key: Key<'a>, instructions: &'a str) {
    if !instructions.is_empty() {
        texts.insert(key, Version::in_bundle(instructions, Owner::Nothing));
    }
}
