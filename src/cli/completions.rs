//! `katalog completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Failure, console};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    // The generator panics on a closed pipe, so it does not get standard output itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "katalog", &mut script);
    console::data(script)
}
