//! `katalog count`.

use std::collections::BTreeMap;

use super::{Failure, Folder, console};
use crate::author;
use crate::bundle::{Bundle, CountedRequest};
use crate::catalog::AgentOrigin;
use crate::diagnostic::Kind;
use crate::llm::Provider;
use crate::llm::counts::{self, Count};
use crate::llm::endpoint::Endpoint;
use crate::project::{Agents, Options, Project};
use crate::text::numbers::{counted, grouped};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agents to count [default: all that are published]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Count the bundles that the sources give for this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Ask again for requests that are on file
    #[arg(long)]
    again: bool,
    /// Say what would be sent to whom, and send nothing
    #[arg(long)]
    dry_run: bool,
}

type Due<'a> = Vec<(&'a Bundle, CountedRequest)>;

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (project, environment) = (folder.compile(Agents::All)?, args.env.as_deref());
    project.require_environment(environment)?;
    let named = args
        .agents
        .iter()
        .map(|raw| Ok(&project.require_agent(raw)?.id));
    let named = named.collect::<Result<Vec<_>, Failure>>()?;
    // A prompt with a credential in it must not leave the machine.
    console::errors(&project.errors_in(environment, &[Kind::Cost, Kind::Release]))?;

    let mut is_complete = true;
    let mut due = BTreeMap::<Provider, Due>::new();
    for own in project.environment(environment).agents() {
        let agent = &own[0].agent;
        let is_named = named.contains(&&agent.id);
        if !(is_named
            || named.is_empty() && agent.is_published() && agent.origin == AgentOrigin::Manifest)
        {
            continue;
        }
        for bundle in own.iter().filter_map(|it| it.source.as_deref()) {
            let Some(request) = bundle.counted_request() else {
                let why = "only a manifest's model on the own API of Anthropic, OpenAI or Google can be counted";
                console::status("Skipped", format!("`{}`: {why}", agent.id));
                is_complete &= !is_named;
                break;
            };
            let (hash, on_file) = (request.hash(), &project.catalog.settings.counts);
            if args.again
                || on_file
                    .of(&request.model)
                    .all(|count| count.request != hash)
            {
                due.entry(request.provider)
                    .or_default()
                    .push((bundle, request));
            }
        }
    }
    if due.is_empty() && is_complete {
        console::status("Unchanged", "as there is nothing new to count");
    }
    let mut announced = Vec::new();
    for (provider, due) in due {
        let mut agents: Vec<_> = due
            .iter()
            .map(|(bundle, _)| format!("`{}`", bundle.agent.id))
            .collect();
        agents.dedup();
        match Endpoint::from_environment(provider) {
            Ok(endpoint) => {
                let prompts = counted(due.len(), "prompt");
                console::status(
                    if args.dry_run {
                        "Would send"
                    } else {
                        "Sending"
                    },
                    format!("{prompts} of {} to {}", agents.join(", "), endpoint.host),
                );
                announced.push((endpoint, due));
            }
            Err(why) => {
                console::error(
                    &format!("cannot count {}: {why}", agents.join(", ")),
                    "set it, or name the other agents",
                );
                is_complete = false;
            }
        }
    }
    for (endpoint, due) in announced.into_iter().filter(|_| !args.dry_run) {
        is_complete &= ask(&folder, &project, &endpoint, due)?;
    }
    if is_complete {
        Ok(())
    } else {
        Err(Failure::Reported(2))
    }
}

/// Writes each answer as it comes, and tells whether all came.
fn ask(
    folder: &Folder,
    project: &Project,
    endpoint: &Endpoint,
    due: Due<'_>,
) -> Result<bool, Failure> {
    let current = project
        .deployments
        .distinct_sources()
        .filter_map(|(_, it)| Some(it.counted_request()?.hash()));
    let (current, mut is_complete) = (foldhash::HashSet::from_iter(current), true);
    for (bundle, request) in due {
        let which = format!("`{}` in {}", bundle.agent.id, bundle.language);
        match endpoint.count(&request.model, &request.body) {
            Ok(tokens) => {
                let estimate = bundle.cost.estimate();
                let count = Count {
                    agent: bundle.agent.id.clone(),
                    language: bundle.language.clone(),
                    request: request.hash(),
                    model: request.model,
                    tokens,
                    estimate: [estimate.low, estimate.high].map(|it| it as u32),
                };
                let workspace = folder.edit(Options::for_errors(Agents::None))?;
                let change = author::record_count(&workspace.project().files, count, |hash| {
                    current.contains(hash)
                })?;
                workspace.commit(change)?;
                console::status(
                    "Counted",
                    format!(
                        "{which}: {} tokens, against {estimate} without asking",
                        grouped(tokens as usize)
                    ),
                );
            }
            Err(refusal) => {
                let hint = format!(
                    "all earlier counts are in {}; run the command again for the rest",
                    counts::FILE
                );
                console::error(
                    &format!(
                        "{} did not count {which}: {}",
                        endpoint.host, refusal.message
                    ),
                    &hint,
                );
                is_complete = false;
                if refusal.is_lasting {
                    break;
                }
            }
        }
    }
    Ok(is_complete)
}
