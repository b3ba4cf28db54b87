//! `katalog proposal list` and `show`.

use serde::Serialize;

use crate::author;
use crate::catalog::{Proposal, Verdict};
use crate::cli::console::Format;
use crate::cli::{Failure, Folder, console};
use crate::project::Agents;
use crate::review::{Report, render};
use crate::text::diff::readable;
use crate::text::numbers::counted;

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    proposal: &'a Proposal,
    /// Its file is gone or was edited, so it cannot be applied.
    outdated: bool,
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
    fn new(proposal: &'a Proposal) -> Self {
        Self {
            proposal,
            outdated: proposal.file.is_err(),
            path: &proposal.source.path,
        }
    }

    fn heading(&self) -> String {
        let Proposal {
            id,
            revision,
            file_name: file,
            language,
            ..
        } = self.proposal;
        let state = match self.proposal.verdict {
            _ if self.outdated => ", outdated",
            Some(Verdict::Passed) => ", evals passed",
            Some(_) => ", evals failed",
            None => "",
        };
        format!("{id}, revision {revision}: {file} ({language}){state}")
    }
}

pub(super) fn list(folder: &Folder, format: Format) -> Result<(), Failure> {
    let catalog = folder.compile_if_readable(Agents::None)?.catalog;
    let all: Vec<_> = catalog
        .proposals
        .iter()
        .map(|proposal| Summary::new(proposal))
        .collect();
    if let Format::Json = format {
        return console::json(&serde_json::json!({ "proposals": all }));
    }
    let entry = |summary: &Summary| {
        let why = summary
            .proposal
            .rationale
            .lines()
            .next()
            .unwrap_or_default();
        readable(&format!("{}\n  {why}\n", summary.heading()))
    };
    console::data(all.iter().map(entry).collect::<String>())?;
    console::status("Listed", counted(all.len(), "proposal"));
    Ok(())
}

pub(super) fn show(folder: &Folder, id: &str, format: Format) -> Result<(), Failure> {
    let now = folder.compile_if_readable(Agents::None)?;
    let proposal = author::find_proposal(&now, id)?;
    let waiting = author::file_of(proposal, &now.catalog);
    let impact = waiting.is_ok().then(|| now.review(proposal, None));
    let summary = Summary::new(proposal);
    if let Format::Json = format {
        return console::json(&Details {
            summary,
            text: proposal.body(),
            impact,
        });
    }

    let mut head = format!("{}\n\n{}\n\n", summary.heading(), proposal.rationale);
    if !proposal.runs.is_empty() {
        head += &format!("Runs: {}\n\n", proposal.runs.join(", "));
    }
    let rest = impact
        .as_ref()
        .map_or_else(|| readable(proposal.body()) + "\n", render::human);
    console::styled(readable(&head) + &rest)?;
    console::message(match waiting {
        Ok(_) => format!(
            "\nTo accept it: katalog proposal apply {} --revision {}",
            proposal.id, proposal.revision
        ),
        Err(outdated) => format!("\n{outdated}: {}", outdated.hint()),
    });
    Ok(())
}
