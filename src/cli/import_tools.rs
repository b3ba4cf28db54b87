//! `katalog import tools`.

use std::collections::BTreeMap;

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Imported, Listing, Workspace};
use crate::diagnostic::Code;
use crate::files::Change;
use crate::llm::Tokens;
use crate::order::{IntoMap, IntoSet};
use crate::project::{Agents, Options, Project};
use crate::text::credentials::mask;
use crate::text::diff::{self, LineKind};
use crate::text::numbers::counted;
use crate::text::table::{Align, Table};
use crate::{checks, diagnostic};

/// Of two copies that have drifted, so many changed lines are shown.
const MOST_LINES: usize = 6;

pub(super) fn run(saving: Saving, folder: Folder) -> Result<(), Failure> {
    let mut workspace =
        Workspace::in_any_folder(&folder.root()?, Options::for_errors(Agents::None))?;
    let (change, imported) = author::import_tools(workspace.project())?;
    let Some(after) = &imported.after else {
        console::status("Unchanged", "as the tools have no file that could move");
        return console::styled(remarks(&imported));
    };
    // The import has refused new errors itself, and each warning has only moved with its text.
    workspace.stage(change);
    workspace.accept_findings();
    saving.save(workspace, Change::default(), || {
        console::status(
            "Imported",
            format!("{}; commit all of it", summary(&imported)),
        )
    })?;
    let mut found = imported.findings.clone();
    found.extend(
        after
            .diagnostics
            .iter()
            .filter(|it| it.code == Code::LoadedTwice)
            .cloned(),
    );
    found.extend(checks::ignored_by_git(&after.files));
    diagnostic::tidy(&mut found);
    console::diagnostics(&found);
    let report = format!("{}{}", costs(&imported.before, after), remarks(&imported));
    if saving.dry_run {
        // Standard output holds the diff alone.
        console::message(report.trim_end());
        return Ok(());
    }
    console::styled(report)
}

fn summary(imported: &Imported) -> String {
    let kinds = imported.sources.iter().map(|(listing, count)| {
        counted(
            *count,
            match listing {
                Listing::Context => "context file",
                Listing::Skills => "skill",
                Listing::Subagents => "subagent",
            },
        )
    });
    let merged = (imported.merged > 0)
        .then(|| format!("with {} merged", counted(imported.merged, "duplicate")));
    Vec::from_iter(kinds.chain(merged)).join(", ")
}

fn costs(before: &Project, after: &Project) -> Table {
    let [before, after] = [before, after].map(|project| {
        let bundles = project
            .environment(None)
            .deployments
            .iter()
            .filter_map(|it| it.source.as_ref());
        bundles
            .filter_map(|it| Some((it.agent.origin.tool()?, it.cost.turn())))
            .into_map()
    });
    let mut table = Table::new([Align::Left, Align::Right, Align::Right]);
    table.heading(["Tokens at the start", "Before", "After"]);
    for tool in before.keys().chain(after.keys()).into_set() {
        let [before, after] =
            [&before, &after].map(|all| all.get(tool).map_or("0".to_owned(), Tokens::to_string));
        table.row([tool.name().to_owned(), before, after]);
    }
    table
}

fn remarks(imported: &Imported) -> String {
    let (remarks, mut lines) = (&imported.remarks, Vec::new());
    if imported.kept_apart > 0 {
        let count = counted(imported.kept_apart, "source");
        lines.push(format!("\n`coding_tools` keeps {count} to the tools that had the text. Delete that key to give one to all."));
    }
    lines.extend(
        (!remarks.widened.is_empty())
            .then(|| "\nCopies had different scopes, and their source has the widest:".to_owned()),
    );
    lines.extend(remarks.widened.iter().map(|path| format!("  {path}")));
    lines.extend(
        (!remarks.drifted.is_empty())
            .then(|| "\nThese copies have drifted apart, and both were kept:".to_owned()),
    );
    for [(first, ours), (second, theirs)] in &remarks.drifted {
        lines.push(format!("  {first} and {second}"));
        let (ours, theirs) = (format!("{ours}\n"), format!("{theirs}\n"));
        let mut changed = diff::unified(&ours, &theirs, 0);
        changed.retain(|it| it.kind != LineKind::Hunk && !it.text.trim().is_empty());
        let changed = Vec::from_iter(
            changed
                .iter()
                .map(|it| format!("    {} {}", it.kind.sign(), mask(it.text.trim_end()))),
        );
        lines.extend(changed.iter().take(MOST_LINES).cloned());
        lines.extend((changed.len() > MOST_LINES).then(|| {
            format!(
                "    and {}",
                counted(changed.len() - MOST_LINES, "more line")
            )
        }));
    }
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    remarks
        .left
        .iter()
        .for_each(|(path, why)| by_reason.entry(why).or_default().push(path));
    lines.extend((!by_reason.is_empty()).then(|| "\nLeft in place:".to_owned()));
    for (why, paths) in by_reason {
        lines.extend(paths.iter().map(|path| format!("  {path}")));
        lines.push(format!("    {why}"));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
