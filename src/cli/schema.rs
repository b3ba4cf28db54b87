//! `katalog schema`.

use clap::ValueEnum;

use super::{Failure, console};
use crate::schema;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[arg(value_enum)]
    file: File,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum File {
    /// katalog.yaml
    Settings,
    /// A manifest in agents/
    Agent,
    /// bundle.json
    Bundle,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    console::json(&match args.file {
        File::Settings => schema::settings(),
        File::Agent => schema::agent(),
        File::Bundle => schema::bundle(),
    })
}
