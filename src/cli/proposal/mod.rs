//! `katalog proposal`.

mod check;
mod read;

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Failure, Folder, console};
use crate::author::{Draft, Workspace};
use crate::diagnostic::Code;
use crate::language::Language;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Propose a new text for a context file, or revise the proposal that waits for it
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
}

#[derive(Debug, clap::Args)]
pub(super) struct Decision {
    /// The proposal's id
    id: String,
    /// The revision that you read; if there is a newer one, nothing happens
    #[arg(long, value_name = "N")]
    revision: usize,
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    match command {
        Command::New(args) => propose(args, &folder.root()?),
        Command::List { format } => read::list(&folder, format),
        Command::Show { id, format } => read::show(&folder, &id, format),
        Command::Check(args) => check::run(&args, &folder),
        Command::Apply { decision, force } => apply(&decision, force, &folder.root()?),
        Command::Discard(Decision { id, revision }) => {
            let workspace = Workspace::open(&folder.root()?)?;
            let gone = workspace.discard(&id, revision)?;
            console::status("Discarded", format!("revision {revision} of `{}`", gone.id));
            Ok(())
        }
    }
}

fn propose(args: New, root: &Path) -> Result<(), Failure> {
    let draft = Draft {
        file: args.file,
        language: args.lang,
        text: read_text(&args.from)?,
        rationale: args.rationale,
        runs: args.runs,
        base: None,
    };
    let proposed = Workspace::open(root)?.propose(&draft, None)?;
    console::status(
        "Proposed",
        format!("revision {} in {}", proposed.revision, proposed.path),
    );
    console::data(proposed.id + "\n")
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

fn apply(Decision { id, revision }: &Decision, force: bool, root: &Path) -> Result<(), Failure> {
    let workspace = Workspace::open(root)?;
    let (proposal, file, mut after) = workspace.apply(id, *revision, force)?;
    let path = file.shown(&proposal.language).path();
    console::status(
        "Applied",
        format!("revision {revision} of `{}` to {path}", proposal.id),
    );
    after.diagnostics.retain(|found| {
        found.code == Code::StaleTranslation
            && file
                .texts()
                .flat_map(|text| text.sources())
                .any(|source| found.path() == Some(&source.path))
    });
    console::report(&after.diagnostics)
}
