//! `katalog bind`.

use clap::ValueEnum;

use super::{Failure, Folder, console};
use crate::author::{Bound, Workspace};
use crate::catalog;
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

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum Mode {
    /// In the prompt, on every turn
    Inject,
    /// Read through a tool, when the model asks for it
    Link,
    /// Listed, but not delivered
    Off,
}

impl From<Mode> for catalog::Mode {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Inject => Self::Inject,
            Mode::Link => Self::Link,
            Mode::Off => Self::Off,
        }
    }
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let bound = Workspace::open(&root)?.bind(&args.file, &args.agent, args.mode.map(Into::into))?;
    announce(&folder, &[bound])
}

/// Says what was bound, and what now needs attention there, such as a budget or a description.
pub(super) fn announce(folder: &Folder, bindings: &[Bound]) -> Result<(), Failure> {
    let mut found = Vec::new();
    for Bound {
        file,
        path,
        agent,
        mode,
        is_new,
    } in bindings
    {
        if !is_new {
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
                .is_some_and(|at| Some(at) == manifest || at == path)
        };
        found.extend(project.diagnostics.iter().filter(is_related).cloned());
    }
    diagnostic::tidy(&mut found);
    console::report(&found)
}
