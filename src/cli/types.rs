//! `katalog types`.

use super::{Failure, Folder, console};
use crate::catalog::AgentOrigin;
use crate::project::{Agents, Options};
use crate::types::{self, Target};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The language of the program that runs the agents
    #[arg(long, value_enum)]
    target: Target,
    /// The types of what this environment ships
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let project = folder.compile_with(Options::for_errors(Agents::All))?;
    let environment = args.env.as_deref();
    console::errors(&project.errors_that_stop(environment))?;
    project.require_environment(environment)?;
    let mut bundles = project.environment(environment).live();
    bundles.retain(|it| it.agent.origin == AgentOrigin::Manifest);
    console::data(types::source(&bundles, args.target))
}
