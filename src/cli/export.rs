//! `katalog export`.

use super::{Failure, Folder, Saving, console};
use crate::author::Workspace;
use crate::bundle::PartKind;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::error::Error;
use crate::export::{self, Plan};
use crate::files::{Files, StoredJson};
use crate::project::{Agents, Findings, Options, Project};
use crate::text::numbers::counted;
use crate::text::table::{Align, Table};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Fail if the tools' files are not what an export would leave; write nothing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let options = Options {
        findings: Findings::ErrorsAnd(&[Code::BrokenLink, Code::IgnoredFile]),
        ..Options::of(Agents::None)
    };
    let workspace = Workspace::in_any_folder(&folder.root()?, options)?;
    let Project {
        files,
        catalog,
        diagnostics,
        ..
    } = workspace.project();
    let plan = Plan::new(catalog, files);
    console::report(&plan.findings_among(diagnostics, catalog))?;
    let mut own = plan.diagnostics.clone();
    crate::checks::set_levels(catalog, &mut own);
    crate::diagnostic::tidy(&mut own);
    console::report(&own)?;
    if catalog.settings.export.is_none()
        && files
            .file(crate::coding_tools::exported::Record::FILE)
            .is_none()
    {
        return Err(Failure::usage(
            "katalog.yaml does not say what to export",
            "add `export: {agent: coding, tools: [claude-code, codex]}`",
        ));
    }
    if args.check {
        return check(&plan, files);
    }
    let change = export::change(&plan, files).map_err(Error::Invalid)?;
    let written = change
        .steps()
        .filter(|(_, step)| step.after.is_some())
        .count();
    let (verb, summary) = match (written, change.steps().count() - written) {
        (0, 0) => ("Unchanged", "as the tools' files are current".to_owned()),
        (written, 0) => (
            "Exported",
            format!("{}; commit them", counted(written, "file")),
        ),
        (written, removed) => (
            "Exported",
            format!(
                "{} and removed {removed}; commit that",
                counted(written, "file")
            ),
        ),
    };
    args.saving.save_despite(workspace, change, &[], |after| {
        console::status(verb, summary);
        if plan.tools.is_empty() {
            Ok(())
        } else {
            summarise(&plan, &Project::of_tools(&after.files, &plan.tools))
        }
    })
}

fn check(plan: &Plan, files: &Files) -> Result<(), Failure> {
    let change = export::change(plan, files).map_err(Error::Invalid)?;
    let drifted = Vec::from_iter(export::drift(&change).map(|(path, step)| {
        let message = match (&step.before, &step.after) {
            (_, None) => "this is no longer exported",
            (None, Some(_)) => "this has not been exported",
            (Some(_), Some(_)) => "this is not what its sources give",
        };
        Diagnostic::new(Code::InvalidExport, message)
            .at(Location::file(path))
            .hint("run `katalog export`")
    }));
    console::errors(&drifted)?;
    console::status("Checked", "that the tools' files are current");
    Ok(())
}

/// The figures are read back from the files, so they hold what people have written there too.
fn summarise(plan: &Plan, read: &Project) -> Result<(), Failure> {
    let concerns_export = |it: &&Diagnostic| {
        matches!(
            it.code,
            Code::LoadedTwice | Code::ToolLimit | Code::IgnoredFile
        ) && it.path().is_some_and(crate::coding_tools::is_input)
    };
    console::report(&Vec::from_iter(
        read.diagnostics.iter().filter(concerns_export).cloned(),
    ))?;
    let mut table = Table::new([Align::Left, Align::Right, Align::Left]);
    table.heading(["Tool", "Tokens at the start", ""]);
    for bundle in read
        .environment(None)
        .deployments
        .iter()
        .filter_map(|it| it.source.as_ref())
    {
        let Some(tool) = bundle.agent.origin.tool() else {
            continue;
        };
        let tokenizer = bundle.agent.tokenizer(&read.catalog.settings);
        let repeats = bundle
            .cost
            .every_turn
            .iter()
            .filter(|it| it.kind == PartKind::Repeats)
            .map(|it| format!("{} for text that it sends twice", it.tokens));
        let overlaps = plan.overlaps.iter().filter(|it| it.tools.contains(&tool));
        let overlaps = overlaps.map(|it| {
            format!(
                "{} for {}",
                tokenizer.measure(&it.text, &bundle.language, &read.counter),
                it.what
            )
        });
        table.row([
            tool.name().to_owned(),
            bundle.cost.turn().to_string(),
            Vec::from_iter(repeats.chain(overlaps)).join("; "),
        ]);
    }
    console::styled(table.to_string())
}
