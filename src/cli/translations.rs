//! `katalog translations`.

use serde::Serialize;

use super::console::Format;
use super::{Failure, Folder, Saving, console};
use crate::author::{self, Selection};
use crate::catalog::{Catalog, Document, TranslationStatus};
use crate::language::Language;
use crate::project::{Agents, Options};
use crate::text::numbers::grouped;
use crate::text::table::{Align, Table};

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
        /// The path of a translation, or the name of a file or an agent for all its translations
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
        #[command(flatten)]
        saving: Saving,
    },
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    language: &'a Language,
    state: TranslationStatus,
    source: &'a str,
    path: Option<&'a str>,
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    match command {
        Command::Status { lang, format } => {
            let project = folder.compile_if_readable(Agents::None)?;
            project.require_language(lang.as_ref())?;
            let rows = rows(&project.catalog, lang.as_ref());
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
            saving,
        } => {
            let workspace = folder.edit(Options::for_errors(Agents::All))?;
            workspace.project().require_language(lang.as_ref())?;
            let change = author::accept(
                workspace.project(),
                &Selection {
                    names,
                    unpinned,
                    visibility_only: visibility,
                    language: lang,
                },
            )?;
            let pinned = Vec::from_iter(
                change
                    .steps()
                    .map(|(path, _)| path.trim_end_matches(".meta.yaml").to_owned()),
            );
            saving.save(workspace, change, || {
                pinned.iter().for_each(|path| {
                    console::status(if visibility { "Restricted" } else { "Pinned" }, path)
                });
                if pinned.is_empty() {
                    console::status("Unchanged", "translations: none of them needed this");
                }
            })
        }
    }
}

fn rows<'a>(catalog: &'a Catalog, only: Option<&Language>) -> Vec<Row<'a>> {
    let row = |document: &'a Document, language| {
        let state = document
            .status_in(language)
            .filter(|it| *it != TranslationStatus::Original)?;
        Some(Row {
            name: &document.name,
            language,
            state,
            source: document.original.path(),
            path: document.text_in(language).map(|text| &**text.path()),
        })
    };
    let languages = catalog.settings.languages.iter();
    let languages = languages.filter(|language| only.is_none_or(|only| only == *language));
    let of_documents = catalog
        .documents_and_skills()
        .flat_map(|document| languages.clone().filter_map(|it| row(document, it)));
    let of_agents = catalog.agents.iter().flat_map(|agent| {
        languages.clone().filter_map(|language| {
            let state = agent
                .status_in(language)
                .filter(|it| *it != TranslationStatus::Original)?;
            let path = (state != TranslationStatus::Missing).then_some(&*agent.path);
            Some(Row {
                name: &agent.id,
                language,
                state,
                source: &agent.path,
                path,
            })
        })
    });
    of_documents.chain(of_agents).collect()
}

fn status(rows: &[Row]) -> Result<(), Failure> {
    use TranslationStatus::{Current, Missing, Stale, Unpinned};
    let (mut table, mut counts) = (Table::new([Align::Left; 3]), Vec::new());
    for state in [Stale, Unpinned, Missing, Current] {
        let rows = rows.iter().filter(|row| row.state == state);
        counts.push(format!("{} {state}", grouped(rows.clone().count())));
        for row in rows.filter(|_| state != Current) {
            table.row([
                format!("{state:8}"),
                row.language.to_string(),
                row.path.unwrap_or(row.source).to_owned(),
            ]);
        }
    }
    console::styled(table)?;
    console::status("Translations", counts.join(", "));
    Ok(())
}
