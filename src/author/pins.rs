//! Pins translations to their sources.

use std::collections::BTreeMap;

use super::saved::Edit;
use super::workspace::text_at;
use super::yaml_edit::Yaml;
use super::{Error, Workspace};
use crate::catalog::{Document, Format, Freshness, Text};
use crate::language::Language;
use crate::load::front_matter::{self, FrontMatter};
use crate::name;
use crate::source::Source;

const KEY: &str = "source_sha";

/// The translations to pin.
#[derive(Debug)]
pub struct Selection {
    /// The name of a file or docs page, for all its translations, or the path of one translation.
    pub names: Vec<String>,
    /// Only those without a pin: of `names`, or else of the whole project.
    pub unpinned: bool,
    pub language: Option<Language>,
}

type Translation<'a> = (&'a Document, &'a Text);

enum Write<'a> {
    Edit(&'a Source, Edit),
    NewSidecar { path: String, text: String },
}

impl Workspace {
    /// Gives the paths of the translations that were not current. If one cannot be pinned, none is.
    pub fn accept(&self, selection: &Selection) -> Result<Vec<String>, Error> {
        let mut chosen = Vec::new();
        for typed in &selection.names {
            chosen.extend(self.translations_of(typed, selection.language.as_ref())?);
        }
        if selection.names.is_empty() {
            chosen.extend(self.documents().flat_map(translations));
        }
        let mut writes = BTreeMap::new();
        for (document, text) in chosen {
            let is_due = match document.freshness(text) {
                Freshness::Unpinned => true,
                Freshness::Stale => !selection.unpinned,
                Freshness::Original | Freshness::Current => false,
            };
            if is_due && is_in(text, selection.language.as_ref()) {
                self.require_sound(&[&document.original, text])?;
                writes.insert(text.path(), pin(document, text)?);
            }
        }
        for write in writes.values() {
            match write {
                Write::Edit(source, edit) => edit.save(source, &self.files)?,
                Write::NewSidecar { path, text } => self.files.create(path, text)?,
            }
        }
        Ok(writes.into_keys().map(str::to_owned).collect())
    }

    fn documents(&self) -> impl Iterator<Item = &Document> {
        let all = self.catalog.files.iter().chain(&self.catalog.docs);
        all.map(|document| &**document)
    }

    fn translations_of(
        &self,
        typed: &str,
        language: Option<&Language>,
    ) -> Result<Vec<Translation<'_>>, Error> {
        let is_named = |document: &Document| {
            let short = typed
                .strip_prefix("docs/")
                .filter(|_| document.original.path().starts_with("docs/"));
            name::fold(&document.name) == name::fold(short.unwrap_or(typed))
        };
        let mut found = self
            .documents()
            .find_map(|document| match text_at(document, typed) {
                Some(text) if text.language != document.original.language => {
                    Some(vec![(document, &**text)])
                }
                original => (original.is_some() || is_named(document))
                    .then(|| translations(document).collect()),
            })
            .ok_or_else(|| {
                let names = self.documents().map(|document| &*document.name);
                Error::refused(
                    format!("there is no file `{typed}`"),
                    name::suggestion(typed, names),
                )
            })?;
        found.retain(|(_, text)| is_in(text, language));
        if found.is_empty() {
            let which = language
                .map(|language| format!(" in `{language}`"))
                .unwrap_or_default();
            return Err(Error::refused(
                format!("`{typed}` has no translation{which}"),
                "`katalog translations status` lists those that there are",
            ));
        }
        Ok(found)
    }
}

fn translations(document: &Document) -> impl Iterator<Item = Translation<'_>> {
    document
        .translations
        .iter()
        .map(move |text| (document, &**text))
}

fn is_in(text: &Text, language: Option<&Language>) -> bool {
    language.is_none_or(|language| text.language == *language)
}

fn pin<'a>(document: &Document, text: &'a Text) -> Result<Write<'a>, Error> {
    let sha = document.source_sha();
    // In quotes, or other tools would read a hash of digits as a number.
    let value = format!("\"{sha}\"");
    let entry = format!("{KEY}: {value}");
    let head = &text.source.text[..text.body_span.start];
    let (source, range) = match (&text.sidecar, front_matter::split(head, |_| true)) {
        (Some(sidecar), _) => (sidecar, 0..sidecar.text.len()),
        (None, _) if document.format != Format::Md => {
            let path = format!("{}.meta.yaml", text.path());
            return Ok(Write::NewSidecar {
                path,
                text: entry + "\n",
            });
        }
        (None, FrontMatter::Closed { settings, .. }) => (&text.source, settings),
        (None, _) if head.trim().is_empty() => {
            let edit = Edit::insert(0, format!("---\n{entry}\n---\n\n"));
            return Ok(Write::Edit(&text.source, edit));
        }
        (None, _) => return Err(Error::cannot_edit(text.path(), &entry)),
    };
    let edit = Yaml::parse(source, range).and_then(|yaml| {
        let edit = match yaml.get(KEY) {
            Some(old) => yaml.set(old, &value),
            None => yaml.add(&entry, &entry),
        };
        yaml.verified(edit, KEY, |pin| pin.as_str() == Some(&sha))
    });
    Ok(Write::Edit(
        source,
        edit.ok_or_else(|| Error::cannot_edit(&source.path, &entry))?,
    ))
}
