//! Decides what a promotion ships, and refuses one that would ship more, or less, than was meant.

mod copies;
mod guards;
mod making;
mod preview;
mod reverts;
mod withdrawal;

use std::sync::Arc;

pub use withdrawal::withdraw;

use crate::catalog::{Agent, AgentOrigin};
use crate::diagnostic::Kind;
use crate::error::Error;
use crate::eval::{Outcome, Run};
use crate::files::Change;
use crate::name;
use crate::order::Order;
use crate::project::{Agents, Options, Project};
use crate::release::{Evals, Release, Released, Shelf, record_path};

#[derive(Debug)]
pub struct Request {
    /// The gated environment.
    pub to: String,
    pub source: Source,
    /// Without any, it is for all that `source` has something for.
    pub agents: Vec<String>,
    /// Ids or patterns of the agents to leave as they are.
    pub without: Vec<String>,
    pub allow_dirty: bool,
    pub allow_stale: bool,
    pub skip_evals: bool,
}

/// Where the new releases come from.
#[derive(Debug)]
pub enum Source {
    /// The sources, as they are now.
    Sources,
    /// The releases, with these context files as the sources have them now.
    Files(Vec<String>),
    /// The releases of another gated environment.
    Environment(String),
    /// The releases that the environment had at a revision or on a day.
    Revision(String),
}

/// A promotion that is ready but for its evals.
pub struct Promotion {
    pub environment: String,
    /// The releases that differ from those that ship.
    pub due: Vec<Release>,
    pub unchanged: Vec<String>,
    /// `--all` would have undone a rollback or a withdrawal with these.
    pub held_back: Vec<String>,
    /// These go on shipping after a rollback of all agents, as they had no release then.
    pub newer: Vec<String>,
    /// These extend an agent that is promoted, and go on shipping without its change.
    pub left_behind: Vec<String>,
    /// The revision that a rollback restores.
    pub restored: Option<String>,
}

/// What every step of planning looks at.
#[derive(Clone, Copy)]
struct Planner<'a> {
    project: &'a Project,
    request: &'a Request,
    released: &'a Released,
    shelf: &'a Shelf,
}

impl Promotion {
    /// `project` must have all its agents. Gives the project as it would be afterwards too.
    pub fn plan(project: &Project, request: &Request) -> Result<(Self, Project), Error> {
        let planner = Planner {
            project,
            request,
            released: &reverts::noted(project, &request.to, gated(project, &request.to)?),
            shelf: &Shelf::default(),
        };
        let mut promotion = Self {
            environment: request.to.clone(),
            due: Vec::new(),
            unchanged: Vec::new(),
            held_back: Vec::new(),
            newer: Vec::new(),
            left_behind: Vec::new(),
            restored: None,
        };
        let releases = match &request.source {
            Source::Sources => planner.of_sources()?,
            Source::Files(names) => planner.with_files(names)?,
            Source::Environment(name) => planner.of_environment(name)?,
            Source::Revision(when) => planner.restored(when, &mut promotion.restored)?,
        };
        if promotion.restored.is_some() && request.agents.is_empty() {
            let sources = planner.released.agents.values().map(|it| &it.source);
            let is_newer = |id: &&String| {
                !planner.is_left_out(id)
                    && releases.binary_search_by(|it| it.source.cmp(id)).is_err()
            };
            promotion.newer = sources.filter(is_newer).cloned().collect();
        }
        let is_sweeping = request.agents.is_empty()
            && matches!(request.source, Source::Sources | Source::Environment(_));
        for release in releases {
            match planner.released.of(&release.source) {
                Some(current) if current.ships_the_same(&release) => {
                    promotion.unchanged.push(release.source)
                }
                _ if is_sweeping && planner.released.would_be_undone_by(&release) => {
                    promotion.held_back.push(release.source)
                }
                _ => promotion.due.push(release),
            }
        }
        // What an agent has from its base would undo that one's rollback too.
        let is_held =
            |it: &mut Release| planner.extends(&it.source, |id| promotion.held_back.contains(id));
        let heirs = Vec::from_iter(promotion.due.extract_if(.., is_held).map(|it| it.source));
        promotion.held_back.extend(heirs);
        promotion.left_behind = planner.left_behind(&promotion);
        planner.require_whole(&promotion)?;
        planner.require_families(&promotion)?;
        planner.note_commit(&mut promotion.due)?;
        let change = promotion.change(project)?;
        planner.require_committable(&change)?;
        let after = project.with_change(&change, Options::for_errors(Agents::All));
        let records = promotion
            .unchanged
            .iter()
            .filter_map(|id| planner.released.of(id))
            .map(|it| &**it)
            .chain(&promotion.due);
        let records = Vec::from_iter(records.map(|it| record_path(&request.to, it.id())));
        let is_theirs = |found: &&crate::diagnostic::Diagnostic| {
            found.locations().any(|it| records.contains(&it.path))
        };
        Error::unless_clean(
            after
                .diagnostics
                .iter()
                .filter(|it| it.kind == Kind::Release)
                .filter(is_theirs),
        )?;
        planner.require_translated(&promotion.due, &after)?;
        planner.require_evals(&promotion.due)?;
        Ok((promotion, after))
    }

    /// Notes in each record what became of the agent's evals. A rollback keeps what its records
    /// said.
    pub fn record(&mut self, runs: &[Run], project: &Project) -> Result<(), Error> {
        let to = &self.environment;
        if let Some(run) = runs.iter().find(|it| it.outcome == Outcome::NotRun)
            && project.catalog.settings.environments[to].require_evals
        {
            let message = format!(
                "`{to}` has `require_evals: true`, and {} was not run",
                run.label()
            );
            return Err(Error::refused(
                message,
                "set the key of its model's provider",
            ));
        }
        for release in self.due.iter_mut().filter(|_| self.restored.is_none()) {
            let agent = project
                .catalog
                .agent(&release.source)
                .map(|it| it.in_environment(Some(&self.environment)));
            let has_passed = |name: &String| {
                let own = runs
                    .iter()
                    .filter(|it| (&it.agent, &it.name) == (&release.source, name));
                let mut own = own.peekable();
                own.peek().is_some() && own.all(|it| it.outcome == Outcome::Passed)
            };
            let (passed, skipped) = agent
                .iter()
                .flat_map(|it| &it.evals)
                .map(|eval| eval.name.clone())
                .partition(has_passed);
            release.record.evals = Evals { passed, skipped };
        }
        Ok(())
    }

    /// Lays the new releases over those that `project` has, which may be newer than the plan.
    pub fn change(&self, project: &Project) -> Result<Change, Error> {
        let released = self.laid_over(gated(project, &self.environment)?);
        require_intact(project, &released)?;
        if self.due.is_empty() {
            return Ok(Change::default());
        }
        Ok(released.change(&project.files)?)
    }

    fn laid_over(&self, released: &Released) -> Released {
        let mut released = released.clone();
        self.due
            .iter()
            .for_each(|release| released.insert(release.clone()));
        released
    }
}

impl<'a> Planner<'a> {
    fn ships(self, agent: &Agent) -> bool {
        agent.is_published() && agent.runs_in(&self.request.to)
    }

    fn is_left_out(self, id: &str) -> bool {
        self.request
            .without
            .iter()
            .any(|raw| name::pattern(raw).is_some_and(|it| it.is_match(id)))
    }

    /// Whether the agent `id` extends one for which `is_it` holds, also through others.
    fn extends(self, id: &str, is_it: impl Fn(&String) -> bool) -> bool {
        let catalog = &self.project.catalog;
        let line = catalog
            .agent(id)
            .into_iter()
            .flat_map(|it| catalog.with_bases(it).skip(1));
        line.map(|it| &it.id).any(is_it)
    }

    fn left_behind(self, promotion: &Promotion) -> Vec<String> {
        let is_due = |id: &String| promotion.due.iter().any(|it| it.source == *id);
        let is_behind = |agent: &&Arc<Agent>| {
            let current = self.released.of(&agent.id);
            matches!(self.request.source, Source::Sources)
                && !is_due(&agent.id)
                && self.extends(&agent.id, is_due)
                && current.is_some_and(|it| !it.ships_the_same(&self.release_of(agent)))
        };
        let behind = self.candidates().filter(is_behind);
        behind.map(|it| it.id.clone()).collect()
    }

    /// All agents that could be promoted.
    fn candidates(self) -> impl Iterator<Item = &'a Arc<Agent>> {
        self.project.catalog.agents.iter().filter(move |it| {
            self.ships(it) && it.origin == AgentOrigin::Manifest && !self.is_left_out(&it.id)
        })
    }

    /// The agents that the request names, or else those for which `is_offered` holds. They are
    /// sorted by id.
    fn agents(self, is_offered: impl Fn(&Agent) -> bool) -> Result<Vec<&'a Arc<Agent>>, Error> {
        for raw in self.request.without.iter().filter(|raw| !raw.contains('*')) {
            self.project.require_agent(raw)?;
        }
        let mut agents = Vec::from_iter(
            self.candidates()
                .filter(|it| self.request.agents.is_empty() && is_offered(it)),
        );
        for raw in &self.request.agents {
            let agent = self.project.require_agent(raw)?;
            if !self.ships(agent) {
                let hint = format!("look at `status` and `environments` in {}", agent.path);
                return Err(Error::refused(
                    format!(
                        "`{}` is a draft, or does not run in `{}`",
                        agent.id, self.request.to
                    ),
                    hint,
                ));
            }
            agents.push(agent);
        }
        agents.order_by_key(|it| &it.id);
        agents.dedup_by_key(|it| &it.id);
        Ok(agents)
    }
}

fn gated<'a>(project: &'a Project, environment: &str) -> Result<&'a Released, Error> {
    let settings = &project.catalog.settings;
    Error::unless_clean(project.diagnostics.iter().filter(|it| {
        !settings.has_releases(environment)
            && it
                .path()
                .is_some_and(|path| &**path == crate::catalog::Settings::FILE)
    }))?;
    project.releases.get(environment).ok_or_else(|| {
        let hint = match name::closest(environment, settings.released().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("it follows the sources until katalog.yaml has `environments: {{{environment}: {{releases: true}}}}`"),
        };
        Error::refused(format!("`{environment}` has no releases"), hint)
    })
}

/// Storing an environment anew would drop a release that cannot be read.
fn require_intact(project: &Project, released: &Released) -> Result<(), Error> {
    let damage = project.diagnostics.iter().filter(|it| {
        it.code == crate::diagnostic::Code::InvalidRelease
            && it.holds_in(Some(&released.environment))
    });
    Error::unless_clean(damage.filter(|_| !released.damaged.is_empty()))
}
