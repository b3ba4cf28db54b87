//! Pins translations to their sources.

use super::settings::Setting;
use super::texts::{self, text_at};
use super::yaml_edit::Yaml;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, Catalog, Document, Text, TranslationStatus};
use crate::error::Error;
use crate::files::Change;
use crate::language::Language;
use crate::name;
use crate::project::Project;
use crate::text::edit::Edit;
use crate::text::source::Source;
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

/// Each step of the change is a translation that needed it.
pub fn accept(project: &Project, selection: &Selection) -> Result<Change, Error> {
    let (catalog, language) = (&*project.catalog, selection.language.as_ref());
    let (mut chosen, mut agents) = (Vec::new(), Vec::new());
    for raw in &selection.names {
        let agent = texts::agent(project, raw)
            .ok()
            .filter(|it| it.inline.translations().next().is_some());
        match (translations_of(catalog, raw, language), agent) {
            (Ok(_), Some(agent)) => {
                let hint = format!(
                    "name the path of the file's translation, or `{}`",
                    agent.path
                );
                return Err(Error::refused(
                    format!("`{raw}` is both a file and an agent"),
                    hint,
                ));
            }
            (Err(_), Some(agent)) => agents.push(agent),
            (found, None) => chosen.extend(found?),
        }
    }
    if selection.names.is_empty() {
        agents.extend(&catalog.agents);
        chosen.extend(documents(catalog).flat_map(translations));
    }
    let mut change = Change::default();
    for (document, text) in chosen.into_iter().filter(|(_, text)| is_in(text, language)) {
        let is_due = match document.status_of(text) {
            _ if selection.visibility_only => false,
            TranslationStatus::Unpinned => true,
            TranslationStatus::Stale => !selection.unpinned,
            _ => false,
        };
        let visibility = document.original.visibility;
        let mut settings =
            Vec::from_iter(is_due.then(|| ("source_sha", Setting::Text(document.source_sha()))));
        settings.extend(
            (text.visibility < visibility)
                .then(|| ("visibility", Setting::Text(visibility.to_string()))),
        );
        if !settings.is_empty() {
            texts::require_readable(project, &[&document.original, text])?;
            texts::set(&mut change, &project.files, text, &settings)?;
        }
    }
    for agent in agents.into_iter().filter(|_| !selection.visibility_only) {
        if let Some(source) = catalog
            .manifests
            .get(&agent.path)
            .filter(|_| agent.inline.translations().next().is_some())
        {
            change.edit(
                &project.files,
                source,
                vec![pin_inline(source, agent, selection)?],
            )?;
        }
    }
    Ok(change)
}

/// The edit that pins the translations in an agent's manifest.
fn pin_inline(source: &Source, agent: &Agent, selection: &Selection) -> Result<Edit, Error> {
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
    let mut text = source.text.clone();
    for language in agent.inline.translations().filter(is_due) {
        let entry = format!("source_sha: {{{language}: \"{hash}\"}}");
        text = with_pin(&text, language, &hash)
            .ok_or_else(|| Error::cannot_edit(&agent.path, &entry))?;
    }
    Ok(Edit::between(source, 0..source.text.len(), &text))
}

fn documents(catalog: &Catalog) -> impl Iterator<Item = &Document> + Clone {
    catalog
        .documents_and_skills()
        .filter(|document| document.origin.is_ours())
}

fn translations_of<'a>(
    catalog: &'a Catalog,
    raw: &str,
    language: Option<&Language>,
) -> Result<Vec<Translation<'a>>, Error> {
    let is_named = |document: &Document| {
        let short = raw
            .strip_prefix("docs/")
            .filter(|_| InputFolder::Docs.holds(document.original.path()));
        name::fold(&document.name) == name::fold(short.unwrap_or(raw))
    };
    let mut found = documents(catalog)
        .find_map(|document| match text_at(document, raw) {
            Some(text) if text.language != document.original.language => {
                Some(vec![(document, &**text)])
            }
            original => {
                (original.is_some() || is_named(document)).then(|| translations(document).collect())
            }
        })
        .ok_or_else(|| {
            let names = documents(catalog).map(|document| &*document.name);
            Error::refused(
                format!("there is no file `{raw}`"),
                name::suggestion(raw, names),
            )
        })?;
    found.retain(|(_, text)| is_in(text, language));
    if found.is_empty() {
        let which = language
            .map(|language| format!(" in `{language}`"))
            .unwrap_or_default();
        return Err(Error::refused(
            format!("`{raw}` has no translation{which}"),
            "`katalog translations status` lists those that there are",
        ));
    }
    Ok(found)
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
