//! `katalog import`.

use std::path::PathBuf;

use super::{Failure, Folder, Saving, console};
use crate::author;
use crate::diagnostic::Kind;
use crate::project::{Agents, Options};
use crate::text::numbers::counted;
use strum::VariantArray;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// From the guides, rules, skills, commands and subagents of this repository's coding tools
    Tools {
        #[command(flatten)]
        saving: Saving,
    },
    /// From exported agents and the saved answers of the context API
    Agenticos {
        /// YAML and JSON files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        inputs: Vec<PathBuf>,
        /// The team that owns every file and agent [default: the id of each file's owner]
        #[arg(long, value_name = "TEAM", value_parser = clap::builder::NonEmptyStringValueParser::new())]
        owner: Option<String>,
        /// Write the files even if the project then has errors
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        saving: Saving,
    },
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    match command {
        Command::Tools { saving } => super::import_tools::run(saving, folder),
        Command::Agenticos {
            inputs,
            owner,
            force,
            saving,
        } => agenticos(&inputs, owner.as_deref(), force, saving, folder),
    }
}

fn agenticos(
    inputs: &[PathBuf],
    owner: Option<&str>,
    force: bool,
    saving: Saving,
    folder: Folder,
) -> Result<(), Failure> {
    let target = match folder.named() {
        Some(named) => named.to_owned(),
        None => folder.root()?,
    };
    let (workspace, _stand_in) = saving.start_in(&target, Options::for_errors(Agents::All))?;
    let (change, imported) = author::import_agenticos(workspace.project(), inputs, owner)?;
    // One at a time, so that none is summed up: no later command could list them.
    imported.losses.chunks(1).for_each(console::diagnostics);
    let summary = format!(
        "{} and {} ({} written){}",
        counted(imported.files, "context file"),
        counted(imported.agents, "agent"),
        counted(imported.written, "file"),
        console::tally(&imported.losses),
    );
    let saved = saving.save_despite(
        workspace,
        change,
        if force { Kind::VARIANTS } else { &[] },
        |_| {
            console::status("Imported", summary);
            Ok(())
        },
    );
    saved.map_err(|failure| {
        failure.or_forced("to import it all the same and mend it here, pass `--force`")
    })
}
