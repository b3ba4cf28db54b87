//! Arguments, printing and exit codes.

mod ask;
mod bind;
mod build;
mod bundle;
mod check;
mod codeowners;
mod completions;
mod console;
mod count;
mod diff;
mod eval;
mod export;
mod failure;
mod folder;
mod help;
mod import;
mod import_tools;
mod init;
mod log;
mod mcp;
mod moving;
mod new;
mod promote;
mod proposal;
mod pull;
mod saving;
mod schema;
mod serve;
mod tokens;
mod translations;
mod types;
mod usage;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::Failure;
use folder::Folder;
use saving::Saving;

/// Compiles context files and agent manifests into a catalogue site and prompt bundles.
#[derive(Debug, Parser)]
#[command(name = "katalog", version)]
struct Cli {
    /// The project's folder [default: the nearest with a katalog.yaml, or the current one]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Start a small project; overwrite nothing
    Init(init::Args),
    /// Write the site and the bundles
    Build(build::Args),
    /// Preview the site, reloading on each change
    Serve(serve::Args),
    /// Report all that is wrong; with --fix, mend what is safe to mend
    Check(check::Args),
    /// Print the bundle of one agent
    Bundle(bundle::Args),
    /// Show what each file and each agent costs
    Tokens(tokens::Args),
    /// Send each agent's prompt to its own provider to be counted, and keep the answers
    Count(count::Args),
    /// Print the agents' ids, variables, tools and answers as types for Python or TypeScript
    Types(types::Args),
    /// Serve an agent's prompt and linked files over MCP, on standard input and output
    Mcp(mcp::Args),
    /// Show what has changed for whom since a git revision or an earlier build
    Diff(diff::Args),
    /// Ask an agent a question, on its own model
    Ask(ask::Args),
    /// Sum up what the agents did in production, from OpenTelemetry's traces
    Usage(usage::Args),
    /// Run the agents' evals on today's bundles
    Eval(eval::Args),
    /// Run the evals, then release agents or one file to an environment
    Promote(promote::Args),
    /// Take agents out of an environment that has releases
    Withdraw(promote::WithdrawArgs),
    /// List the commits that changed what an agent or a file ships, or look up a digest
    Log(log::Args),
    /// Copy the packages that katalog.yaml names into the project
    Pull(pull::Args),
    /// Write an agent as the files that each coding tool reads
    Export(export::Args),
    /// Turn each file's owner into review rules for GitHub or GitLab
    Codeowners(codeowners::Args),
    /// Propose a new text for a file, test it, and decide on it
    #[command(subcommand)]
    Proposal(proposal::Command),
    /// Add a context file or an agent
    #[command(subcommand)]
    New(new::Command),
    /// Bind a context file to an agent, keeping the manifest's comments and layout
    Bind(bind::Args),
    /// Move or rename something, and have every reference follow
    Mv(moving::MoveArgs),
    /// Delete something, with its translations and its bindings
    Rm(moving::RemoveArgs),
    /// List translations, or pin them to their sources
    #[command(subcommand)]
    Translations(translations::Command),
    /// Turn another system's agents, or the coding tools' files, into a project
    #[command(subcommand)]
    Import(import::Command),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print the JSON Schema of katalog.yaml, of a manifest or of bundle.json
    Schema(schema::Args),
}

pub fn run() -> ExitCode {
    let cli = Cli::from_arg_matches(&help::grouped(Cli::command()).get_matches())
        .unwrap_or_else(|error| error.exit());
    let folder = Folder(cli.project);
    let result = match cli.command {
        Command::Init(args) => init::run(args, folder),
        Command::Build(args) => build::run(args, folder),
        Command::Serve(args) => serve::run(args, folder),
        Command::Check(args) => check::run(args, folder),
        Command::Bundle(args) => bundle::run(args, folder),
        Command::Tokens(args) => tokens::run(args, folder),
        Command::Count(args) => count::run(args, folder),
        Command::Types(args) => types::run(args, folder),
        Command::Mcp(args) => mcp::run(args, folder),
        Command::Diff(args) => diff::run(args, folder),
        Command::Ask(args) => ask::run(args, folder),
        Command::Usage(args) => usage::run(args, folder),
        Command::Eval(args) => eval::run(args, folder),
        Command::Promote(args) => promote::run(args, folder),
        Command::Withdraw(args) => promote::withdraw(args, folder),
        Command::Mv(args) => moving::rename(args, folder),
        Command::Rm(args) => moving::remove(args, folder),
        Command::Pull(args) => pull::run(args, folder),
        Command::Export(args) => export::run(args, folder),
        Command::Codeowners(args) => codeowners::run(args, folder),
        Command::Log(args) => log::run(args, folder),
        Command::Proposal(command) => proposal::run(command, folder),
        Command::New(command) => new::run(command, folder),
        Command::Bind(args) => bind::run(args, folder),
        Command::Translations(command) => translations::run(command, folder),
        Command::Import(command) => import::run(command, folder),
        Command::Completions(args) => completions::run(args),
        Command::Schema(args) => schema::run(args),
    };
    result.map_or_else(console::exit, |()| ExitCode::SUCCESS)
}
