//! `katalog promote`.

use std::sync::Arc;

use super::folder::require_agent;
use super::revision::Revision;
use super::{Failure, Folder, console, eval};
use crate::catalog::{Agent, AgentOrigin};
use crate::project::{Options, Project};
use crate::release::{self, Release};
use crate::text::numbers::counted;
use crate::{author, name};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agents to release
    #[arg(value_name = "AGENT", required_unless_present = "all")]
    agents: Vec<String>,
    /// Every published agent that runs in the environment
    #[arg(long, conflicts_with_all = ["agents", "at"])]
    all: bool,
    /// An environment with `releases: true`
    #[arg(long, value_name = "ENV")]
    to: String,
    /// Restore the release of this git revision or day: a rollback, which runs no eval
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Release without running the evals
    #[arg(long)]
    skip_evals: bool,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (root, to) = (folder.root()?, &*args.to);
    let project = folder.compile_with(Options {
        environment: Some(args.to.clone()),
        ..Options::default()
    })?;
    // A rollback is often needed just when the sources are broken.
    if args.at.is_none() || !project.is_readable {
        console::errors(&project.errors_in_sources())?;
    }
    let agents = chosen(&args, &project)?;
    let mut due = Vec::new();
    let then = args
        .at
        .as_deref()
        .map(|when| Revision::find(&root, when))
        .transpose()?;
    for agent in agents {
        let release = match &then {
            Some(then) => earlier(then, agent, to, &project)?,
            None => Release::new(
                agent,
                &project.bundles_of(agent),
                &project.catalog.settings.formats,
            ),
        };
        if project
            .releases
            .of(to, &agent.id)
            .is_some_and(|now| now.ships_the_same(&release))
        {
            console::status("Unchanged", format!("`{}` is current in `{to}`", agent.id));
        } else {
            due.push((agent, release));
        }
    }
    require_targets(&due, to, &project)?;
    if !args.skip_evals && then.is_none() && !due.is_empty() {
        let bundles: Vec<_> = due
            .iter()
            .flat_map(|(agent, _)| project.bundles_of(agent))
            .collect();
        let runs = eval::runner(&root, &project, Some(to), true).run(&bundles)?;
        let nothing = |_: &Failure| console::message("Nothing was promoted.");
        eval::verdict(&runs, &format!("on {}", counted(bundles.len(), "bundle")))
            .inspect_err(nothing)?;
    }
    author::write_releases(
        &root,
        due.iter()
            .map(|(agent, release)| (release::folder(to, &agent.slug), release)),
    )?;
    for (agent, _) in &due {
        let (id, folder) = (&agent.id, release::folder(to, &agent.slug));
        match &then {
            Some(then) => console::status(
                "Restored",
                format!("`{id}` in `{to}` as of {}; commit {folder}", then.label),
            ),
            None => console::status("Promoted", format!("`{id}` to `{to}`; commit {folder}")),
        }
    }
    Ok(())
}

fn chosen<'a>(args: &Args, project: &'a Project) -> Result<Vec<&'a Arc<Agent>>, Failure> {
    let (settings, to) = (&project.catalog.settings, &args.to);
    if !settings.has_releases(to) {
        let hint = match name::closest(to, settings.released().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "it follows the sources until katalog.yaml has `environments: {{{to}: {{releases: true}}}}`"
            ),
        };
        return Err(Failure::usage(format!("`{to}` has no releases"), hint));
    }
    let ships = |agent: &Agent| agent.is_published() && agent.runs_in(to);
    let mut agents: Vec<_> = (project.catalog.agents.iter())
        .filter(|agent| args.all && ships(agent) && agent.origin == AgentOrigin::Manifest)
        .collect();
    for typed in &args.agents {
        let agent = require_agent(project, typed)?;
        if !ships(agent) {
            let hint = format!("look at `status` and `environments` in {}", agent.path);
            return Err(Failure::usage(
                format!("`{}` is a draft, or does not run in `{to}`", agent.id),
                hint,
            ));
        }
        agents.extend(agents.iter().all(|it| it.id != agent.id).then_some(agent));
    }
    Ok(agents)
}

fn earlier(
    then: &Revision,
    agent: &Agent,
    environment: &str,
    now: &Project,
) -> Result<Release, Failure> {
    let release = release::read_one(&then.files, environment, &agent.id)
        .map_err(|found| Failure::Invalid(vec![found]))?;
    let release = release.ok_or_else(|| {
        let hint = format!(
            "`katalog log {} --env {environment}` lists its releases",
            name::shell_word(&agent.id)
        );
        Failure::usage(
            format!(
                "`{}` had no release in `{environment}` at {}",
                agent.id, then.label
            ),
            hint,
        )
    })?;
    console::errors(&release::revoked(
        &release,
        agent,
        environment,
        &now.catalog,
    ))?;
    Ok(release)
}

/// A conversation cannot be handed to an agent that is not there.
fn require_targets(
    due: &[(&Arc<Agent>, Release)],
    environment: &str,
    project: &Project,
) -> Result<(), Failure> {
    let release_of = |id: &str| {
        (due.iter().find(|(it, _)| it.id == id).map(|(_, it)| it))
            .or(project.releases.of(environment, id))
    };
    for (agent, release) in due {
        if let Some((target, language)) = release.broken_handoff(release_of) {
            let message = format!(
                "`{}` hands off to `{target}`, which has no release in `{environment}` for `{language}`",
                agent.id
            );
            return Err(Failure::usage(message, "promote the two together"));
        }
    }
    Ok(())
}
