//! `katalog new`.

use super::{Failure, Folder, bind, console};
use crate::author::{NewAgent, NewFile, Workspace};
use crate::catalog::Mode;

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
}

pub(super) fn run(command: Command, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let mut workspace = Workspace::open(&root)?;
    let created = |path: &str| console::status("Created", folder.shown(&root).join(path).display());
    match command {
        Command::Context {
            name,
            agents,
            mode,
            about: About { description, owner },
        } => {
            let new = NewFile {
                name,
                description,
                owner,
                agents,
            };
            let path = workspace.add_file(&new)?;
            created(&path);
            let bindings = new
                .agents
                .iter()
                .map(|agent| workspace.bind(&path, agent, mode));
            bind::announce(&folder, &bindings.collect::<Result<Vec<_>, _>>()?)
        }
        Command::Agent {
            name: id,
            model,
            about: About { description, owner },
        } => {
            created(&workspace.add_agent(&NewAgent {
                id,
                description,
                owner,
                model,
            })?);
            Ok(())
        }
    }
}
