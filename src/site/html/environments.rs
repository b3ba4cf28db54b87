//! How each agent stands in each environment, and what a promotion would change.

use std::sync::Arc;

use serde::Serialize;

use super::diff::Diff;
use super::pager::{self, BINDINGS, Step};
use crate::catalog::Agent;
use crate::language::Language;
use crate::llm::Tokens;
use crate::name;
use crate::review::{Change, Reason, Report, Standing};
use crate::site::context::{PageContext, Reference, Rendered};

#[derive(Hash, Serialize)]
pub struct Environment<'a> {
    name: &'a str,
    standing: Standing,
    /// It is given where it is not the agent's usual one.
    model: Option<String>,
    promotion: Option<Promotion<'a>>,
}

#[derive(Hash, Serialize)]
struct Promotion<'a> {
    bundles: Vec<BundleData<'a>>,
    diffs: Vec<(&'a str, Diff<'a>)>,
    command: String,
}

#[derive(Hash, Serialize)]
struct BundleData<'a> {
    language: &'a Language,
    change: Change,
    turn: [Option<Tokens>; 2],
    /// Each has the key of a string or a name, and what became of that.
    reasons: Vec<(Option<&'static str>, &'a str, Change)>,
}

/// The environments that are worth a word: none, unless some have releases or this agent has overrides.
fn names<'a>(page: &PageContext<'a>, agent: &Agent) -> &'a [String] {
    let has_releases = page.site.view.settings().released().next().is_some();
    if has_releases || !agent.variants.is_empty() {
        &page.site.items.environments
    } else {
        &[]
    }
}

/// The report for each environment in which the agent is behind.
pub fn reports(page: &PageContext<'_>, agent: &Arc<Agent>) -> Vec<(Standing, Option<Report>)> {
    let reviewer = &page.site.reviewer;
    let standings = names(page, agent)
        .iter()
        .filter_map(|name| Some((name, reviewer.standing(agent, name)?)));
    standings
        .map(|(name, it)| {
            (
                it,
                (it == Standing::Behind).then(|| reviewer.promotion(agent, name)),
            )
        })
        .collect()
}

pub fn of_agent<'a>(
    page: &PageContext<'a>,
    agent: &Arc<Agent>,
    reports: &'a [(Standing, Option<Report>)],
) -> Vec<Environment<'a>> {
    let own = names(page, agent).iter().filter(|name| agent.runs_in(name));
    let environment =
        |(name, (standing, report)): (&'a String, &'a (Standing, Option<Report>))| Environment {
            name,
            standing: *standing,
            model: agent
                .in_environment(name)
                .typed_model()
                .filter(|it| Some(*it) != agent.typed_model())
                .map(str::to_owned),
            promotion: report.as_ref().map(|report| Promotion {
                bundles: (report.agents.iter())
                    .map(|it| BundleData {
                        language: &it.language,
                        change: it.change,
                        turn: [it.turn_before, it.turn_after],
                        reasons: it.reasons.iter().map(reason).collect(),
                    })
                    .collect(),
                diffs: Diff::of_each(report),
                command: format!(
                    "katalog promote {} --to {name}",
                    name::shell_word(&agent.id)
                ),
            }),
        };
    own.zip(reports).map(environment).collect()
}

fn reason(reason: &Reason) -> (Option<&'static str>, &str, Change) {
    let (key, name, change) = match reason {
        Reason::Bound { file, .. } => ("", &**file, Change::Added),
        Reason::Unbound { file } | Reason::Deleted { file } => ("", &**file, Change::Removed),
        Reason::Edited { file: name, .. }
        | Reason::Description { file: name }
        | Reason::Mode { file: name, .. }
        | Reason::Language { file: name, .. }
        | Reason::Attributes { file: name }
        | Reason::Setting { key: name } => ("", &**name, Change::Modified),
        Reason::Skill {
            skill: name,
            change,
        }
        | Reason::Tool { tool: name, change } => ("", &**name, *change),
        Reason::Model { after, .. } => (
            "model",
            after.as_deref().unwrap_or_default(),
            Change::Modified,
        ),
        Reason::Instructions => ("instructions", "", Change::Modified),
        Reason::Knowledge => ("knowledge", "", Change::Modified),
        Reason::Restricted => ("something_restricted", "", Change::Modified),
        Reason::Order | Reason::Other => ("framing", "", Change::Modified),
    };
    (Some(key).filter(|key| !key.is_empty()), name, change)
}

/// The table of all agents and environments.
pub fn page(page: &PageContext<'_>, part: usize) -> Rendered {
    #[derive(Hash, Serialize)]
    struct Table<'a> {
        environments: &'a [String],
        rows: Vec<(Reference<'a>, Vec<Option<Standing>>)>,
        pager: Vec<Step>,
    }
    let (site, environments) = (page.site, &page.site.items.environments);
    let standings = |agent| {
        environments
            .iter()
            .map(|name| site.reviewer.standing(agent, name))
            .collect()
    };
    let rows = BINDINGS
        .part(site.view.agents(), part)
        .map(|agent| (page.agent_reference(agent), standings(agent)))
        .collect();
    let pager = pager::steps(
        page,
        "environments",
        part,
        BINDINGS.parts(site.view.agents().count()),
    );
    page.html(
        "environments.html",
        page.own_head("environments"),
        Table {
            environments,
            rows,
            pager,
        },
    )
}
