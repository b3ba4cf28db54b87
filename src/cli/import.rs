//! `katalog import`.

use std::path::PathBuf;

use super::{Failure, Project, console};
use crate::author;
use crate::compile::compile;
use crate::numbers::counted;
use crate::tokens::Counter;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// From exported agents and the saved answers of the context API
    Agenticos {
        /// YAML and JSON files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        inputs: Vec<PathBuf>,
        /// The team that owns every file and agent [default: the id of each file's owner]
        #[arg(long, value_name = "TEAM", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        owner: Option<String>,
    },
}

pub(super) fn run(command: Command, project: Project) -> Result<(), Failure> {
    let Command::Agenticos { inputs, owner } = command;
    let folder = match project.named() {
        Some(named) => named.to_owned(),
        None => project.root()?,
    };
    let imported = author::import_agenticos(&inputs, &folder, owner.as_deref())?;
    // One at a time, so that none is summed up: no later command could list them.
    imported.losses.chunks(1).for_each(console::diagnostics);
    let summary = format!(
        "{} and {} ({} written){}",
        counted(imported.files, "context file"),
        counted(imported.agents, "agent"),
        counted(imported.written, "file"),
        console::tally(&imported.losses),
    );
    console::status("Imported", summary);

    // A credential in a text, say, is better heard of now than after the commit.
    let mut found = compile(&project.root()?, Counter::default()).diagnostics;
    found.retain(|found| found.is_error());
    console::report(&found)
}
