//! `katalog bind`.

use super::{Failure, Folder, console};
use crate::author::{Bound, Workspace};
use crate::catalog::Mode;
use crate::diagnostic::{self, Diagnostic};
use crate::project::Agents;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The context file's name
    file: String,
    /// The agent's id
    agent: String,
    /// How the file reaches the model [default: the file's own mode]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Mode>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let bound = Workspace::open(&root)?.bind(&args.file, &args.agent, args.mode)?;
    announce(&folder, &[bound])
}

/// Says what was bound, and what now needs attention there, such as a budget or a description.
pub(super) fn announce(folder: &Folder, bindings: &[Bound]) -> Result<(), Failure> {
    let mut found = Vec::new();
    for bound in bindings {
        let Bound {
            file, agent, mode, ..
        } = bound;
        if !bound.is_new {
            console::status(
                "Unchanged",
                format!("`{agent}` has `{file}` as {mode} already"),
            );
            continue;
        }
        console::status("Bound", format!("`{file}` to `{agent}` as {mode}"));
        let project = folder.compile(Agents::Only(agent.clone()))?;
        let manifest = project.catalog.find_agent(agent).map(|agent| &agent.path);
        let is_related = |found: &&Diagnostic| {
            found
                .path()
                .is_some_and(|at| Some(at) == manifest || *at == bound.path)
        };
        found.extend(project.diagnostics.iter().filter(is_related).cloned());
    }
    diagnostic::tidy(&mut found);
    console::report(&found)
}
