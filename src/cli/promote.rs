//! `katalog promote` and `katalog withdraw`.

use super::eval::{self, Jobs};
use super::{Failure, Folder, Saving, console};
use crate::eval::Suite;
use crate::files::git::short;
use crate::name::shell_word;
use crate::project::{Agents, Options, Project};
use crate::promotion::{self, Promotion, Request, Source};
use crate::review::render;
use crate::text::diff::readable;
use crate::text::numbers::{counted, listed};

const COMMITS_SHOWN: usize = 5;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agents to release
    #[arg(value_name = "AGENT", required_unless_present_any = ["all", "files"])]
    agents: Vec<String>,
    /// Every published agent that runs in the environment
    #[arg(long, conflicts_with_all = ["agents", "files"])]
    all: bool,
    /// Ship only this context file, to every agent that has it there; may be repeated
    #[arg(long = "file", value_name = "NAME", conflicts_with_all = ["from", "at"])]
    files: Vec<String>,
    /// An environment with `releases: true`
    #[arg(long, value_name = "ENV")]
    to: String,
    /// Ship what this other environment has released, byte for byte
    #[arg(long, value_name = "ENV", conflicts_with = "at")]
    from: Option<String>,
    /// Restore the release of this git revision or day: a rollback, which runs no eval
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Leave this agent, or those that match this pattern, as they are; may be repeated
    #[arg(long, value_name = "AGENT")]
    without: Vec<String>,
    /// Ship edits that are not committed
    #[arg(long)]
    allow_dirty: bool,
    /// Ship a text whose translations have fallen behind
    #[arg(long)]
    allow_stale: bool,
    /// Release without running the evals; the release records that
    #[arg(long)]
    skip_evals: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Debug, clap::Args)]
pub(super) struct WithdrawArgs {
    /// The agents to take out
    #[arg(value_name = "AGENT", required = true)]
    agents: Vec<String>,
    /// An environment with `releases: true`
    #[arg(long, value_name = "ENV")]
    from: String,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let Args {
        agents,
        files,
        to,
        from,
        at,
        without,
        allow_dirty,
        allow_stale,
        skip_evals,
        jobs,
        saving,
        ..
    } = args;
    let of_sources = if files.is_empty() {
        Source::Sources
    } else {
        Source::Files(files)
    };
    let source = from
        .map(Source::Environment)
        .or(at.map(Source::Revision))
        .unwrap_or(of_sources);
    let request = Request {
        to,
        source,
        agents,
        without,
        allow_dirty,
        allow_stale,
        skip_evals,
    };
    // Evals may take long, so the project is locked only once they are through.
    let project = folder.compile_with(Options::for_errors(Agents::All))?;
    let (mut promotion, after) = Promotion::plan(&project, &request)?;
    announce(&promotion, &project, &after);
    let mut runs = Vec::new();
    if !skip_evals && !saving.dry_run && promotion.restored.is_none() && !promotion.due.is_empty() {
        let mut suites = [Suite::of_live(&after, &request.to)];
        suites[0].keep(|reached| {
            reached.iter().any(|it| {
                promotion
                    .due
                    .binary_search_by(|due| due.source.cmp(&it.agent.id))
                    .is_ok()
            })
        });
        runs = jobs.run(&folder, &after, &suites, true)?;
        eval::verdict(
            &runs,
            &format!("on {}", counted(eval::bundles(&suites), "bundle")),
        )
        .inspect_err(|_| console::message("Nothing was promoted."))?;
    }
    promotion.record(&runs, &project)?;
    let options = Options::default().with_counts_of(&after);
    // Each of them holds every text twice, and two more are about to be read.
    drop((project, after));
    let workspace = folder.edit(options)?;
    let (change, to) = (promotion.change(workspace.project())?, &request.to);
    saving.save(workspace, change, || {
        for id in promotion.due.iter().map(|it| &it.source) {
            match &promotion.restored {
                Some(label) => {
                    console::status("Restored", format!("`{id}` in `{to}` as of {label}"))
                }
                None => console::status("Promoted", format!("`{id}` to `{to}`")),
            }
        }
        if !promotion.due.is_empty() {
            console::message(format!("Commit releases/{to} to ship that."));
        }
    })
}

fn announce(promotion: &Promotion, project: &Project, after: &Project) {
    let to = &promotion.environment;
    for id in &promotion.unchanged {
        console::status("Unchanged", format!("`{id}` is current in `{to}`"));
    }
    for id in &promotion.held_back {
        let hint = format!(
            "if that is meant, name the agent: `katalog promote {} --to {to}`",
            shell_word(id)
        );
        console::warning(
            &format!("`{id}` is left as it is, since this would undo a rollback or its withdrawal"),
            &hint,
        );
    }
    for id in &promotion.left_behind {
        console::warning(
            &format!("`{id}` extends an agent that is promoted, and goes on shipping as it is"),
            &format!(
                "to keep them alike, run `katalog promote {} --to {to}`",
                shell_word(id)
            ),
        );
    }
    for id in &promotion.newer {
        console::warning(
            &format!("`{id}` had no release then, and goes on shipping as it is"),
            &format!(
                "to take it out, run `katalog withdraw {} --from {to}`",
                shell_word(id)
            ),
        );
    }
    let (report, commits) = promotion.preview(project, after);
    let texts = render::human_texts(&report, |file| {
        let own = commits.of(file);
        let lines = own.iter().take(COMMITS_SHOWN).map(|it| {
            readable(&format!(
                "{} {}, {}",
                short(&it.hash),
                it.subject,
                it.author
            ))
        });
        lines
            .chain((own.len() > COMMITS_SHOWN).then(|| {
                format!(
                    "and {}",
                    counted(own.len() - COMMITS_SHOWN, "earlier commit")
                )
            }))
            .collect()
    });
    if !texts.is_empty() {
        console::status("Changes", format!("in `{to}`:\n{}", texts.trim_end()));
    }
}

pub(super) fn withdraw(args: WithdrawArgs, folder: Folder) -> Result<(), Failure> {
    let (workspace, from) = (folder.edit(Options::for_errors(Agents::All))?, &args.from);
    let (change, ids) = promotion::withdraw(workspace.project(), &args.agents, from)?;
    args.saving.save(workspace, change, || {
        console::status(
            "Withdrew",
            format!(
                "{} from `{from}`; commit releases/{from}",
                listed(ids.iter().map(|id| format!("`{id}`")))
            ),
        );
    })
}
