//! A text as fields, for someone who knows no YAML.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::settings::Setting;
use super::texts;
use crate::catalog::{Document, Text, Visibility};
use crate::error::Error;
use crate::files::Change;
use crate::language::Language;
use crate::project::Project;
use crate::text::sha256;
use crate::text::source::Source;

/// A field without a value stays as the file has it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub body: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// This and those below hold for all languages, so a translation has none of them.
    pub owner: Option<String>,
    pub tags: Option<Vec<String>>,
    pub visibility: Option<Visibility>,
    pub grants: Option<Vec<String>>,
}

/// What becomes of a translation's pin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    Kept,
    /// A model has written the text, and nobody has accepted it yet.
    Dropped,
    Accepted,
}

impl Form {
    /// All fields of the text in `language`. Those of a missing translation are blank.
    pub fn of(document: &Document, language: &Language) -> Self {
        let (text, access) = (document.text_in(language), &document.access);
        let is_original = *language == document.original.language;
        Self {
            body: text.map(|it| it.body()).unwrap_or_default().to_owned(),
            title: Some(text.and_then(|it| it.title.clone()).unwrap_or_default()),
            description: Some(
                text.and_then(|it| it.description())
                    .unwrap_or_default()
                    .to_owned(),
            ),
            owner: is_original.then(|| access.owner.clone().unwrap_or_default()),
            tags: is_original.then(|| document.tags.clone()),
            visibility: is_original.then_some(access.visibility),
            grants: is_original.then(|| access.grants.clone()),
        }
    }

    /// A hash by which a form shows what it was filled from. It leaves out the pin, and whatever
    /// else no field could overwrite.
    pub fn version(&self) -> String {
        sha256(serde_json::json!(self).to_string())
    }

    /// This form, with the fields that it lacks taken from `saved`.
    pub fn over(&self, saved: &Self) -> Self {
        let (own, saved) = (self.clone(), saved.clone());
        Self {
            body: own.body,
            title: own.title.or(saved.title),
            description: own.description.or(saved.description),
            owner: own.owner.or(saved.owner),
            tags: own.tags.or(saved.tags),
            visibility: own.visibility.or(saved.visibility),
            grants: own.grants.or(saved.grants),
        }
    }

    /// The body as a file would have it.
    pub fn trimmed_body(&self) -> String {
        let source = Source::new("", self.body.clone());
        source.text[source.body_from(0)].to_owned()
    }

    /// The settings in which it differs from `saved`.
    fn settings(&self, saved: &Self) -> Vec<(&'static str, Setting)> {
        let names = |names: &Vec<String>| match &names[..] {
            [] => Setting::Unset,
            _ => Setting::Names(names.clone()),
        };
        let all = |form: &Self| {
            [
                ("title", form.title.as_deref().map(Setting::line)),
                (
                    "description",
                    form.description.as_deref().map(Setting::line),
                ),
                ("owner", form.owner.as_deref().map(Setting::line)),
                ("tags", form.tags.as_ref().map(names)),
                (
                    "visibility",
                    form.visibility.map(|it| Setting::Text(it.to_string())),
                ),
                ("grants", form.grants.as_ref().map(names)),
            ]
        };
        let pairs = all(self).into_iter().zip(all(saved));
        pairs
            .filter_map(|((key, new), (_, old))| {
                Some((key, new.filter(|new| old.is_some_and(|old| old != *new))?))
            })
            .collect()
    }
}

/// Writes `form` into the text of `document` in `language`, which is made if it is missing.
pub fn fill(
    project: &Project,
    document: &Document,
    language: &Language,
    form: &Form,
    pin: Pin,
) -> Result<Change, Error> {
    let (files, body, mut change) = (&project.files, form.trimmed_body(), Change::default());
    let mut settings = form.settings(&Form::of(document, language));
    let is_original = *language == document.original.language;
    match pin {
        _ if is_original => {}
        Pin::Kept => {}
        Pin::Dropped => settings.push(("source_sha", Setting::Unset)),
        Pin::Accepted => settings.push(("source_sha", Setting::Text(document.source_sha()))),
    }
    let visibility = |it: Visibility| ("visibility", Setting::Text(it.to_string()));
    match document.text_in(language) {
        Some(text) => texts::rewrite(&mut change, files, text, &body, &settings)?,
        None if body.is_empty() => {}
        None => {
            let path = document.path_in(language, &project.catalog.settings);
            // A file that is there has not been read as a translation, as it is empty or a draft.
            if files
                .content_if_any(&path)?
                .is_some_and(|it| !it.bytes.trim_ascii().is_empty())
            {
                return Err(Error::refused(
                    format!("`{path}` exists, but is not in use"),
                    "mend or delete that file first",
                ));
            }
            settings.extend(
                Some(document.access.visibility)
                    .filter(|it| *it != Visibility::Org)
                    .map(visibility),
            );
            texts::create(&mut change, files, &path, &body, &settings)?;
        }
    }
    // Each translation has to state the visibility of its original.
    if let Some(new) = form
        .visibility
        .filter(|it| is_original && *it != document.access.visibility)
    {
        let follow = |text: &Arc<Text>| texts::set(&mut change, files, text, &[visibility(new)]);
        document.translations.iter().try_for_each(follow)?;
    }
    Ok(change)
}
