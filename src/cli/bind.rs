//! `katalog bind`.

use std::path::Path;

use clap::ValueEnum;

use super::{Failure, Project, console};
use crate::author::{Bound, Workspace};
use crate::catalog;
use crate::compile::{self, Compilation};
use crate::diagnostic;
use crate::tokens::Counter;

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

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let root = project.root()?;
    let bound = Workspace::open(&root)?.bind(&args.file, &args.agent, args.mode.map(Into::into))?;
    announce(&root, &[bound])
}

/// Says what was bound, and what now needs attention there, such as a budget or a description.
pub(super) fn announce(root: &Path, bindings: &[Bound]) -> Result<(), Failure> {
    let mut found = Vec::new();
    for Bound {
        file,
        path,
        agent,
        mode,
        is_new,
    } in bindings
    {
        let mode = mode.as_str();
        if !is_new {
            console::status(
                "Unchanged",
                format!("`{agent}` has `{file}` as {mode} already"),
            );
            continue;
        }
        console::status("Bound", format!("`{file}` to `{agent}` as {mode}"));
        let loaded = compile::load(root);
        if let Some(agent) = loaded.catalog.find_agent(agent).cloned() {
            let all = Compilation::for_agent(loaded, &agent, Counter::default()).diagnostics;
            found.extend(all.into_iter().filter(|found| {
                found
                    .path()
                    .is_some_and(|at| at == agent.path || at == path)
            }));
        }
    }
    diagnostic::tidy(&mut found);
    console::report(&found)
}
