//! `katalog new`.

use super::{Failure, Folder, Saving, bind, console};
use crate::author::{self, NewAgent, NewFile};
use crate::catalog::Mode;
use crate::project::Options;

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Add a file to context/
    Context {
        /// Such as `policies/returns`; with an extension for anything but Markdown
        name: String,
        /// Bind it to this agent at once; may be repeated
        #[arg(long = "agent", value_name = "AGENT")]
        agents: Vec<String>,
        /// How it reaches those agents [default: inject]
        #[arg(long, value_enum, ignore_case = true, requires = "agents")]
        mode: Option<Mode>,
        #[command(flatten)]
        about: About,
    },
    /// Add a manifest to agents/
    Agent {
        /// Its id, such as `support`
        name: String,
        /// The model that it runs on
        #[arg(long)]
        model: Option<String>,
        #[command(flatten)]
        about: About,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct About {
    /// What it is for
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The team that answers for it
    #[arg(long, value_name = "TEAM")]
    owner: Option<String>,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    let (shown, mut workspace) = (
        folder.shown(&folder.root()?),
        folder.edit(Options::default())?,
    );
    let created = |path: &str| console::status("Created", shown.join(path).display());
    match command {
        Command::Context {
            name,
            agents,
            mode,
            about:
                About {
                    description,
                    owner,
                    saving,
                },
        } => {
            let (mut change, path) = author::add_file(
                workspace.project(),
                &NewFile {
                    name,
                    description,
                    owner,
                },
            )?;
            let mut bindings = Vec::new();
            for agent in agents {
                workspace.stage(change);
                let bound;
                (change, bound) = author::bind(workspace.project(), &path, &agent, mode)?;
                bindings.push(bound);
            }
            saving.save(workspace, change, || {
                created(&path);
                bindings.iter().for_each(bind::announce);
            })
        }
        Command::Agent {
            name: id,
            model,
            about:
                About {
                    description,
                    owner,
                    saving,
                },
        } => {
            let (change, path) = author::add_agent(
                workspace.project(),
                &NewAgent {
                    id,
                    description,
                    owner,
                    model,
                },
            )?;
            saving.save(workspace, change, || created(&path))
        }
    }
}
