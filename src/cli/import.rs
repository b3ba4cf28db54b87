//! `katalog import`.

use std::path::PathBuf;

use super::{Failure, Folder, console};
use crate::author;
use crate::project::Agents;
use crate::text::numbers::counted;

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

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    let Command::Agenticos { inputs, owner } = command;
    let target = match folder.named() {
        Some(named) => named.to_owned(),
        None => folder.root()?,
    };
    let imported = author::import_agenticos(&inputs, &target, owner.as_deref())?;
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
    console::errors(&folder.compile(Agents::All)?.diagnostics)
}
