//! `katalog proposal list` and `show`.

use clap::ValueEnum;
use serde::Serialize;

use crate::author;
use crate::catalog::{Catalog, FileIndex, Verdict};
use crate::cli::{Failure, Project, console};
use crate::compile::Compilation;
use crate::language::Language;
use crate::load::{self, StoredProposal};
use crate::numbers::counted;
use crate::review::{self, Report, Scope, Side, readable, render};

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Human,
    /// For programs
    Json,
}

#[derive(Serialize)]
struct Summary<'a> {
    id: &'a str,
    revision: usize,
    file: &'a str,
    language: &'a Language,
    /// Its file is gone or was edited, so it cannot be applied.
    outdated: bool,
    verdict: Option<Verdict>,
    rationale: &'a str,
    runs: &'a [String],
    base: &'a str,
    path: &'a str,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    text: &'a str,
    /// Absent if it is outdated.
    impact: Option<Report>,
}

impl<'a> Summary<'a> {
    fn new(stored: &'a StoredProposal, catalog: &Catalog, names: &FileIndex) -> Self {
        Self {
            id: &stored.id,
            revision: stored.revision,
            file: &stored.file.value,
            language: &stored.language,
            outdated: stored.resolve(catalog, names).is_err(),
            verdict: stored.verdict,
            rationale: &stored.rationale,
            runs: &stored.runs,
            base: &stored.base.value,
            path: &stored.source.path,
        }
    }

    fn heading(&self) -> String {
        let Self {
            id,
            revision,
            file,
            language,
            ..
        } = self;
        let state = match self.verdict {
            _ if self.outdated => ", outdated",
            Some(Verdict::Passed) => ", evals passed",
            Some(_) => ", evals failed",
            None => "",
        };
        format!("{id}, revision {revision}: {file} ({language}){state}")
    }
}

pub(super) fn list(project: &Project, format: Format) -> Result<(), Failure> {
    let catalog = project.load_if_readable()?.catalog;
    let names = FileIndex::new(&catalog.files);
    let stored = load::stored_proposals(&project.root()?);
    let all: Vec<_> = stored
        .iter()
        .map(|stored| Summary::new(stored, &catalog, &names))
        .collect();
    if let Format::Json = format {
        return console::json(&serde_json::json!({ "proposals": all }));
    }
    let entry = |summary: &Summary| {
        let why = summary.rationale.lines().next().unwrap_or_default();
        readable(&format!("{}\n  {why}\n", summary.heading()))
    };
    console::data(all.iter().map(entry).collect::<String>())?;
    console::status("Listed", counted(all.len(), "proposal"));
    Ok(())
}

pub(super) fn show(project: &Project, id: &str, format: Format) -> Result<(), Failure> {
    let now = project.compile_if_readable()?;
    let stored = author::find_proposal(&project.root()?, id)?;
    let waiting = author::waiting(&stored, &now.catalog);
    let impact = waiting.as_ref().ok().map(|proposal| {
        let after = Compilation::with_proposal(&now.catalog, proposal, now.counter.successor());
        review::compare(
            Side::Project(now.snapshot()),
            after.snapshot(),
            Scope::EVERYTHING,
        )
    });
    let summary = Summary::new(&stored, &now.catalog, &FileIndex::new(&now.catalog.files));
    if let Format::Json = format {
        return console::json(&Details {
            summary,
            text: stored.body(),
            impact,
        });
    }

    let mut head = format!("{}\n\n{}\n\n", summary.heading(), stored.rationale);
    if !stored.runs.is_empty() {
        head += &format!("Runs: {}\n\n", stored.runs.join(", "));
    }
    let rest = impact
        .as_ref()
        .map_or_else(|| readable(stored.body()) + "\n", render::human);
    console::styled(readable(&head) + &rest)?;
    console::message(match waiting {
        Ok(_) => format!(
            "\nTo accept it: katalog proposal apply {} --revision {}",
            stored.id, stored.revision
        ),
        Err(outdated) => format!("\n{outdated}: {}", outdated.hint()),
    });
    Ok(())
}
