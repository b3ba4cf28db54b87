//! How each agent stands in each environment, and what a promotion would change.

use serde::Serialize;

use super::diff::Diff;
use super::overrides::{self, Difference};
use super::pager::{self, BINDINGS, Step};
use crate::catalog::Agent;
use crate::deployment::Standing;
use crate::language::Language;
use crate::llm::Tokens;
use crate::name;
use crate::review::{Change, FileChange, Kind, Reason, Report};
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::Item;
use crate::text::numbers::listed;

#[derive(Hash, Serialize)]
pub struct Environment<'a> {
    name: &'a str,
    standing: Standing,
    /// It is given where it is not the agent's usual one.
    model: Option<&'a str>,
    overrides: Vec<Difference<'a>>,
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

/// An older version of a text that a gated environment still ships.
#[derive(Hash, Serialize)]
pub struct Waiting<'a> {
    pub environment: &'a str,
    agents: String,
    diff: Diff<'a>,
    pub is_withheld: bool,
}

/// The environments that are worth a word: none, unless some have releases or this agent has
/// overrides.
pub fn of_agent<'a>(page: &PageContext<'a>, id: &str) -> Vec<Environment<'a>> {
    let site = page.site;
    let Some(agent) = site
        .view
        .agent(id)
        .filter(|it| site.view.settings().released().next().is_some() || !it.overrides.is_empty())
    else {
        return Vec::new();
    };
    let environment = |name: &'a String| {
        let (standing, there) = (
            site.reviewer.standing(id, name)?,
            agent.in_environment(Some(name)),
        );
        Some(Environment {
            name,
            standing,
            model: there
                .raw_model()
                .filter(|it| Some(*it) != agent.raw_model()),
            overrides: overrides::between(page, agent, there),
            promotion: (standing == Standing::Behind)
                .then(|| site.reviewer.promotion(name))
                .flatten()
                .map(|report| promotion(report, id, name)),
        })
    };
    site.lenses
        .environments
        .iter()
        .filter_map(environment)
        .collect()
}

fn promotion<'a>(report: &'a Report, id: &str, environment: &str) -> Promotion<'a> {
    let rest = &report.agents[report.agents.partition_point(|it| *it.agent < *id)..];
    let bundles = rest
        .iter()
        .take_while(|it| it.agent == id)
        .map(|it| BundleData {
            language: &it.language,
            change: it.change,
            turn: [it.turn_before, it.turn_after],
            reasons: it.reasons.iter().map(reason).collect(),
        });
    Promotion {
        bundles: bundles.collect(),
        diffs: Diff::of_each(report.files.iter().filter(|file| reaches(file, id))),
        command: format!(
            "katalog promote {} --to {environment}",
            name::shell_word(id)
        ),
    }
}

fn reaches(file: &FileChange, agent: &str) -> bool {
    file.agents.binary_search_by(|id| (**id).cmp(agent)).is_ok()
}

/// Whether what this environment ships for `agent` has lines that stand in a restricted text by
/// now.
pub fn has_withheld_text(page: &PageContext<'_>, agent: &Agent) -> bool {
    let report = page
        .lens
        .environment
        .as_deref()
        .and_then(|name| page.site.reviewer.promotion(name));
    report.is_some_and(|it| {
        it.files
            .iter()
            .any(|file| file.text_withheld && reaches(file, &agent.id))
    })
}

/// What each gated environment has in place of the text that the page of `item` shows.
pub fn waiting_texts<'a>(page: &PageContext<'a>, item: &Item) -> Vec<Waiting<'a>> {
    let kind = match item {
        Item::File(..) => Kind::Context,
        Item::Skill(..) => Kind::Skill,
        Item::Agent(_) | Item::Doc(_) => return Vec::new(),
    };
    let reports = page
        .site
        .view
        .settings()
        .released()
        .filter_map(|name| Some((name, page.site.reviewer.promotion(name)?)));
    let waiting = reports.flat_map(|(environment, report)| {
        let rest = &report.files[report
            .files
            .partition_point(|it| (it.kind, &*it.name) < (kind, item.name()))..];
        let own = rest
            .iter()
            .take_while(|it| (it.kind, &*it.name) == (kind, item.name()))
            .filter(|it| it.change == Change::Modified && !it.agents.is_empty());
        let is_shown = |it: &&FileChange| {
            it.text_withheld
                || !it.text.lines.is_empty()
                    && item
                        .text(page.language)
                        .is_some_and(|text| **text.path() == it.path)
        };
        own.filter(is_shown).map(move |it| Waiting {
            environment,
            agents: listed(&it.agents),
            diff: Diff::of_each([it].into_iter())
                .pop()
                .map(|(_, diff)| diff)
                .unwrap_or_default(),
            is_withheld: it.text_withheld,
        })
    });
    waiting.collect()
}

/// The key of the string that says what has changed, or else its name, and how it has.
pub fn reason(reason: &Reason) -> (Option<&'static str>, &str, Change) {
    let (key, name, change) = match reason {
        Reason::Bound { file, .. } => ("", &**file, Change::Added),
        Reason::Unbound { file } | Reason::Deleted { file } => ("", &**file, Change::Removed),
        Reason::Edited { file: name, .. }
        | Reason::Description { file: name }
        | Reason::Mode { file: name, .. }
        | Reason::Language { file: name, .. }
        | Reason::Attributes { file: name }
        | Reason::Renamed { file: name, .. }
        | Reason::Setting { key: name, .. } => ("", &**name, Change::Modified),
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
        Reason::Restricted | Reason::Revoked => ("something_restricted", "", Change::Modified),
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
    let (site, environments) = (page.site, &page.site.lenses.environments);
    let standings = |agent: &Agent| {
        environments
            .iter()
            .map(|name| site.reviewer.standing(&agent.id, name))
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
