//! The texts of one side, in a shape that a project and a single bundle can both give.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::json;
use strum::VariantArray;

use super::report::{Kind, SettingChange};
use super::settings::Settings;
use super::shipped::Shipped;
use crate::bundle::{Bundle, BundleJson};
use crate::catalog::{Access, Catalog, Document, InlineKey, Text};
use crate::coding_tools::SKILL_FILE;
use crate::language::Language;

pub(super) type Texts<'a> = BTreeMap<Key<'a>, Version<'a>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub language: Option<&'a Language>,
    /// Its path in the folder of a skill.
    pub inner: &'a str,
}

#[derive(Debug, Clone)]
pub(super) struct Version<'a> {
    /// A `bundles` folder keeps no paths.
    pub path: Option<&'a str>,
    /// `None` for an injected file in a bundle that does not say where it stands.
    pub body: Option<Cow<'a, str>>,
    /// The hash that a bundle states for a context file.
    pub sha256: Option<&'a str>,
    pub settings: SettingsOf<'a>,
    /// Who may see this version, on top of what its source says.
    pub access: &'a Access,
}

/// What a text's settings belong to. They are worked out only for a comparison.
#[derive(Debug, Clone, Copy)]
pub(super) enum SettingsOf<'a> {
    Nothing,
    Document(&'a Document, &'a Text),
    /// A bundle keeps only the description.
    Bundle(Option<&'a str>),
}

impl SettingsOf<'_> {
    pub fn changes_to(self, after: Self) -> Vec<SettingChange> {
        if self.is_plainly(after) {
            return Vec::new();
        }
        let [before, after] = [self, after].map(|of| match of {
            Self::Nothing => Settings::default(),
            Self::Bundle(description) => {
                Settings::default().and(&json!({ "description": description }))
            }
            Self::Document(document, text) if text.language == document.original.language => {
                Settings::default().and(document).and(text)
            }
            Self::Document(_, text) => Settings::default().and(text),
        });
        before.changes_to(&after)
    }

    /// Whether the two have the same settings, where that shows without spelling them out.
    fn is_plainly(self, other: Self) -> bool {
        match (self, other) {
            (Self::Document(own, own_text), Self::Document(other, other_text)) => {
                own_text.sources().eq(other_text.sources())
                    && own.original.language == other.original.language
                    && (own.mode, &own.access, &own.tags)
                        == (other.mode, &other.access, &other.tags)
            }
            (Self::Bundle(own), Self::Bundle(other)) => own == other,
            _ => false,
        }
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

    fn attachment(path: &'a str) -> Self {
        Self {
            kind: Kind::Attachment,
            name: path,
            language: None,
            inner: "",
        }
    }

    /// The `language` of a skill is that of its translation.
    fn in_skill(name: &'a str, inner: &'a str, language: Option<&'a Language>) -> Self {
        Self {
            kind: Kind::Skill,
            name,
            language,
            inner,
        }
    }

    pub fn of_text(kind: Kind, document: &'a Document, text: &'a Text) -> Self {
        match kind {
            Kind::Skill => Self::in_skill(
                &document.name,
                SKILL_FILE,
                (text.language != document.original.language).then_some(&text.language),
            ),
            _ => Self::new(kind, &document.name, &text.language),
        }
    }
}

impl<'a> Version<'a> {
    fn new(path: Option<&'a str>, body: impl Into<Cow<'a, str>>) -> Self {
        Self {
            path,
            body: Some(body.into()),
            sha256: None,
            settings: SettingsOf::Nothing,
            access: Access::ORG,
        }
    }

    pub fn has_body_of(&self, other: &Version<'_>) -> bool {
        self.sha256
            .zip(other.sha256)
            .map_or_else(|| self.body == other.body, |(own, other)| own == other)
    }

    pub fn hash(&self) -> Option<&'a str> {
        match self.settings {
            SettingsOf::Document(_, text) => Some(text.sha256()),
            _ => self.sha256,
        }
    }
}

/// It leaves out the documents that `other` shares in memory, as after an edit of one of them.
pub(super) fn of_catalog<'a>(catalog: &'a Catalog, other: Option<&Catalog>) -> Texts<'a> {
    let others = other.into_iter().flat_map(super::items::documents);
    let shared = foldhash::HashSet::from_iter(others.map(|(_, it)| std::ptr::from_ref(it)));
    let mut texts = Texts::new();
    for (kind, document) in super::items::documents(catalog)
        .filter(|(_, it)| !shared.contains(&std::ptr::from_ref(*it)))
    {
        for text in document.texts() {
            let version = Version {
                settings: SettingsOf::Document(document, text),
                ..Version::new(Some(text.path()), text.body())
            };
            texts.insert(Key::of_text(kind, document, text), version);
        }
    }
    for skill in &catalog.skills {
        texts.extend(skill.files.iter().map(|file| {
            (
                Key::in_skill(&skill.name, &file.name, None),
                Version::new(Some(&file.source.path), file.content()),
            )
        }));
    }
    for agent in &catalog.agents {
        for &key in InlineKey::VARIANTS {
            let own = agent.inline.languages_of(key).into_iter();
            texts.extend(own.filter_map(|language| {
                let text = agent.inline.written_in(key, language)?;
                Some((
                    Key::new(key.into(), &agent.id, language),
                    Version::new(Some(&agent.path), text),
                ))
            }));
        }
    }
    texts.extend(catalog.attachments.iter().map(|(path, it)| {
        (
            Key::attachment(path),
            Version::new(Some(path), &it.source.text),
        )
    }));
    texts
}

/// The texts that one bundle ships, under the names of their sources.
pub(super) fn of_bundle(shipped: Shipped<'_>) -> Texts<'_> {
    let mut texts = match shipped {
        Shipped::Made(bundle, catalog) => of_made(bundle, catalog),
        Shipped::Stored(_, json, linked) => of_stored(json, |hash| linked.get(hash).map(Cow::from)),
    };
    let (agent, path) = (shipped.agent(), shipped.made().map(|it| &*it.agent.path));
    for &key in InlineKey::VARIANTS {
        let version = Version {
            body: shipped.inline(key).map(Cow::from),
            access: agent.access,
            ..Version::new(path, "")
        };
        if version.body.as_deref() != Some("") {
            texts.insert(Key::new(key.into(), agent.name, shipped.key().1), version);
        }
    }
    texts
}

fn of_made<'a>(bundle: &'a Bundle, catalog: &'a Catalog) -> Texts<'a> {
    let mut texts = Texts::new();
    let version = |source: &'a Document, shipped: &'a Document, text: &'a Text| Version {
        settings: SettingsOf::Bundle(shipped.description(text)),
        access: &shipped.access,
        ..Version::new(Some(source.shown(&text.language).path()), text.body())
    };
    for entry in &bundle.entries {
        let source = catalog.file(entry.id);
        let version = Version {
            sha256: Some(entry.text.sha256()),
            ..version(source, &entry.file, &entry.text)
        };
        texts.insert(Key::of_text(Kind::Context, source, &entry.text), version);
    }
    for (id, skill) in &bundle.skills {
        let (source, text) = (catalog.skill(*id), skill.delivered(&bundle.language));
        texts.insert(
            Key::of_text(Kind::Skill, source, text),
            version(source, skill, text),
        );
        for file in &skill.files {
            let path = source
                .files
                .iter()
                .find(|it| it.name == file.name)
                .map(|it| &*it.source.path);
            texts.insert(
                Key::in_skill(&source.name, &file.name, None),
                Version {
                    access: &skill.access,
                    ..Version::new(path, file.content())
                },
            );
        }
    }
    // A release keeps the definitions, and not the files as they were written.
    let runtime = &bundle.agent.runtime;
    let tools = runtime.tool_files.iter().map(|it| {
        (
            &it.value.source,
            json!(Vec::from_iter(it.value.tools.iter().map(|(tool, _)| tool))),
        )
    });
    for (source, value) in tools.chain(
        runtime
            .output_schema
            .iter()
            .map(|it| (&it.value.source, it.value.schema.clone())),
    ) {
        let version = Version {
            access: &bundle.agent.access,
            ..Version::new(Some(&source.path), format!("{value:#}"))
        };
        texts.insert(Key::attachment(&source.path), version);
    }
    texts
}

fn of_stored<'a>(
    bundle: &'a BundleJson<'_>,
    linked: impl Fn(&str) -> Option<Cow<'a, str>>,
) -> Texts<'a> {
    let mut texts = Texts::new();
    for (file, body) in bundle.bodies() {
        let version = Version {
            body: body.or_else(|| linked(&file.sha256)),
            sha256: Some(&file.sha256),
            settings: SettingsOf::Bundle(file.description.as_deref()),
            ..Version::new(None, "")
        };
        texts.insert(Key::new(Kind::Context, &file.name, &file.language), version);
    }
    for skill in &bundle.skills {
        let version = Version {
            settings: SettingsOf::Bundle(skill.description.as_deref()),
            ..Version::new(None, &*skill.content)
        };
        texts.insert(
            Key::in_skill(&skill.name, SKILL_FILE, skill.translated_into.as_ref()),
            version,
        );
        texts.extend(skill.files.iter().map(|file| {
            (
                Key::in_skill(&skill.name, &file.path, None),
                Version::new(None, &*file.content),
            )
        }));
    }
    texts
}
