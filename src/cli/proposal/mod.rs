//! `katalog proposal`.

mod check;
mod read;

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Draft};
use crate::language::Language;
use crate::project::{Agents, Options};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Propose a new text for a context file, or with --replaces, revise the proposal that waits
    /// for it
    New(New),
    /// List the proposals
    List {
        #[arg(long, value_enum, default_value_t)]
        format: console::Format,
    },
    /// Show a proposal with its diff, and what it would change for whom
    Show {
        /// The proposal's id, or the name of its file
        id: String,
        #[arg(long, value_enum, default_value_t)]
        format: console::Format,
    },
    /// Build the bundles as they would be, and run their agents' evals on them
    Check(check::Args),
    /// Write the proposed text into its file
    Apply {
        #[command(flatten)]
        decision: Decision,
        /// Apply it although its evals failed
        #[arg(long)]
        force: bool,
    },
    /// Delete a proposal
    Discard(Decision),
}

#[derive(Debug, clap::Args)]
pub(super) struct New {
    /// The context file's name
    file: String,
    /// The file that holds the whole new text; `-` for standard input
    #[arg(long, value_name = "PATH", default_value = "-")]
    from: PathBuf,
    /// Why the text should change
    #[arg(long, value_name = "TEXT")]
    rationale: String,
    /// The id or link of a run that shows the need; may be repeated
    #[arg(long = "run", value_name = "RUN")]
    runs: Vec<String>,
    /// Change this translation, not the source
    #[arg(long, value_name = "L")]
    lang: Option<Language>,
    /// Also change a translation, to the whole text in this file; may be repeated
    #[arg(long = "translation", value_name = "L=PATH", value_parser = super::bundle::assignment)]
    translations: Vec<(String, String)>,
    /// The revision of the waiting proposal that this one replaces
    #[arg(long, value_name = "N")]
    replaces: Option<usize>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Debug, clap::Args)]
pub(super) struct Decision {
    /// The proposal's id
    id: String,
    /// The revision that you read; if there is a newer one, nothing happens
    #[arg(long, value_name = "N")]
    revision: usize,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    match command {
        Command::New(args) => propose(args, &folder),
        Command::List { format } => read::list(&folder, format),
        Command::Show { id, format } => read::show(&folder, &id, format),
        Command::Check(args) => check::run(&args, &folder),
        Command::Apply { decision, force } => apply(&decision, force, &folder),
        Command::Discard(Decision {
            id,
            revision,
            saving,
        }) => {
            let workspace = folder.edit(Options::for_errors(Agents::None))?;
            let (change, gone) = author::discard(workspace.project(), &id, revision)?;
            let what = format!("revision {revision} of `{}`", gone.id);
            saving.save(workspace, change, || console::status("Discarded", what))
        }
    }
}

fn propose(args: New, folder: &Folder) -> Result<(), Failure> {
    let translation = |(tag, path): &(String, String)| {
        let language = tag
            .parse()
            .map_err(|why| Failure::usage(why, "write `--translation de=PATH`"))?;
        Ok((language, read_text(Path::new(path))?))
    };
    let draft = Draft {
        translations: args
            .translations
            .iter()
            .map(translation)
            .collect::<Result<_, Failure>>()?,
        file: args.file,
        language: args.lang,
        text: read_text(&args.from)?,
        rationale: args.rationale,
        runs: args.runs,
        base: None,
        replaces: args.replaces,
    };
    let workspace = folder.edit(Options::for_errors(Agents::None))?;
    let (change, proposed) = author::propose(workspace.project(), &draft, None)?;
    args.saving.save_despite(workspace, change, &[], |_| {
        console::status(
            "Proposed",
            format!("revision {} in {}", proposed.revision, proposed.path),
        );
        console::data(proposed.id + "\n")
    })
}

fn read_text(from: &Path) -> Result<String, Failure> {
    let text = match from == Path::new("-") {
        true if io::IsTerminal::is_terminal(&io::stdin()) => {
            let hint = "name its file with `--from`, or pipe it in";
            return Err(Failure::usage("the new text is missing", hint));
        }
        true => io::read_to_string(io::stdin()),
        false => fs::read_to_string(from),
    };
    text.map_err(|error| {
        let hint = match error.kind() {
            io::ErrorKind::InvalidData => "save it as UTF-8",
            _ => "",
        };
        Failure::usage(
            format!(
                "cannot read the new text from `{}`: {error}",
                from.display()
            ),
            hint,
        )
    })
}

fn apply(
    Decision {
        id,
        revision,
        saving,
    }: &Decision,
    force: bool,
    folder: &Folder,
) -> Result<(), Failure> {
    let workspace = folder.edit(Options::default())?;
    let (change, proposal, path) = author::apply(workspace.project(), id, *revision, force)?;
    let what = format!("revision {revision} of `{}` to {path}", proposal.id);
    saving.save(workspace, change, || console::status("Applied", what))
}
