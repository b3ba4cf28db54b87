//! `katalog export`.

use super::{Failure, Folder, console};
use crate::author;
use crate::bundle::PartKind;
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::export::{self, Plan};
use crate::files::{Files, StoredJson};
use crate::project::{Agents, Options, Project};
use crate::text::numbers::counted;
use crate::text::table::{Align, Table};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Fail if the tools' files are not what an export would leave; write nothing
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let files = Files::on_disk(&root);

    let mut project = Project::compile(&files, Options::of(Agents::None));
    let plan = Plan::new(&project.catalog, &files);
    let exported = project
        .catalog
        .settings
        .export
        .as_ref()
        .and_then(|it| project.catalog.find_agent(&it.agent.value))
        .map(|it| it.path.clone());
    let is_lost_rule = |it: &Diagnostic| {
        it.code == Code::EmptyPattern
            && it.level >= Level::Warning
            && it.path() == exported.as_ref()
    };
    // A package that is not there explains every name that is missing.
    let is_unpulled = project
        .diagnostics
        .iter()
        .any(|it| it.code == Code::InvalidPackage && it.is_error());
    project.diagnostics.retain(|it| {
        if is_unpulled {
            it.code == Code::InvalidPackage
        } else {
            it.is_error()
                || (it.code == Code::BrokenLink
                    && it.path().is_some_and(|path| plan.has_source(path)))
                || is_lost_rule(it)
        }
    });
    for found in &mut project.diagnostics {
        // A slip in a pattern would take rules out of every tool.
        found.level = if found.code == Code::EmptyPattern {
            Level::Error
        } else {
            found.level
        };
    }
    console::report(&project.diagnostics)?;
    project.diagnostics.clear();
    project.add_diagnostics(plan.diagnostics.clone());
    console::report(&project.diagnostics)?;
    if project.catalog.settings.export.is_none()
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
        return check(&plan, &files);
    }
    match author::write_export(&root, &plan)? {
        [0, 0] => console::status("Unchanged", "as the tools' files are current"),
        [written, 0] => console::status(
            "Exported",
            format!("{}; commit them", counted(written, "file")),
        ),
        [written, removed] => console::status(
            "Exported",
            format!(
                "{} and removed {removed}; commit that",
                counted(written, "file")
            ),
        ),
    }
    if plan.tools.is_empty() {
        return Ok(());
    }
    summarise(
        &plan,
        &Project::of_tools(&Files::on_disk(&root), &plan.tools),
    )
}

fn check(plan: &Plan, files: &Files) -> Result<(), Failure> {
    let drifted = export::changes(plan, files).map_or_else(
        |refused| refused,
        |changes| {
            let drift = changes.into_iter().map(|change| {
                let message = match (&change.content, files.file(&change.path)) {
                    (None, _) => "this is no longer exported",
                    (Some(_), None) => "this has not been exported",
                    (Some(_), Some(_)) => "this is not what its sources give",
                };
                Diagnostic::new(Code::InvalidExport, message)
                    .at(Location::file(change.path))
                    .hint("run `katalog export`")
            });
            drift.collect()
        },
    );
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
    for bundle in read.bundles.iter() {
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
