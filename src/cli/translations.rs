//! `katalog translations`.

use clap::ValueEnum;
use serde::Serialize;

use super::{Failure, Project, console};
use crate::author::{Selection, Workspace};
use crate::catalog::{Catalog, Document, Freshness};
use crate::language::Language;
use crate::name;
use crate::numbers::grouped;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// List the translations that are stale, unpinned or missing
    Status {
        /// Only this language
        #[arg(long, value_name = "L")]
        lang: Option<Language>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Record that translations say what their sources say now
    Accept {
        /// The path of a translation, or the name of a file for all its translations
        #[arg(value_name = "NAME", required_unless_present_any = ["unpinned", "visibility"])]
        names: Vec<String>,
        /// Only this language
        #[arg(long, value_name = "L")]
        lang: Option<Language>,
        /// Those that have no pin yet; stale ones stay stale
        #[arg(long)]
        unpinned: bool,
        /// Only write the source's `visibility` into those that lack it, and change no pin
        #[arg(long, conflicts_with = "unpinned")]
        visibility: bool,
    },
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
pub(super) enum Format {
    /// Those that need work
    #[default]
    Human,
    /// All, for programs
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Stale,
    Unpinned,
    Missing,
    Current,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    language: &'a Language,
    state: State,
    source: &'a str,
    path: Option<&'a str>,
}

pub(super) fn run(command: Command, project: Project) -> Result<(), Failure> {
    match command {
        Command::Status { lang, format } => {
            let loaded = project.load_if_readable()?;
            require_language(&loaded.catalog, lang.as_ref())?;
            let rows = rows(&loaded.catalog, lang.as_ref());
            match format {
                Format::Human => status(&rows),
                Format::Json => console::json(&serde_json::json!({ "translations": rows })),
            }
        }
        Command::Accept {
            names,
            lang,
            unpinned,
            visibility,
        } => {
            let workspace = Workspace::open(&project.root()?)?;
            require_language(workspace.catalog(), lang.as_ref())?;
            let pinned = workspace.accept(&Selection {
                names,
                unpinned,
                visibility_only: visibility,
                language: lang,
            })?;
            for path in &pinned {
                console::status(if visibility { "Restricted" } else { "Pinned" }, path);
            }
            if pinned.is_empty() {
                console::status("Unchanged", "as there was nothing to write");
            }
            Ok(())
        }
    }
}

fn require_language(catalog: &Catalog, language: Option<&Language>) -> Result<(), Failure> {
    let known = &catalog.settings.languages;
    match language.filter(|language| !known.contains(language)) {
        None => Ok(()),
        Some(language) => Err(Failure::usage(
            format!("`{language}` is not a language of this project"),
            name::suggestion("", known.iter().map(Language::as_str)),
        )),
    }
}

fn rows<'a>(catalog: &'a Catalog, only: Option<&Language>) -> Vec<Row<'a>> {
    let row = |document: &'a Document, language| {
        let text = document.text_in(language);
        let state = match text.map(|text| document.freshness(text)) {
            Some(Freshness::Original) => return None,
            Some(Freshness::Current) => State::Current,
            Some(Freshness::Unpinned) => State::Unpinned,
            Some(Freshness::Stale) => State::Stale,
            None => State::Missing,
        };
        Some(Row {
            name: &document.name,
            language,
            state,
            source: document.original.path(),
            path: text.map(|text| text.path()),
        })
    };
    let languages = catalog.settings.languages.iter();
    let languages = languages.filter(|language| only.is_none_or(|only| only == *language));
    let documents = catalog.files.iter().chain(&catalog.docs);
    (documents.filter(|document| !document.foreign))
        .flat_map(|document| {
            languages
                .clone()
                .filter_map(|language| row(document, language))
        })
        .collect()
}

fn status(rows: &[Row]) -> Result<(), Failure> {
    let states = [
        (State::Stale, "stale"),
        (State::Unpinned, "unpinned"),
        (State::Missing, "missing"),
        (State::Current, "current"),
    ];
    let mut lines = String::new();
    let mut counts = Vec::new();
    for (state, word) in states {
        let rows = rows.iter().filter(|row| row.state == state);
        counts.push(format!("{} {word}", grouped(rows.clone().count())));
        for row in rows.filter(|_| state != State::Current) {
            lines += &format!(
                "{word:8}  {}  {}\n",
                row.language,
                row.path.unwrap_or(row.source)
            );
        }
    }
    console::data(lines)?;
    console::status("Translations", counts.join(", "));
    Ok(())
}
