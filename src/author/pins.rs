//! Pins translations to their sources.

use std::collections::BTreeMap;

use super::saved::Edit;
use super::workspace::text_at;
use super::yaml_edit::{Yaml, with_setting};
use super::{Error, Workspace};
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, Document, Format, Text, TranslationStatus};
use crate::language::Language;
use crate::name;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};
use crate::yaml::{Node, Value};

/// The translations to pin.
#[derive(Debug)]
pub struct Selection {
    /// The name of a file or docs page, for all its translations, or the path of one translation.
    pub names: Vec<String>,
    /// Only those without a pin: of `names`, or else of the whole project.
    pub unpinned: bool,
    /// Only write `visibility` where it is lacking, and leave every pin as it is.
    pub visibility_only: bool,
    pub language: Option<Language>,
}

type Translation<'a> = (&'a Document, &'a Text);

enum Write<'a> {
    Edit(&'a Source, Edit),
    NewSidecar { path: String, text: String },
}

impl Workspace {
    /// Gives the paths of the translations that were changed. If one cannot be pinned, none is.
    pub fn accept(&self, selection: &Selection) -> Result<Vec<String>, Error> {
        let (mut chosen, mut agents) = (Vec::new(), Vec::new());
        for typed in &selection.names {
            let agent = self
                .agent(typed)
                .ok()
                .filter(|it| it.inline.translations().next().is_some());
            match (
                self.translations_of(typed, selection.language.as_ref()),
                agent,
            ) {
                (Ok(_), Some(agent)) => {
                    let hint = format!(
                        "name the path of the file's translation, or `{}`",
                        agent.path
                    );
                    return Err(Error::refused(
                        format!("`{typed}` is both a file and an agent"),
                        hint,
                    ));
                }
                (Err(_), Some(agent)) => agents.push(agent),
                (found, None) => chosen.extend(found?),
            }
        }
        if selection.names.is_empty() {
            agents.extend(&self.catalog.agents);
            chosen.extend(self.documents().flat_map(translations));
        }
        let mut writes = BTreeMap::new();
        for (document, text) in chosen {
            let is_due = !selection.visibility_only
                && match document.status_of(text) {
                    TranslationStatus::Unpinned => true,
                    TranslationStatus::Stale => !selection.unpinned,
                    _ => false,
                };
            let visibility = document.original.visibility;
            let mut settings = Vec::new();
            settings.extend(is_due.then(|| ("source_sha", document.source_sha())));
            settings.extend(
                (text.visibility < visibility)
                    .then(|| ("visibility", visibility.into_str().to_owned())),
            );
            if !settings.is_empty() && is_in(text, selection.language.as_ref()) {
                self.require_sound(&[&document.original, text])?;
                writes.insert(text.path(), write(document, text, &settings)?);
            }
        }
        for agent in agents.into_iter().filter(|_| !selection.visibility_only) {
            writes.extend(
                self.pin_inline(agent, selection)?
                    .map(|write| (&agent.path, write)),
            );
        }
        for write in writes.values() {
            match write {
                Write::Edit(source, edit) => edit.save(source, &self.writer)?,
                Write::NewSidecar { path, text } => self.writer.create(path, text)?,
            }
        }
        Ok(writes.into_keys().map(ToString::to_string).collect())
    }

    /// The edit that pins the translations in an agent's manifest, if one is due.
    fn pin_inline(&self, agent: &Agent, selection: &Selection) -> Result<Option<Write<'_>>, Error> {
        let (hash, pins) = (agent.inline.source_sha(), &agent.inline.pins);
        let is_due = |language: &&Language| {
            selection
                .language
                .as_ref()
                .is_none_or(|only| only == *language)
                && pins
                    .get(language)
                    .is_none_or(|pin| pin.value != hash && !selection.unpinned)
        };
        let Some(source) = self.catalog.manifests.get(&agent.path) else {
            return Ok(None);
        };
        let mut text = source.text.clone();
        for language in agent.inline.translations().filter(is_due) {
            let entry = format!("source_sha: {{{language}: \"{hash}\"}}");
            text = with_pin(&text, language, &hash)
                .ok_or_else(|| Error::cannot_edit(&agent.path, &entry))?;
        }
        Ok((text != source.text)
            .then(|| Write::Edit(source, Edit::between(source, 0..source.text.len(), &text))))
    }

    fn documents(&self) -> impl Iterator<Item = &Document> {
        self.catalog
            .documents_and_skills()
            .filter(|document| document.origin.is_ours())
    }

    fn translations_of(
        &self,
        typed: &str,
        language: Option<&Language>,
    ) -> Result<Vec<Translation<'_>>, Error> {
        let is_named = |document: &Document| {
            let short = typed
                .strip_prefix("docs/")
                .filter(|_| InputFolder::Docs.holds(document.original.path()));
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

fn with_pin(manifest: &str, language: &Language, hash: &str) -> Option<String> {
    const KEY: &str = "source_sha";
    let source = Source::new("", manifest.to_owned());
    let yaml = Yaml::parse(&source, 0..manifest.len())?;
    let (value, entry) = (format!("\"{hash}\""), format!("{language}: \"{hash}\""));
    let is_own = |(key, _): &&(Node, Node)| {
        key.as_str().and_then(|it| it.parse().ok()).as_ref() == Some(language)
    };
    let edit = match yaml.get(KEY) {
        None => yaml.add(
            &format!("{KEY}:\n  {entry}"),
            &format!("{KEY}: {{{entry}}}"),
        ),
        Some(empty) if empty.1.value == Value::Null => yaml.nest(empty, &entry),
        Some((_, pins)) => pins
            .entries()
            .iter()
            .find(is_own)
            .map_or_else(|| yaml.append(pins, &entry), |old| yaml.set(old, &value)),
    };
    let is_pinned = |pins: &Node| {
        pins.entries()
            .iter()
            .find(is_own)
            .is_some_and(|(_, pin)| pin.as_str() == Some(hash))
    };
    Some(yaml.verified(edit, KEY, is_pinned)?.preview(&source).text)
}

fn is_in(text: &Text, language: Option<&Language>) -> bool {
    language.is_none_or(|language| text.language == *language)
}

fn write<'a>(
    document: &Document,
    text: &'a Text,
    settings: &[(&str, String)],
) -> Result<Write<'a>, Error> {
    let source = text.sidecar.as_ref().unwrap_or(&text.source);
    let edited = |old: &str, is_toml| {
        settings
            .iter()
            .try_fold(old.to_owned(), |old, (key, value)| {
                with_setting(&old, is_toml, key, value)
                    .ok_or_else(|| Error::cannot_edit(&source.path, &format!("{key}: \"{value}\"")))
            })
    };
    let head = &text.source.text[..text.body_span.start];
    let range = match front_matter::split_yaml_or_toml(head, |_| true) {
        _ if text.sidecar.is_some() => 0..source.text.len(),
        _ if document.format != Format::Md => {
            let path = format!("{}.meta.yaml", text.path());
            return Ok(Write::NewSidecar {
                path,
                text: edited("", false)?,
            });
        }
        FrontMatter::Closed { settings, .. } => settings,
        _ => {
            return Ok(Write::Edit(
                source,
                Edit::insert(0, format!("---\n{}---\n\n", edited("", false)?)),
            ));
        }
    };
    let new = edited(
        &source.text[range.clone()],
        front_matter::is_toml(source, range.start),
    )?;
    Ok(Write::Edit(source, Edit::between(source, range, &new)))
}
